package agents

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/goccy/go-json"
)

// Config is the "agent" section of config.json.
type Config struct {
	Backend string `json:"backend,omitempty"`
	Model   string `json:"model,omitempty"`
	BaseURL string `json:"base_url,omitempty"`
	Command string `json:"command,omitempty"`
	// KeyVariable names the environment variable, or keyring entry, that holds the key.
	KeyVariable     string   `json:"key_variable,omitempty"`
	MaxOutputTokens int      `json:"max_output_tokens,omitempty"`
	Temperature     *float64 `json:"temperature,omitempty"`
	// Price applies to every model that has none of its own.
	Price *Price `json:"price,omitempty"`
	// Prices holds prices by model name.
	Prices map[string]Price `json:"prices,omitempty"`
	// Models lists several to choose among. They inherit the fields above.
	Models []Choice `json:"models,omitempty"`
}

// Choice is one model and the way to reach it.
type Choice struct {
	// Name tells apart two entries that have the same back end and model.
	Name        string `json:"name,omitempty"`
	Backend     string `json:"backend,omitempty"`
	Model       string `json:"model,omitempty"`
	BaseURL     string `json:"base_url,omitempty"`
	Command     string `json:"command,omitempty"`
	KeyVariable string `json:"key_variable,omitempty"`
	// Weight is the model's share of calls before anything is known of it. The default is 1.
	Weight float64 `json:"weight,omitempty"`
	Price  *Price  `json:"price,omitempty"`
}

// UnmarshalJSON also takes a bare model name.
func (c *Choice) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &c.Model) == nil {
		return nil
	}
	type fields Choice
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode((*fields)(c)); err != nil {
		return fmt.Errorf("must be a model's name, or an object with name, backend, model, base_url, command, key_variable, weight and price (%w)", err)
	}
	return nil
}

// Label names the choice for people, the record and Request.Model.
func (c Choice) Label() string {
	if c.Name == "" && c.Model != "" {
		return c.Backend + ":" + c.Model
	}
	return cmp.Or(c.Name, c.Backend)
}

// Priced reports whether the cost of a call will be known.
func (c Choice) Priced() bool {
	if c.Price != nil {
		return c.Price.Output > 0 || c.Price.Input == 0 // half a price would leave most of the cost out
	}
	return backends[c.Backend].reportsCost && c.BaseURL == ""
}

// Price is in US dollars for a million tokens.
type Price struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
	// Cached is for input read from the provider's cache. The default is Input.
	Cached *float64 `json:"cached,omitempty"`
}

// Of returns the cost of usage in US dollars.
func (p Price) Of(usage Usage) float64 {
	cached := *cmp.Or(p.Cached, &p.Input)
	return (float64(usage.Input-usage.Cached)*p.Input + float64(usage.Cached)*cached + float64(usage.Output)*p.Output) / 1e6
}

// ConfigError is a fault in one field of a Config.
type ConfigError struct {
	Field   string // relative to the section, such as "models[1].base_url"
	Message string
}

func (e *ConfigError) Error() string { return e.Field + ": " + e.Message }

// Validate returns the first fault as a *ConfigError. An empty Config is valid.
func (c Config) Validate() error {
	switch {
	case c.MaxOutputTokens < 0:
		return &ConfigError{"max_output_tokens", "must not be negative"}
	case c.Temperature != nil && (*c.Temperature < 0 || *c.Temperature > 2):
		return &ConfigError{"temperature", "must be between 0 and 2"}
	}
	for model, price := range c.Prices {
		if price.absurd() {
			return &ConfigError{"prices." + model, priceRule}
		}
	}
	labels := map[string]bool{}
	for i, choice := range c.Choices() {
		if fault := choice.validate(); fault != nil {
			if len(c.Models) > 0 {
				fault.Field = fmt.Sprintf("models[%d].%s", i, fault.Field)
			}
			return fault
		}
		if labels[choice.Label()] {
			return &ConfigError{fmt.Sprintf("models[%d]", i), fmt.Sprintf(`%s is listed twice; remove one, or give each a "name"`, choice.Label())}
		}
		labels[choice.Label()] = true
	}
	return nil
}

var variableName = regexp.MustCompile(`^([A-Z_][A-Z0-9_]*|[a-z_]+)?$`)

func (c Choice) validate() *ConfigError {
	_, known := backends[c.Backend]
	switch {
	case !known:
		return &ConfigError{"backend", fmt.Sprintf("must be one of %s, not %q", strings.Join(backendNames(), ", "), c.Backend)}
	case c.Backend == commandBackend && strings.TrimSpace(c.Command) == "":
		return &ConfigError{"command", "is missing; give the command that reads a prompt and prints a reply"}
	case !variableName.MatchString(c.KeyVariable):
		// The value is not quoted, since it is most likely the key itself.
		return &ConfigError{"key_variable", "must be the name of an environment variable, such as OPENAI_API_KEY, and never the key itself"}
	case strings.HasPrefix(c.Model, "-"):
		return &ConfigError{"model", fmt.Sprintf("must be a model's name, not %q", c.Model)}
	case c.Weight < 0:
		return &ConfigError{"weight", "must not be negative"}
	case c.Price != nil && c.Price.absurd():
		return &ConfigError{"price", priceRule}
	}
	if err := checkBaseURL(c.BaseURL); err != nil {
		return &ConfigError{"base_url", err.Error()}
	}
	return nil
}

func checkBaseURL(text string) error {
	address, err := url.Parse(text)
	switch {
	case text == "":
		return nil
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return errors.New("must be an address such as http://localhost:11434/v1")
	case address.User != nil:
		return errors.New(`must not hold a password; put the key in an environment variable and name that in "key_variable"`)
	}
	return nil
}

const priceRule = `must be in US dollars for a million tokens, as in {"input": 3, "output": 15}; 0 is free, and the least above it is 0.001`

// absurd also catches the price of one token, under which a budget would never be reached.
func (p Price) absurd() bool {
	wrong := func(usd float64) bool { return usd != 0 && usd < 0.001 }
	return wrong(p.Input) || wrong(p.Output) || p.Cached != nil && *p.Cached < 0
}
