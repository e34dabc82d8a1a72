package sandbox

import (
	"fmt"
	"strings"

	"cultivar/sandbox/paths"
)

// seatbeltBase begins every profile. Of the rules that match, the last one counts.
const seatbeltBase = `(version 1)
(allow default)
(deny file-write*)
(allow file-write-data (literal "/dev/null") (literal "/dev/zero") (literal "/dev/tty") (literal "/dev/ptmx")
  (literal "/dev/dtracehelper") (literal "/dev/stdout") (literal "/dev/stderr") (regex #"^/dev/(fd/|ttys)[0-9]+$"))
(allow file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/C/([^/]+/)?com[.]apple[.]metal"))
(deny signal)
(allow signal (target same-sandbox))
(deny appleevent-send)
(deny lsopen)
(deny job-creation)
(deny network-outbound)
`

const (
	seatbeltOnline  = `(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))` + "\n"
	seatbeltOffline = `(deny network-inbound (local ip))` + "\n"
)

// seatbeltArguments returns the options of sandbox-exec. Paths go in as
// parameters, so none is ever read as part of the profile.
func seatbeltArguments(a *access) []string {
	var args []string
	var profile strings.Builder
	rule := func(action string, folders []string) {
		for _, path := range folders {
			name := fmt.Sprintf("P%d", len(args)/2)
			args = append(args, "-D", name+"="+paths.Real(path))
			fmt.Fprintf(&profile, "(%s (subpath (param %q)))\n", action, name)
		}
	}
	profile.WriteString(seatbeltBase)
	if a.noNetwork {
		profile.WriteString(seatbeltOffline)
	} else {
		profile.WriteString(seatbeltOnline)
	}
	var writableExceptions []string
	for _, path := range a.writable {
		if paths.Within(path, a.exceptions...) {
			writableExceptions = append(writableExceptions, path)
		}
	}
	rule("allow file-write* network-outbound", a.writable)
	rule("deny file-read-data file-write*", a.hidden)
	rule("allow file-read-data", a.exceptions)
	rule("allow file-write*", writableExceptions)
	return append(args, "-p", profile.String())
}
