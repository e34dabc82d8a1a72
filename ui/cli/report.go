package cli

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"cultivar/core"
	"cultivar/core/report"
)

type reportCommand struct {
	projectArgument
	Format string `short:"f" help:"html, pdf, md, csv, json or, for molecules, sdf. The default follows the output's name, or is html."`
	Output string `short:"o" placeholder:"FILE" help:"Where to write it. The default is standard output."`
	runFlag
}

func (r reportCommand) Run(c *console) error {
	p, err := r.load()
	if err != nil {
		return err
	}
	format, formats := strings.ToLower(r.Format), report.FormatsFor(p.Candidate.Kind)
	if extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(r.Output), ".")); format == "" && slices.Contains(append(formats, report.SDF), extension) {
		format = extension
	}
	if format = cmp.Or(format, "html"); !slices.Contains(formats, format) {
		return badInput("--format must be one of %s, not %q", strings.Join(formats, ", "), format)
	}
	if err := core.Index(p); err != nil {
		c.warn("Some experiment folders are left out: %v", err)
	}
	reader, run, err := r.open(p)
	if err != nil {
		return err
	}
	defer reader.Close()
	if r.Output == "" && isTerminal(c.out) && (format == "html" || format == "pdf") {
		r.Output = "report." + format // a screenful of it helps nobody
	}
	return c.write(r.Output, func(w io.Writer) error { return report.Write(w, format, p, reader, run.ID) })
}

// write fills a file, which a failure leaves as it was, or else standard output.
func (c *console) write(file string, fill func(io.Writer) error) error {
	buffered := func(w io.Writer) error {
		buffer := bufio.NewWriter(w)
		return cmp.Or(fill(buffer), buffer.Flush())
	}
	if file == "" || file == "-" {
		return buffered(c.out)
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() { // a device or a pipe
		stream, err := os.OpenFile(file, os.O_WRONLY, 0)
		if err != nil {
			return badInput("%v; name a file", err)
		}
		return cmp.Or(buffered(stream), stream.Close())
	}
	draft, err := renameio.NewPendingFile(file, renameio.WithTempDir(filepath.Dir(file)), renameio.WithPermissions(0o644))
	if err != nil {
		return badInput("cannot write %s: %v; name a file in a folder that exists", file, errors.Unwrap(err))
	}
	defer draft.Cleanup() //nolint:errcheck // it only tidies up after a failure
	if err := buffered(draft); err != nil {
		return err
	}
	if err := draft.CloseAtomicallyReplace(); err != nil {
		return err
	}
	c.warn("Wrote %s.", file)
	return nil
}
