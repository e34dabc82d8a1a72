package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"cultivar/agents"
	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/terminal"
	"cultivar/sandbox"
)

type doctorCommand struct {
	Project string `arg:"" optional:"" help:"A project whose agent --test calls. The default is your default agent."`
	Test    bool   `help:"Make one small call to the agent, which may cost a fraction of a cent."`
}

func (d doctorCommand) Run(c *console) error {
	settings, err := agents.LoadSettings()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	row := func(name string, about ...string) { fmt.Fprintf(table, "  %s\t%s\n", name, strings.Join(about, "")) }

	fmt.Fprintf(table, "Cultivar %s\n\nAgents\n", Version)
	for _, found := range agents.Detect(c.ctx) {
		key := ""
		if source := settings.KeySource(found.KeyVariable); source != "" {
			key = "; " + found.KeyVariable + " is in the " + source
		}
		switch {
		case found.Path == "":
			row(found.Name, "not installed: ", found.Install)
		case found.Err != nil:
			row(found.Name, found.Path, " does not work: ", found.Err.Error())
		default:
			row(found.Name, found.Version, " at ", found.Path, key)
		}
	}
	row("openai, command", "need no program")

	fmt.Fprint(table, "\nPython\n")
	version, _ := exec.CommandContext(c.ctx, "python3", "--version").Output() // empty if there is none
	row("python3", cmp.Or(strings.TrimSpace(string(version)), "not found; only script nodes and some examples need it"))
	row("environments", programs("uv", "micromamba", "mamba", "conda"))

	confinement := sandbox.Probe()
	fmt.Fprintf(table, "\nSandbox: %s\n", confinement.Name)
	for _, protection := range confinement.Protections {
		verdict := map[bool]string{true: "enforced", false: "NOT enforced"}[protection.Enforced]
		row(protection.Name, strings.TrimSuffix(verdict+": "+protection.Detail, ": "))
	}
	if !confinement.Available {
		row("agent-written code", sandbox.ErrUnavailable.Error())
	}

	fmt.Fprint(table, "\nOther programs\n")
	row("terminal", cmp.Or(strings.Join(terminal.Installed(), ", "), "none found"))
	row("cluster", programs("sbatch", "qsub", "ssh"))
	if err := table.Flush(); err != nil || !d.Test {
		return err
	}
	return d.testAgent(c)
}

func programs(names ...string) string {
	var found []string
	for _, name := range names {
		if _, err := exec.LookPath(name); err == nil {
			found = append(found, name)
		}
	}
	return cmp.Or(strings.Join(found, ", "), "none of "+strings.Join(names, ", "))
}

func (d doctorCommand) testAgent(c *console) error {
	p, err := d.subject()
	if err != nil {
		return err
	}
	agent, err := core.OpenAgent(p)
	if err != nil {
		return err
	}
	for _, choice := range agent.Config().Choices() {
		reply, err := agent.Test(c.ctx, choice.Label())
		if err != nil {
			return err
		}
		c.say("\n%s answered in %.1f s, using %d tokens.", reply.Model, reply.Duration.Seconds(), reply.Usage.Tokens())
	}
	return nil
}

func (d doctorCommand) subject() (*project.Project, error) {
	if d.Project != "" {
		return project.Load(d.Project)
	}
	return project.Parse(filepath.Join(os.TempDir(), project.ConfigName), []byte("{}"))
}
