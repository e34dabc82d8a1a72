package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"cultivar/core"
	"cultivar/core/compare"
	"cultivar/core/store"
)

type compareCommand struct {
	projectArgument
	Algorithms []string `default:"ga,pso,random" enum:"auto,ga,pso,random" help:"The searches to compare."`
	Seeds      int      `default:"5" help:"How many runs of each, from the project's seed up."`
	Output     string   `short:"o" placeholder:"FILE" help:"The report with the plot: .html, .pdf or .md. The default is comparison.html in the project."`
}

func (k compareCommand) Run(c *console) error {
	p, err := k.load()
	if err != nil {
		return err
	}
	if k.Output == "" {
		k.Output = p.Path("comparison.html")
	}
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(k.Output), "."))
	if !slices.Contains(compare.Formats, format) {
		return badInput("--output must end in one of %s", strings.Join(compare.Formats, ", "))
	}
	entries, err := compare.Plan(p, k.Algorithms, k.Seeds)
	if err != nil {
		return err
	}
	c.warn("%d runs, each with the whole budget. The same command resumes them.", len(entries))
	for i, entry := range entries {
		c.warn("[%d/%d] %s", i+1, len(entries), entry.Start.Comparison)
		status, err := runCommand{projectArgument: k.projectArgument, Quiet: !entry.Paid}.follow(c, entry.Start)
		switch {
		case errors.Is(err, core.ErrFinished):
		case err != nil:
			return err
		case status.Run.State == store.Stopped:
			return errors.New("the comparison was stopped; run the same command to go on")
		case status.Run.Spent && status.Run.Best == 0: // to score nothing is a result too
			c.warn("%s", status.Run.Message)
		case status.Err != nil:
			return errors.New(status.Run.Message)
		}
	}
	result, err := compare.Read(p, entries)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{result.Table.Head}, result.Table.Rows...) {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return c.write(k.Output, func(w io.Writer) error { return result.Write(w, format) })
}
