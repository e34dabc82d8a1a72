package importer

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"cultivar/agents"
	"cultivar/sandbox"
)

var shinkaEvolve = format{
	name: "ShinkaEvolve",
	find: func(folder string) (string, string) {
		return firstMatching(folder, "initial.py", "initial.*"), firstMatching(folder, "evaluate.py")
	},
	sections: []string{"evo_config", "db_config", "job_config", "max_evaluation_jobs"},
	convert:  convertShinka,
}

//go:embed launcher.py
var launcherReader string

// computed is what launcher.py gives for a value that is not written out.
const computed = "(computed)"

func convertShinka(t *task) error {
	if launcher := firstMatching(t.folder, "run_evo.py", "run_evo*.py"); launcher != "" {
		if err := readLauncher(t, launcher); err != nil {
			t.skip("the settings in %s, which could not be read: %v", launcher, err)
		}
	}
	s := t.settings
	t.program = cmp.Or(firstMatching(t.folder, filepath.Base(s.text("evo_config.init_program_path"))), t.program)
	t.evaluator = cmp.Or(firstMatching(t.folder, filepath.Base(s.text("job_config.eval_program_path"))), t.evaluator)
	t.statement = s.text("evo_config.task_sys_msg")
	t.evaluations, t.usd = s.count("evo_config.num_generations"), s.number("evo_config.max_api_costs")
	t.workers = cmp.Or(s.count("max_evaluation_jobs"), s.count("evo_config.max_parallel_jobs"))
	t.islands, t.migrateEvery = s.count("db_config.num_islands"), s.count("db_config.migration_interval")
	t.timeout = seconds(s, "job_config.time")
	s.take("evo_config.language") // the program's own name tells

	t.adapter = "run_shinka.py"
	const extra = "job_config.extra_cmd_args"
	for _, name := range s.under(extra) {
		if value := s.text(name); value != "" && name != extra {
			t.arguments = append(t.arguments, "--"+name[len(extra)+1:], cmp.Or(map[string]string{"true": "True", "false": "False"}[value], value))
		}
	}
	t.carry("public metrics and text feedback, for the agent")
	t.skip("private metrics and other files in the results folder: agents must not see them, so they are not kept")
	for _, model := range s.list("evo_config.llm_models") {
		carryShinkaModel(t, fmt.Sprint(model))
	}
	t.agent.MaxOutputTokens = s.count("evo_config.llm_kwargs.max_tokens")
	return nil
}

// readLauncher adds the settings of run_evo.py, which win as they do when it runs.
func readLauncher(t *task, name string) error {
	var output, complaint strings.Builder
	exit, err := sandbox.Run(context.Background(), sandbox.Command{
		Args: []string{"python3", "-I", "-c", launcherReader, filepath.Join(t.folder, name)}, Dir: "/",
		Stdout: &output, Stderr: &complaint, Timeout: time.Minute, Policy: sandbox.Policy{Off: true},
	})
	if err != nil {
		return err
	} else if !exit.OK() {
		return fmt.Errorf("python3 %v: %s", exit, sandbox.LastLine(complaint.String()))
	}
	var document map[string]any
	decoder := json.NewDecoder(strings.NewReader(output.String()))
	decoder.UseNumber()
	if err := decoder.Decode(&document); err != nil {
		return err
	}
	t.settings.add("", document)
	t.settings.file = cmp.Or(t.settings.file, filepath.Join(t.folder, name))
	t.carry("settings from %s", name)
	return nil
}

// seconds reads a time such as 00:10:00.
func seconds(s *settings, name string) (total float64) {
	for part := range strings.SplitSeq(cmp.Or(s.text(name), "0"), ":") {
		total = 60*total + s.toNumber(name, part)
	}
	return total
}

// providers are the services with an OpenAI-style endpoint, by how ShinkaEvolve names their models.
var providers = []struct {
	names     *regexp.Regexp
	base, key string
}{
	{regexp.MustCompile(`^(gpt-.*|o\d.*)$`), "", ""},
	{regexp.MustCompile(`^(gemini-.*)$`), "https://generativelanguage.googleapis.com/v1beta/openai/", "GEMINI_API_KEY"},
	{regexp.MustCompile(`^(claude-.*)$`), "https://api.anthropic.com/v1/", "ANTHROPIC_API_KEY"},
	{regexp.MustCompile(`^(deepseek-.*)$`), "https://api.deepseek.com", "DEEPSEEK_API_KEY"},
	{regexp.MustCompile(`^openrouter/(.+)$`), "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"},
}

var localModel = regexp.MustCompile(`^local/([^@]+)@(https?://[^?]+)(?:\?api_key_env=(\w+))?$`)

func carryShinkaModel(t *task, name string) {
	if match := localModel.FindStringSubmatch(name); match != nil {
		t.addModel(agents.Choice{Model: match[1], BaseURL: match[2], KeyVariable: match[3]})
		return
	}
	for _, provider := range providers {
		if match := provider.names.FindStringSubmatch(name); match != nil {
			t.addModel(agents.Choice{Model: match[1], BaseURL: provider.base, KeyVariable: provider.key})
			return
		}
	}
	t.skip("the model %s, whose endpoint is not known; add it to agent.models", name)
}
