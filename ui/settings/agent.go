package settings

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"cultivar/agents"
	"cultivar/core/jsonfile"
	"cultivar/sandbox/excerpt"
	"cultivar/ui/style"
)

func (p *Page) agent(f form) fyne.CanvasObject {
	models := grid{path: "agent.models", add: "Add a model", blank: "{}", columns: []column{
		{"Model", 2.5, func(row form) fyne.CanvasObject {
			if name := row.text(""); row.data[0] == '"' { // a bare name becomes an object once it is edited
				row.put([]string{"model"}, name)
			}
			return row.line("model", "")
		}},
		cell("Back end", 1.3, form.line, "backend", "As above"),
		cell("Address", 2, form.line, "base_url", "As above"),
		cell("Weight", 0.8, form.number, "weight", "1"),
	}}
	return fields(
		p.agentForm(f, "This computer's default", style.NewButton("Keys and programs", "", func() { p.Show(AgentsTitle) }).Quiet()),
		beside(
			style.Field("Temperature", f.number("agent.temperature", "The model's own"), ""),
			style.Field("Longest reply, in tokens", f.number("agent.max_output_tokens", "The model's own"), "")),
		group("Several models", "Calls shift to those that yield improvements for their cost.", f.grid(models)),
		pricesGroup(f, "They add to this computer's, and win over them."),
		beside(
			style.Field("Input price of any other model", f.number("agent.price.input", "Unknown"), ""),
			style.Field("Output price of any other model", f.number("agent.price.output", "Unknown"), "")),
	)
}

func pricesGroup(f form, help string) fyne.CanvasObject {
	return group("Prices", "In US dollars for a million tokens. "+help, f.grid(grid{
		path: "agent.prices", key: "Model", add: "Add a price", blank: "{}", columns: []column{
			cell("Input", 0.7, form.number, "input", ""),
			cell("Output", 0.7, form.number, "output", ""),
			cell("Cached input", 0.7, form.number, "cached", "As input"),
		},
	}))
}

// agentForm picks a back end and a model, and tests them.
func (p *Page) agentForm(f form, unset string, more ...fyne.CanvasObject) fyne.CanvasObject {
	backends, keyVariable := []option{{"", unset}}, ""
	for _, backend := range agents.Backends() {
		backends = append(backends, option{backend.Name, backend.Title})
		if backend.Name == f.text("agent.backend") {
			keyVariable = backend.KeyVariable
		}
	}
	model := f.suggest("agent.model", "The back end's own", nil)
	outcome := container.NewStack()
	list := style.IconButton(style.IconRefresh, "Look up the models", func() {
		withAgent(p, f, outcome, "Looking up the models…", func(ctx context.Context, agent *agents.Agent) ([]string, error) {
			return agent.Models(ctx, agent.Config().Backend)
		}, func(names []string) string {
			model.SetOptions(names)
			return fmt.Sprintf("The list now offers %d models. Any other name can be typed.", len(names))
		})
	})
	test := style.NewButton("Make a test call", style.IconChat, func() {
		withAgent(p, f, outcome, "Waiting for the agent…", func(ctx context.Context, agent *agents.Agent) (agents.Reply, error) {
			return agent.Test(ctx, "")
		}, describeReply)
	})
	if f.draft == p.draft { // the project's own agent may be any command or address
		lookUp, call := list.OnTapped, test.OnTapped
		list.OnTapped, test.OnTapped = func() { p.Permit(lookUp) }, func() { p.Permit(call) }
	}
	page := fields(beside(style.Field("Back end", f.pick("agent.backend", backends...), ""), style.Field("Model", style.Row(2, style.Grow(model), list), "")))
	switch f.text("agent.backend") {
	case "openai":
		page.Add(beside(
			style.Field("Address", f.line("agent.base_url", "http://localhost:11434/v1"), "Of Ollama, llama.cpp or a hosted service."),
			style.Field("Name of its key", f.line("agent.key_variable", keyVariable), "An environment variable or keyring entry, never the key itself.")))
	case "command":
		page.Add(style.Field("Command", f.command("agent.command", ""), "Gets the prompt on its input, in the experiment's folder, and prints the reply."))
	}
	return fields(page, style.Column(style.Gap, style.Row(style.Gap, append([]fyne.CanvasObject{test}, more...)...), outcome))
}

func describeReply(reply agents.Reply) string {
	cost := "an unknown cost"
	if reply.USD != nil {
		cost = fmt.Sprintf("$%.4f", *reply.USD)
	}
	return fmt.Sprintf("%s answered “%s” in %s, for %s.",
		cmp.Or(reply.Model, "The agent"), excerpt.Start(strings.Join(strings.Fields(reply.Text), " "), 80), reply.Duration.Round(10*time.Millisecond), cost)
}

func (f form) agentConfig() (config agents.Config, err error) {
	if section := f.get("agent"); section != nil {
		err = jsonfile.Decode("", "agent", section, &config, jsonfile.IgnoreUnknown)
	}
	return config, err
}

// withAgent asks the agent that a form describes, and says in outcome how that went.
func withAgent[T any](p *Page, f form, outcome *fyne.Container, waiting string, ask func(context.Context, *agents.Agent) (T, error), describe func(T) string) {
	const patience = 2 * time.Minute
	config, err := f.agentConfig()
	p.say(outcome, style.Running, waiting)
	style.Go(p.Do, func() (answer T, _ error) {
		if err != nil {
			return answer, err
		}
		agent, err := agents.Open(config, agents.Environment{StateDir: agents.StateDir("")})
		if err != nil {
			return answer, err
		}
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		return ask(ctx, agent)
	}, func(answer T, err error) {
		if err != nil {
			p.say(outcome, style.Failure, style.Sentence(err))
		} else {
			p.say(outcome, style.Success, describe(answer))
		}
	})
}

func (p *Page) say(box *fyne.Container, ink style.ColorName, text string) {
	style.Replace(box, style.Callout(ink, text))
	p.scroll.Refresh()
}
