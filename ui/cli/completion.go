package cli

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (k completionCommand) Run(c *console, parsed *kong.Context) error {
	if k.Shell == "fish" {
		for _, command := range parsed.Model.Children {
			c.say("complete -c cultivar -n __fish_use_subcommand -a %s -d %q", command.Name, command.Help)
			for _, flag := range command.Flags {
				c.say("complete -c cultivar -n '__fish_seen_subcommand_from %s' -l %s -d %q", command.Name, flag.Name, flag.Help)
			}
		}
		return nil
	}
	var names, cases []string
	for _, command := range parsed.Model.Children {
		flags := []string{"--help"}
		for _, flag := range command.Flags {
			flags = append(flags, "--"+flag.Name)
		}
		names = append(names, command.Name)
		cases = append(cases, fmt.Sprintf("    %s) words=%q ;;", command.Name, strings.Join(flags, " ")))
	}
	if k.Shell == "zsh" {
		c.say("autoload -U +X bashcompinit && bashcompinit")
	}
	c.say(`_cultivar() {
  local words="" typed="${COMP_WORDS[COMP_CWORD]}"
  if [ "$COMP_CWORD" -eq 1 ]; then words=%q; elif [[ "$typed" == -* ]]; then case "${COMP_WORDS[1]}" in
%s
  esac; fi
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
}
complete -o default -F _cultivar cultivar`, strings.Join(append(names, "--help", "--version"), " "), strings.Join(cases, "\n"))
	return nil
}
