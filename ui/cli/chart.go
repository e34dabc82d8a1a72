package cli

import (
	"io"
	"path/filepath"
	"strings"

	"cultivar/core/report"
	"cultivar/core/report/document"
	"cultivar/core/report/plot"
)

type chartCommand struct {
	projectArgument
	Name   string `default:"fitness" help:"fitness, front, fit, generations, diversity, trajectories, parameters, verdicts or spending."`
	Output string `short:"o" required:"" placeholder:"FILE" help:"Where to write it: a name that ends in .png or .svg."`
	runFlag
}

func (r chartCommand) Run(c *console) error {
	writers := map[string]func(*plot.Plot, io.Writer, plot.View) error{".png": (*plot.Plot).WritePNG, ".svg": (*plot.Plot).WriteSVG}
	write := writers[strings.ToLower(filepath.Ext(r.Output))]
	if write == nil {
		return badInput("--output must end in .png or .svg, not be %q", r.Output)
	}
	p, err := r.load()
	if err != nil {
		return err
	}
	reader, run, err := r.open(p)
	if err != nil {
		return err
	}
	defer reader.Close()
	snapshot, err := reader.Snapshot(run.ID)
	if err != nil {
		return err
	}
	chart, err := report.Chart(p, snapshot, r.Name)
	if err != nil {
		return badInput("%v", err)
	}
	return c.write(r.Output, func(w io.Writer) error { return write(chart, w, document.ChartView) })
}
