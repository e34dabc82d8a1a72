package cluster

import (
	"archive/tar"
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"cultivar/sandbox/guard"
	"cultivar/sandbox/paths"
)

func addData(archive *tar.Writer, name string, data []byte) error {
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o600, Size: int64(len(data))}); err != nil {
		return err
	}
	_, err := archive.Write(data)
	return err
}

// addFile adds a regular file, following no link below folder.
func addFile(archive *tar.Writer, folder, name, as string) error {
	file, err := guard.OpenFile(folder, name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := archive.WriteHeader(&tar.Header{Name: as, Mode: int64(info.Mode().Perm()), Size: info.Size()}); err != nil {
		return err
	}
	_, err = io.CopyN(archive, file, info.Size())
	return err
}

func (s *site) addTree(archive *tar.Writer, folder, as string) error {
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return s.addEntry(archive, folder, name, path.Join(as, name))
	})
}

func (s *site) addEntry(archive *tar.Writer, folder, name, as string) error {
	info, err := os.Lstat(filepath.Join(folder, name))
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: as + "/", Mode: 0o755})
	case info.Mode().IsRegular():
		return addFile(archive, folder, name, as)
	case info.Mode().Type() != fs.ModeSymlink:
		return nil
	}
	target, err := s.linkTarget(folder, name)
	if err != nil {
		return err
	}
	return archive.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: as, Linkname: target, Mode: 0o777})
}

// linkTarget says where a link must point to mean the same in a copy of its folder on the cluster.
func (s *site) linkTarget(folder, name string) (string, error) {
	link := filepath.Join(folder, name)
	target, err := os.Readlink(link)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(link), target)
	}
	switch {
	case paths.Within(target, folder):
		return filepath.Rel(filepath.Dir(link), target)
	case paths.Within(target, s.local):
		return s.root + strings.TrimPrefix(target, s.local), nil
	default:
		return target, nil
	}
}

// readOutcome reads a log, a zero byte and perhaps an outcome: an archive of the
// files that changed, which it writes into dir, and last the answer.
func readOutcome(r io.Reader, dir string) (log string, answer []byte, err error) {
	stream := bufio.NewReader(r)
	if log, err = stream.ReadString(0); err != nil {
		return "", nil, err
	}
	log = strings.ToValidUTF8(strings.TrimSuffix(log, "\x00"), "")
	root, err := os.OpenRoot(dir)
	if err != nil {
		return log, nil, err
	}
	defer root.Close()
	for archive := tar.NewReader(stream); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return log, answer, nil
		} else if err != nil {
			return log, nil, err
		}
		if name, isFile := strings.CutPrefix(header.Name, filesPrefix); isFile {
			err = extract(root, name, header.FileInfo().Mode().Perm(), archive)
		} else {
			answer, err = io.ReadAll(archive)
		}
		if err != nil {
			return log, nil, err
		}
	}
}

// extract passes over a file whose place is taken here, as by a link out of the folder.
func extract(root *os.Root, name string, mode fs.FileMode, content io.Reader) error {
	_ = root.MkdirAll(path.Dir(name), 0o777)
	_ = root.Remove(name)
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return err
	} else if err != nil {
		return nil //nolint:nilerr // the candidate chose the name
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
