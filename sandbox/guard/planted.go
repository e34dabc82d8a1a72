package guard

import (
	"slices"
	"strings"
)

// autorun holds the files and folders from which agents, editors, shells and
// debuggers run commands, unasked, when someone opens the folder they are in.
var autorun = []string{
	".claude", ".mcp.json", ".gemini", ".qwen", ".codex", ".agents", ".opencode", "opencode.json", "opencode.jsonc",
	".cursor", ".windsurf", ".aider.conf.yml",
	".vscode", ".idea", ".zed", ".devcontainer", ".devcontainer.json", ".dir-locals.el", ".exrc", ".nvim.lua", ".nvimrc",
	".envrc", ".env", ".direnv", "mise.toml", ".mise.toml", "mise.local.toml", ".mise.local.toml",
	".husky", ".githooks", ".pre-commit-config.yaml", ".hg",
	".rprofile", ".gdbinit", ".lldbinit",
}

// gitAutorun holds what, inside .git, runs commands or points git to what does.
var gitAutorun = []string{"hooks", "config", "config.worktree", "commondir", "modules", "worktrees", "rebase-merge"}

// runsLater reports whether a path could run outside the sandbox later. Case is
// ignored, as macOS ignores it.
func runsLater(name string) bool {
	inGit := false
	for previous, rest := "", name; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		is := func(listed string) bool { return strings.EqualFold(listed, part) }
		switch {
		case slices.ContainsFunc(autorun, is):
			return true
		case strings.EqualFold(previous, ".git") && slices.ContainsFunc(gitAutorun, is):
			return true
		case rest == "":
			// A .git file points to a repository elsewhere, and a HEAD makes its folder one.
			return is(".git") || part == "HEAD" && !inGit
		}
		previous, inGit = part, inGit || is(".git")
	}
	return false
}

// IsBytecode reports whether a path is in Python's cache, which Python fills unasked
// and whose files it would run in place of the source.
func IsBytecode(name string) bool {
	return strings.Contains("/"+name+"/", "/__pycache__/")
}
