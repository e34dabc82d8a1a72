package cli

import (
	"bufio"
	"cmp"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/sirupsen/logrus"

	"cultivar/core"
	"cultivar/core/lab"
	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/sandbox"
)

type runCommand struct {
	projectArgument
	New     bool `help:"Begin a new run. Earlier ones are kept."`
	Detach  bool `help:"Run in the background, outliving this terminal."`
	Quiet   bool `short:"q" xor:"detail" help:"Show only the result."`
	Verbose bool `short:"v" xor:"detail" help:"Also show what evaluators and commands print."`
}

func (r runCommand) Run(c *console) error {
	p, err := r.load()
	if err != nil {
		return err
	}
	if r.Detach {
		return r.detach(c, p)
	}
	status, err := r.follow(c, core.Start{Project: p, New: r.New})
	if errors.Is(err, core.ErrFinished) {
		return c.alreadyFinished(p)
	} else if err != nil {
		return err
	}
	if status.Err == nil {
		return c.summarize(p, status.Run.ID, true)
	}
	if store.Exists(p.Root) {
		_ = c.summarize(p, status.Run.ID, false) // the run's own failure says more
	}
	// Whatever its cause, a run that has begun and failed is not bad input.
	return errors.New(status.Run.Message)
}

func (c *console) alreadyFinished(p *project.Project) error {
	view, err := readRun(p, 0)
	if err = cmp.Or(err, c.summarize(p, 0, true)); view.Spent {
		c.say(`Nothing was run. Raise the budget to go on, or begin again with "--new".`)
	} else {
		c.say(`Nothing was run. Begin again with "--new".`)
	}
	return err
}

// follow runs the engine and shows its progress until the run ends.
func (r runCommand) follow(c *console, start core.Start) (core.Status, error) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a reader of the log that goes away must not end the run
	engine := core.NewEngine(nil)
	defer engine.Close()
	if err := engine.Send(start); err != nil {
		return core.Status{}, err
	}
	meter := newMeter(c.err, r.Quiet)
	defer meter.clear()
	interrupted, asked := c.ctx.Done(), 0
	for {
		select {
		case line := <-engine.Lines():
			r.show(meter, line)
		case <-interrupted:
			interrupted = nil
			meter.print("Stopping. Run the same command to resume.")
			_ = engine.Send(core.Stop{}) // it may just have ended
		case status := <-engine.Statuses():
			if !status.Run.State.Live() {
				for len(engine.Lines()) > 0 {
					r.show(meter, <-engine.Lines())
				}
				return status, nil
			}
			if len(status.Questions) > 0 && status.Questions[0].ID != asked {
				asked = status.Questions[0].ID
				r.ask(meter, engine, asked)
			}
			meter.update(status.Run)
		}
	}
}

func (r runCommand) show(meter *meter, line core.Line) {
	printed := line.Level == logrus.DebugLevel && line.Source != lab.FromAgent && line.Source != lab.FromPython
	if printed && !r.Verbose {
		return
	}
	// Workers' lines interleave, so each must name its experiment.
	for text := range strings.Lines(line.Text) {
		if line.Text = strings.TrimRight(text, " \r\n"); line.Text != "" {
			meter.print(line.String())
		}
	}
}

// ask takes an approval from the keyboard, or says how to give it.
func (r runCommand) ask(meter *meter, engine *core.Engine, id int) {
	if !isTerminal(os.Stdin) {
		meter.print(`Answer with "cultivar approve ` + sandbox.Quote(r.Project) + `" or "cultivar reject ` + sandbox.Quote(r.Project) + `".`)
		return
	}
	meter.print("Type yes or no, and a comment if you like:")
	go func() {
		for typed := bufio.NewScanner(os.Stdin); typed.Scan(); {
			word, comment, _ := strings.Cut(strings.TrimSpace(typed.Text()), " ")
			if word = strings.ToLower(strings.Trim(word, ",.")); word == "y" || word == "yes" || word == "n" || word == "no" {
				_ = engine.Send(core.Answer{ID: id, Approve: word[0] == 'y', Text: comment}) // it may have been answered elsewhere
				return
			}
		}
	}()
}
