// Package cli holds the commands of the cultivar program.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/sandbox"
)

// Version is set when a release is built.
var Version = "0.1.0"

// The exit statuses.
const (
	exitDone     = 0
	exitFailed   = 1
	exitBadInput = 2
)

type commands struct {
	Open    openCommand    `cmd:"" default:"withargs" help:"Open the window. This is the default."`
	New     newCommand     `cmd:"" help:"Copy an example, or list them."`
	Import  importCommand  `cmd:"" help:"Make a project from an OpenEvolve or ShinkaEvolve task."`
	Setup   setupCommand   `cmd:"" help:"Create the Python environment and data that a project asks for."`
	Check   checkCommand   `cmd:"" help:"Validate a project and score its seed once. It spends nothing on a model."`
	Run     runCommand     `cmd:"" help:"Run a project, or resume its latest run."`
	Status  statusCommand  `cmd:"" help:"Show how the latest run stands."`
	Pause   controlCommand `cmd:"" help:"Pause a run that another process controls."`
	Resume  controlCommand `cmd:"" help:"Let a paused run go on."`
	Stop    controlCommand `cmd:"" help:"Stop a run that another process controls."`
	Approve answerCommand  `cmd:"" help:"Approve what a run is waiting for."`
	Reject  answerCommand  `cmd:"" help:"Reject what a run is waiting for."`
	Report  reportCommand  `cmd:"" help:"Write a report of a run."`
	Chart   chartCommand   `cmd:"" help:"Write one chart of a run as PNG or SVG."`
	Folder  folderCommand  `cmd:"" help:"Print an experiment's folder, and make it if it has none."`
	Compare compareCommand `cmd:"" help:"Run several searches at equal budget over several seeds."`
	Chat    chatCommand    `cmd:"" help:"Reopen an experiment's conversation with its agent."`
	Verify  verifyCommand  `cmd:"" help:"Check a project's record and stored files."`
	Prune   pruneCommand   `cmd:"" help:"Delete the large outputs of old experiments. Scores, lineage and candidates stay."`
	Doctor  doctorCommand  `cmd:"" help:"Show the agents, Python, sandbox and terminal found on this machine."`

	Completion completionCommand `cmd:"" help:"Print a completion script for a shell."`
	Version    kong.VersionFlag  `help:"Print the version."`
}

// console is what a command works with.
type console struct {
	ctx      context.Context // ends at the first Ctrl-C
	out, err io.Writer
	window   func(project string) error
}

func (c *console) say(format string, args ...any) {
	fmt.Fprintln(c.out, sandbox.Printable(fmt.Sprintf(format, args...)))
}

func (c *console) warn(format string, args ...any) {
	fmt.Fprintln(c.err, sandbox.Printable(fmt.Sprintf(format, args...)))
}

// projectArgument is the PROJECT of a command.
type projectArgument struct {
	Project string `arg:"" optional:"" default:"." help:"A project's folder or config file."`
}

func (a projectArgument) load() (*project.Project, error) { return project.Load(a.Project) }

// Main runs a command line and returns the exit status. window opens the window.
func Main(args []string, window func(project string) error) int {
	c := &console{ctx: context.Background(), out: os.Stdout, err: os.Stderr, window: window}
	parser := kong.Must(new(commands), kong.Name("cultivar"), kong.Vars{"version": "cultivar " + Version},
		kong.Description("Cultivar automates the loop of discovery: propose, score, keep what is better."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	parsed, err := parser.Parse(args)
	if err != nil {
		c.warn("cultivar: %v\nSee \"cultivar --help\".", err)
		return exitBadInput
	}
	if name := parsed.Selected().Name; name != "open" && name != "chat" {
		var restore context.CancelFunc
		c.ctx, restore = signal.NotifyContext(c.ctx, stopSignals()...)
		defer restore()
		context.AfterFunc(c.ctx, restore) // a second Ctrl-C ends the program at once
	}
	switch err := parsed.Run(c); {
	case err == nil:
		return exitDone
	case errors.Is(err, context.Canceled):
		c.warn("cultivar: interrupted")
		return exitFailed
	case jsonfile.IsProblem(err):
		c.warn("cultivar: %v", err)
		return exitBadInput
	default:
		c.warn("cultivar: %v", err)
		return exitFailed
	}
}

// stopSignals leaves a hang-up alone under nohup.
func stopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

func badInput(format string, args ...any) error {
	return &jsonfile.Problem{Message: fmt.Sprintf(format, args...)}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

type openCommand struct {
	Project string `arg:"" optional:"" help:"A project's folder or config file."`
}

func (o openCommand) Run(c *console, parsed *kong.Context) error {
	if _, err := os.Stat(o.Project); o.Project != "" && err != nil {
		var names []string
		for _, command := range parsed.Model.Children {
			names = append(names, command.Name)
		}
		if meant := jsonfile.Closest(o.Project, names); meant != "" {
			return badInput("%q is neither a command nor a project; did you mean %q?", o.Project, meant)
		}
		return badInput(`%q is neither a command nor a project; see "cultivar --help"`, o.Project)
	}
	return c.window(o.Project)
}
