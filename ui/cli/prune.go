package cli

import (
	"github.com/dustin/go-humanize"

	"cultivar/core"
	"cultivar/core/report"
)

type pruneCommand struct {
	projectArgument
	Over   string `default:"1MB" help:"Delete only files larger than this."`
	Recent int    `default:"20" help:"Leave this many of each run's latest experiments whole."`
	DryRun bool   `short:"n" help:"List the files, and delete nothing."`
}

func (k pruneCommand) Run(c *console) error {
	over, err := humanize.ParseBytes(k.Over)
	if err != nil {
		return badInput("--over must be a size such as 500kB or 2MB, not %q", k.Over)
	}
	p, err := k.load()
	if err != nil {
		return err
	}
	count, total := 0, uint64(0)
	err = core.Prune(p, core.Pruning{Over: int64(min(over, 1<<62)), Recent: k.Recent, DryRun: k.DryRun}, func(path string, size int64) {
		if count, total = count+1, total+uint64(size); k.DryRun {
			c.say("%s", path)
		}
	})
	verb := map[bool]string{false: "Deleted", true: "It would delete"}[k.DryRun]
	c.say("%s %s, %s in all.", verb, report.Count(count, "file"), humanize.Bytes(total))
	return err
}
