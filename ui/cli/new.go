package cli

import (
	"cmp"
	"fmt"
	"text/tabwriter"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/examples"
	"cultivar/sandbox"
)

type newCommand struct {
	Example string `arg:"" optional:"" help:"The example's name."`
	Dir     string `arg:"" optional:"" help:"A new or empty folder. The default is named after the example."`
}

func (n newCommand) Run(c *console) error {
	if n.Example == "" {
		table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "EXAMPLE\tNEEDS\tWHAT IT DOES")
		for _, example := range examples.List() {
			fmt.Fprintf(table, "%s\t%s\t%s\n", example.Name, cmp.Or(example.Needs, "nothing"), example.Description)
		}
		return table.Flush()
	}
	dir := cmp.Or(n.Dir, n.Example)
	if err := examples.Copy(n.Example, dir); err != nil {
		return err
	}
	p, err := project.Load(dir)
	if err != nil {
		return err
	}
	_ = core.Trust(p) // at worst the window asks
	c.nextSteps(p, dir)
	return nil
}

func (c *console) nextSteps(p *project.Project, dir string) {
	c.say("Made %s. Next:", dir)
	if len(core.Packages(p)) > 0 {
		c.say("  cultivar setup %s", sandbox.Quote(dir))
	}
	c.say("  cultivar run %s", sandbox.Quote(dir))
}
