package agents

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/goccy/go-json"

	"cultivar/agents/secret"
)

// Settings are the user's own, shared by all projects. They never hold a key.
type Settings struct {
	// Default serves projects that name no agent. Its Prices serve every project.
	Default Config `json:"default"`
	// Keyring lists the variables whose keys are in the OS keyring, so that nobody
	// is asked to unlock it in vain.
	Keyring []string `json:"keyring,omitempty"`
}

// userPath returns a path in the app's folder of settings, which the sandbox hides.
func userPath(names ...string) string {
	folder, err := os.UserConfigDir()
	if err != nil {
		folder = filepath.Join(os.TempDir(), fmt.Sprint("config-", os.Getuid()))
	}
	return filepath.Join(append([]string{folder, "cultivar"}, names...)...)
}

// StateDir returns where programs keep their state for the project at root. It is
// outside the project, so that sharing a project never shares a login.
func StateDir(root string) string {
	return userPath("agents", shortDigest(root))
}

func shortDigest(text string) string {
	digest := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", digest[:6])
}

// SettingsFile is where Settings are kept.
func SettingsFile() string { return userPath("agents.json") }

// LoadSettings reads the user's settings, which are empty if there is no file.
func LoadSettings() (Settings, error) {
	var settings Settings
	data, err := os.ReadFile(SettingsFile())
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	}
	if data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff"))); err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &settings)
	}
	if err == nil {
		err = settings.Default.Validate()
	}
	if err != nil {
		return Settings{}, fmt.Errorf("%s: %w; correct the file or delete it", SettingsFile(), err)
	}
	return settings, nil
}

// SaveDefault validates and stores the user's default agent and prices.
func SaveDefault(config Config) error {
	if err := config.Validate(); err != nil {
		return err
	}
	return updateSettings(func(settings *Settings) { settings.Default = config })
}

// SaveKey stores a key in the OS keyring under a variable's name. An empty key removes it.
func SaveKey(variable, key string) error {
	if variable == "" || !variableName.MatchString(variable) {
		return errors.New("a key needs the name of a variable, such as OPENAI_API_KEY")
	}
	if err := secret.Store(variable, key); err != nil {
		return fmt.Errorf("cannot use the keyring (%w); set %s in the environment instead", err, variable)
	}
	return updateSettings(func(settings *Settings) {
		settings.Keyring = slices.DeleteFunc(settings.Keyring, func(name string) bool { return name == variable })
		if key != "" {
			settings.Keyring = append(settings.Keyring, variable)
		}
	})
}

// KeySource says where a variable's key is: "environment", "keyring", or empty.
func (s Settings) KeySource(variable string) string {
	switch {
	case os.Getenv(variable) != "":
		return "environment"
	case slices.Contains(s.Keyring, variable):
		return "keyring"
	}
	return ""
}

func updateSettings(change func(*Settings)) error {
	settings, err := LoadSettings()
	if err != nil {
		return err
	}
	change(&settings)
	data, err := json.MarshalIndent(settings, "", "  ")
	if err != nil {
		return err
	}
	return writePrivate(SettingsFile(), append(data, '\n'))
}

// Complete fills what a project's config leaves open from the user's settings.
func (s Settings) Complete(config Config) Config {
	usual := s.Default
	if config.backend() == "" || config.backend() == usual.backend() && config.BaseURL == "" && config.Command == "" {
		if config.Model == "" && len(config.Models) == 0 {
			config.Model, config.Models = usual.Model, usual.Models
			config.Price = cmp.Or(config.Price, usual.Price)
		}
		config = config.reachedAs(usual)
	}
	prices := map[string]Price{}
	if config.Price == nil {
		maps.Copy(prices, usual.Prices)
	}
	maps.Copy(prices, config.Prices)
	config.Prices = prices
	return config
}

// reachedAs takes the usual back end, unless the config's model belongs to another.
func (c Config) reachedAs(usual Config) Config {
	if c.backend() == "" {
		backend, model := ParseModel(c.Model, usual.backend())
		if backend != usual.backend() {
			return c
		}
		c.Model = cmp.Or(model, usual.Model)
	}
	c.Backend, c.BaseURL, c.Command = usual.backend(), usual.BaseURL, usual.Command
	c.KeyVariable = cmp.Or(c.KeyVariable, usual.KeyVariable)
	c.MaxOutputTokens = cmp.Or(c.MaxOutputTokens, usual.MaxOutputTokens)
	c.Temperature = cmp.Or(c.Temperature, usual.Temperature)
	return c
}
