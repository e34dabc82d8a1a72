package cluster

import (
	"archive/tar"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cultivar/sandbox"
)

const manifestFile = ".cultivar/manifest"

// notMirrored matches what stays here of a project's top level.
var notMirrored = regexp.MustCompile(`^(\.cultivar|\.venv|\.git|(Branch|Run)\d.*|worker_out|` + workFolder + `)$`)

// site is the project as the cluster sees it.
type site struct {
	local  string // the project's folder here
	root   string // and there
	binary string
	enter  string // begins a script that runs in root
}

// connect makes the cluster ready, once.
func (c *Cluster) connect(ctx context.Context) (*site, error) {
	c.connecting.Lock()
	defer c.connecting.Unlock()
	if c.site != nil {
		return c.site, nil
	}
	s, err := c.prepareSite(ctx)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", ErrSetUp, err))
	}
	c.site = s
	return s, nil
}

func (c *Cluster) prepareSite(ctx context.Context) (*site, error) {
	submit := c.scheduler.submit(c.config, "")[0]
	output, err := c.host.output(ctx, fmt.Sprintf(
		`command -v %[1]s >/dev/null || { echo '%[1]s was not found; run this on a login node, or name one in "cluster.host"' >&2; exit 1; }; `+
			`(umask 077; mkdir -p %[2]s) && cd %[2]s && mkdir -p %[3]s %[4]s && pwd -P && printf '%%s\n' %[5]s`,
		submit, c.rootWord(), ticketsFolder, workFolder, pathWord(c.config.Binary)), "")
	if err != nil {
		return nil, err
	}
	root, binary, _ := strings.Cut(strings.TrimSuffix(output, "\n"), "\n")
	s := &site{local: c.project.Root, root: root, binary: binary, enter: "cd " + sandbox.Quote(root) + " || exit; "}
	if binary == "" {
		if s.binary, err = c.provideBinary(ctx, s); err != nil {
			return nil, err
		}
	}
	if output, err := c.host.output(ctx, s.enter+nodeVariable+"="+ping+" "+sandbox.Quote(s.binary)+" --help", ""); err != nil || output != protocol {
		return nil, fmt.Errorf(`%s is not this version of Cultivar, or cannot run on the cluster (%v); `+
			`put the static build there and name it in "cluster.binary"`, s.binary, err)
	}
	if c.host.name == "" {
		return s, nil
	}
	return s, c.mirror(ctx, s)
}

// rootWord is the project's folder on the cluster, as a shell word.
func (c *Cluster) rootWord() string {
	if c.host.name == "" {
		return sandbox.Quote(c.project.Root)
	}
	name := fmt.Sprintf("%s-%.6x", filepath.Base(c.project.Root), sha256.Sum256([]byte(c.project.Root)))
	return pathWord(path.Join(cmp.Or(c.config.Dir, "~/cultivar-projects"), name))
}

func pathWord(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return `"$HOME"/` + sandbox.Quote(rest)
	}
	return sandbox.Quote(name)
}

// provideBinary returns this program's path on the cluster, having copied it there if need be.
func (c *Cluster) provideBinary(ctx context.Context, s *site) (string, error) {
	self, err := os.Executable()
	if err != nil || c.host.name == "" {
		return self, err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf(".cultivar/cultivar-%.8x", sha256.Sum256(program))
	if _, err := c.host.output(ctx, s.enter+"test -x "+name, ""); err == nil {
		return path.Join(s.root, name), nil
	}
	_, err = c.host.output(ctx, s.enter+fmt.Sprintf(`cat >%[1]s.part && test $(wc -c <%[1]s.part) = %[2]d && chmod +x %[1]s.part && mv %[1]s.part %[1]s`,
		name, len(program)), string(program))
	return path.Join(s.root, name), err
}

// mirror brings the cluster's copy of the project up to date, sending only what changed.
func (c *Cluster) mirror(ctx context.Context, s *site) error {
	wanted, err := s.stamps()
	if err != nil {
		return err
	}
	manifest, err := c.host.output(ctx, s.enter+"test ! -f "+manifestFile+" || cat "+manifestFile, "")
	if err != nil {
		return err
	}
	fresh := maps.Clone(wanted)
	var stale strings.Builder
	for entry := range strings.SplitSeq(manifest, "\x00") {
		switch stamp, name, _ := strings.Cut(entry, " "); {
		case !filepath.IsLocal(name):
		case wanted[name] == stamp:
			delete(fresh, name)
		default:
			stale.WriteString("./" + name + "\x00")
		}
	}
	if len(fresh) == 0 && stale.Len() == 0 {
		return nil
	}
	if _, err := c.host.output(ctx, s.enter+"xargs -0 rm -rf", stale.String()); err != nil {
		return err
	}
	_, err = c.host.outputFrom(ctx, s.enter+"tar -xmof -", func(w io.Writer) error { return s.writeMirror(w, fresh, wanted) })
	return err
}

// stamps maps the names to mirror to text that changes when the file does.
func (s *site) stamps() (map[string]string, error) {
	stamps := map[string]string{}
	return stamps, fs.WalkDir(os.DirFS(s.local), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case notMirrored.MatchString(name) && entry.IsDir():
			return fs.SkipDir
		case err != nil || name == "." || notMirrored.MatchString(name):
			return err
		case entry.IsDir():
			stamps[name] = "folder"
			return nil
		}
		info, err := entry.Info()
		if err == nil {
			stamps[name] = fmt.Sprintf("%d,%d,%o", info.Size(), info.ModTime().UnixNano(), info.Mode())
		}
		return err
	})
}

func (s *site) writeMirror(w io.Writer, fresh, all map[string]string) error {
	archive := tar.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(fresh)) {
		if err := s.addEntry(archive, s.local, name, name); err != nil {
			return err
		}
	}
	var manifest []byte
	for name, stamp := range all {
		manifest = fmt.Appendf(manifest, "%s %s\x00", stamp, name)
	}
	if err := addData(archive, manifestFile, manifest); err != nil {
		return err
	}
	return archive.Close()
}
