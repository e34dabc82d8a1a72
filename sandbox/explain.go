package sandbox

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cultivar/sandbox/paths"
)

var (
	deniedLine  = regexp.MustCompile(`(?im)^.*(permission denied|operation not permitted|EACCES|EPERM|invalid cross-device link).*$`)
	networkLine = regexp.MustCompile(`(?i)name resolution|could not resolve|getaddrinfo|nodename nor servname|network is unreachable|` +
		`urlopen error|ConnectionError|EAI_AGAIN|ENOTFOUND|socket\.py|dial tcp|failed to connect|couldn't connect`)
	socketLine = regexp.MustCompile(`(?i)\.sock\b|socket|dbus`)
	// namedPaths match a path in quotes, after a shell's complaint, or on its own.
	namedPaths = []*regexp.Regexp{
		regexp.MustCompile("['‘\"`]([^'’\"`]+)['’\"`][^'’\"`]*$"),
		regexp.MustCompile(`(?:(?:: )?cannot (?:create|open)|open|mkdir|:) ([^:]+): (?i:permission|operation)`),
		regexp.MustCompile(`(/[^\s:,]+)[^/]*$`),
	}
)

// Explain reads the output of a failed process and, if the sandbox may be the
// cause, says which setting would allow what was refused. Otherwise it returns "".
func Explain(output string, policy Policy) string {
	if policy.Off {
		return ""
	}
	if policy.NoNetwork && networkLine.MatchString(output) {
		return `The sandbox cuts the network. To allow it, set "sandbox.network" to true in config.json.`
	}
	lines := deniedLine.FindAllString(output, -1)
	if len(lines) == 0 {
		return ""
	}
	line := lines[len(lines)-1]
	return explainPath(pathIn(line), socketLine.MatchString(line), policy)
}

func pathIn(line string) string {
	for _, pattern := range namedPaths {
		if match := pattern.FindStringSubmatch(line); match != nil {
			return match[1]
		}
	}
	return ""
}

func explainPath(path string, socket bool, policy Policy) string {
	const allow = `add it to "sandbox.writable" in config.json`
	rule := "this process writes only in " + strings.Join(append(slices.Clip(policy.Writable), "$TMPDIR"), " and ")
	switch {
	case path == "":
		return "The sandbox may have refused this: " + rule + ", and cannot reach other programs. To allow a folder or socket, " + allow + "."
	case slices.ContainsFunc(policy.Hidden, func(hidden string) bool { return mayName(path, hidden) }):
		return fmt.Sprintf(`The sandbox hides %s. Only "evaluator.score" can read what "sandbox.hidden" lists in config.json, and nothing can read the record.`, path)
	case paths.Within(path, credentialStores(policy.KeepKeys)...):
		return fmt.Sprintf("The sandbox hides %s, since it may hold credentials. To allow it, add it to \"sandbox.readable\" in config.json.", path)
	case paths.Within(path, policy.Writable...):
		return ""
	case socket:
		return fmt.Sprintf("The sandbox keeps processes from local sockets such as %s. To allow it, %s.", path, allow)
	default:
		return fmt.Sprintf("The sandbox may have refused %s: %s. To allow its folder, %s.", path, rule, allow)
	}
}

// mayName reports whether path is in target. For a relative path, whose starting
// point is unknown, it is enough that one of its parts is the target's name.
func mayName(path, target string) bool {
	return paths.Within(path, target) || !filepath.IsAbs(path) && slices.Contains(strings.Split(path, "/"), filepath.Base(target))
}
