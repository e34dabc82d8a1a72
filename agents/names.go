package agents

import (
	"cmp"
	"strings"

	"cultivar/agents/bandit"
)

// ParseModel splits a model's name, as a node or AgentCommander writes it, into a
// back end and a model. usual is the configured back end, or empty. An empty
// model leaves the choice to the back end.
func ParseModel(name, usual string) (backend, model string) {
	name = strings.TrimSpace(name)
	rest, forced := strings.CutPrefix(name, "custom:")
	prefix, model, _ := strings.Cut(rest, ":")
	prefix = strings.TrimSuffix(strings.ToLower(prefix), "-cli")
	_, known := backends[prefix]
	// To Ollama, "qwen:7b" is a model.
	ambiguous := usual == openAIBackend && prefix == "qwen" && model != ""
	switch {
	case forced || known && !ambiguous:
		return prefix, strings.TrimSpace(model)
	case strings.HasPrefix(name, "auto-gemini") && usual != "" && usual != "gemini":
		return usual, "" // AgentCommander's default, which nobody chose
	case backends[usual].anyVendor:
		return usual, name
	}
	for _, vendor := range []string{"gemini", "qwen", "opencode", "claude"} {
		if strings.HasPrefix(name, vendor) {
			return vendor, name
		}
	}
	return cmp.Or(usual, "gemini"), name
}

// Choices returns the models to choose among, with inherited fields filled in.
// There is always at least one, and the first is the default.
func (c Config) Choices() []Choice {
	if len(c.Models) == 0 {
		return []Choice{c.complete(Choice{Backend: c.backend(), Model: c.Model})}
	}
	choices := make([]Choice, len(c.Models))
	for i, choice := range c.Models {
		choices[i] = c.complete(choice)
	}
	return choices
}

// Arms returns the choices for a bandit to pick from. A picked name serves as Request.Model.
func (c Config) Arms() []bandit.Arm {
	var arms []bandit.Arm
	for _, choice := range c.Choices() {
		arms = append(arms, bandit.Arm{Name: choice.Label(), Weight: choice.Weight})
	}
	return arms
}

// Resolve returns the choice that a request's back end and model stand for.
// Either may be empty, and model may be a Label.
func (c Config) Resolve(backend, model string) Choice {
	choices := c.Choices()
	backend = normalName(backend)
	if backend == "" {
		for _, choice := range choices {
			if model == choice.Label() || model != "" && model == choice.Model {
				return choice
			}
		}
		backend, model = ParseModel(model, choices[0].Backend)
	} else if named, bare := ParseModel(model, backend); named == backend {
		model = bare
	}
	for _, choice := range choices {
		if choice.Backend == backend && (model == "" || model == choice.Model) {
			return choice
		}
	}
	return c.complete(Choice{Backend: backend, Model: model})
}

// backend is the section's own back end, which a command or an address implies.
func (c Config) backend() string {
	return impliedBackend(c.Backend, c.Command, c.BaseURL)
}

func impliedBackend(named, command, baseURL string) string {
	switch {
	case named != "":
		return normalName(named)
	case command != "":
		return commandBackend
	case baseURL != "":
		return openAIBackend
	}
	return ""
}

func normalName(backend string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(backend)), "-cli")
}

func (c Config) complete(choice Choice) Choice {
	if choice.Backend = impliedBackend(choice.Backend, choice.Command, choice.BaseURL); choice.Backend == "" {
		choice.Backend, choice.Model = ParseModel(choice.Model, c.backend())
	}
	choice.Model = strings.TrimSpace(choice.Model)
	// A key and an address belong to one provider, and must not reach another.
	if choice.Backend == cmp.Or(c.backend(), choice.Backend) && (choice.BaseURL == "" || choice.BaseURL == c.BaseURL) {
		choice.BaseURL = c.BaseURL
		choice.KeyVariable = cmp.Or(choice.KeyVariable, c.KeyVariable)
	}
	choice.BaseURL = strings.TrimSpace(choice.BaseURL)
	choice.Command = cmp.Or(choice.Command, c.Command)
	choice.Weight = cmp.Or(choice.Weight, 1)
	for _, name := range []string{choice.Label(), choice.Model} {
		if price, found := c.Prices[name]; found && choice.Price == nil {
			choice.Price = &price
		}
	}
	choice.Price = cmp.Or(choice.Price, c.Price)
	return choice
}
