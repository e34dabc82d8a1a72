package files

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	importable = regexp.MustCompile(`(?i)\.(py[cdw]?|so)$`)
	importLine = regexp.MustCompile(`(?m)(?:^|[;:])[ \t]*(?:from[ \t]+[\w.]+[ \t]+)?import[ \t]+(?:\([^)]*|[^#;\n]*)`)
	word       = regexp.MustCompile(`\w+`)
)

// shadows reports whether Python could load a new file in place of a module that the
// seed's protected code imports, directly or through a library.
func (k *Kind) shadows(name string) bool {
	if !importable.MatchString(name) {
		return false
	}
	folder := path.Dir(name)
	module, _, _ := strings.Cut(path.Base(name), ".")
	if module == "__init__" {
		folder, module = path.Dir(folder), path.Base(folder)
	}
	module = strings.ToLower(module) // as on macOS
	imported := k.imported()
	return imported[folder+"/"] && (imported[module] || slices.Contains(libraryModules, strings.TrimPrefix(module, "_")))
}

// findImports returns the names that protected Python files import, and the folders,
// with a slash at the end, that those files put on the search path.
func (k *Kind) findImports() map[string]bool {
	found := map[string]bool{"./": true}
	for name := range k.inSeed {
		if path.Ext(name) != ".py" || k.editable.has(name) {
			continue
		}
		found[path.Dir(name)+"/"] = true
		source, _ := os.ReadFile(filepath.Join(k.seed, name)) // pinning the seed reports what cannot be read
		for _, line := range importLine.FindAll(source, -1) {
			for _, module := range word.FindAll(line, -1) {
				found[strings.ToLower(string(module))] = true
			}
		}
	}
	return found
}

// libraryModules are those that other modules commonly import: Python's own, and a few more.
var libraryModules = strings.Fields(`
	abc argparse array ast asyncio base64 bdb binascii bisect bz2 calendar cmath cmd code codecs codeop collections colorsys
	compileall concurrent configparser contextlib contextvars copy copyreg cprofile csv ctypes curses dataclasses datetime
	dbm decimal difflib dis doctest email encodings enum fcntl filecmp fileinput fnmatch fractions ftplib functools
	genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http imaplib importlib inspect io
	ipaddress json keyword linecache locale logging lzma mailbox math mimetypes mmap modulefinder multiprocessing netrc
	ntpath nturl2path numbers opcode operator optparse os pathlib pdb pickle pickletools pkgutil platform plistlib poplib
	posixpath pprint profile pstats pty py_compile pyclbr pydoc pyexpat queue quopri random re readline reprlib resource
	rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtplib socket socketserver sqlite3
	sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess symtable sysconfig syslog
	tabnanny tarfile tempfile termios textwrap threading timeit token tokenize tomllib trace traceback tracemalloc tty types
	typing unicodedata unittest urllib uuid venv warnings wave weakref webbrowser wsgiref xml xmlrpc zipapp zipfile
	zipimport zlib zoneinfo sitecustomize usercustomize numpy scipy pandas sklearn joblib torch matplotlib`)
