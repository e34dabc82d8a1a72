package spectrum

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"cultivar/core/candidates/molecule/worker"
	"cultivar/core/project"
	"cultivar/sandbox"
)

// DataVariable names a copy of the measurements, so that none is downloaded.
const DataVariable = "CULTIVAR_CHROMOPHORES"

// Credit names the authors of the measurements.
const Credit = "J. F. Joung, M. Han, M. Jeong and S. Park, Scientific Data 7, 295 (2020), doi:10.1038/s41597-020-00634-8"

const (
	largestData      = 64 << 20
	downloadPatience = 10 * time.Minute
)

// Data is a table of measurements: a file, or else something to download.
type Data struct{ Path, URL, SHA256 string }

// Deep4Chem is the published table, at a fixed commit of a repository that holds it unchanged.
var Deep4Chem = Data{
	URL: "https://raw.githubusercontent.com/learningmatter-mit/uvvisml/72b2a3ea391f39b8300cefeafd71cae340634740" +
		"/uvvisml/data/original/joung/DB_for_chromophore_Sci_Data_rev02.csv",
	SHA256: "931948b68bc090afc8c067fe294ed6d62352c6df1a72ddfdca24edf323fb2726",
}

// LocalData identifies the table in a file.
func LocalData(path string) (Data, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largestData {
		return Data{}, fmt.Errorf("%s is not a file of at most %d MiB", path, largestData>>20)
	}
	content, err := os.ReadFile(path)
	return Data{Path: path, SHA256: fmt.Sprintf("%x", sha256.Sum256(content))}, err
}

// ModelName identifies the model that this program trains on the data.
func (d Data) ModelName() string {
	recipe := worker.Digest("predictor.py", "regression.py", "kernel.py", "features.py", "huckel.py", "ppp.py", "measurements.py")
	return fmt.Sprintf("model-%s-%.16s", recipe, d.SHA256)
}

// Fetch returns the path of the table, which it downloads once and checks.
func (d Data) Fetch(ctx context.Context, progress io.Writer) (string, error) {
	if d.Path != "" {
		return d.Path, nil
	}
	path, err := worker.Cache(fmt.Sprintf("measurements-%.16s.csv", d.SHA256))
	if kept, _ := LocalData(path); err != nil || kept.SHA256 == d.SHA256 {
		return path, err
	}
	fmt.Fprintf(progress, "Downloading the measurements of %s\n", Credit)
	content, err := d.download(ctx)
	if err != nil {
		return "", fmt.Errorf("cannot download %s: %w; try again, or fetch it yourself and put its path in %s", d.URL, err, DataVariable)
	}
	return path, renameio.WriteFile(path, content, 0o644)
}

func (d Data) download(ctx context.Context) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.URL, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: downloadPatience}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New("the server answered " + response.Status)
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, largestData))
	if sum := fmt.Sprintf("%x", sha256.Sum256(content)); err == nil && sum != d.SHA256 {
		return nil, fmt.Errorf("its SHA-256 is %s, not %s", sum, d.SHA256)
	}
	return content, err
}

// Train writes the model's file, unless another project has. It appears whole or not at all.
func Train(ctx context.Context, p *project.Project, data Data, model string, progress io.Writer) error {
	lock := flock.New(model + ".lock")
	if _, err := lock.TryLockContext(ctx, time.Second); err != nil {
		return err
	}
	defer lock.Close()
	if _, err := os.Stat(model); err == nil {
		return nil
	}
	path, err := data.Fetch(ctx, progress)
	if err != nil {
		return err
	}
	measurements, err := readMeasurements(path)
	if err != nil {
		return err
	}
	draft, err := renameio.NewPendingFile(model)
	if err != nil {
		return err
	}
	defer draft.Cleanup() //nolint:errcheck // at worst a draft is left
	command, err := worker.Command(p, "predictor.py")
	if err != nil {
		return err
	}
	fmt.Fprintln(progress, "Training the predictor, once for all your projects. It takes about a minute.")
	command.Stdin, command.Stdout, command.Policy.MemoryMB = bytes.NewReader(measurements), draft, 0
	if exit, complaint, err := run(ctx, command, progress); err != nil {
		return err
	} else if !exit.OK() {
		return fmt.Errorf("the training on %s %v: %s", path, exit, complaint)
	}
	return draft.CloseAtomicallyReplace()
}

// run also returns the last line that a command wrote to its standard error.
func run(ctx context.Context, command sandbox.Command, console io.Writer) (exit sandbox.Exit, complaint string, err error) {
	log, err := sandbox.CreateLog("", sandbox.LogLimit)
	if err != nil {
		return exit, "", err
	}
	defer log.Close()
	command.Stderr = io.MultiWriter(log, console)
	exit, err = sandbox.Run(ctx, command)
	return exit, sandbox.LastLine(log.Tail(1000)), cmp.Or(context.Cause(ctx), err)
}
