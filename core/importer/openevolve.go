package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"cultivar/agents"
)

var openEvolve = format{
	name: "OpenEvolve",
	find: func(folder string) (string, string) {
		return firstMatching(folder, "initial_program.py", "initial_program.*", "init_program.*", "initial_*"), firstMatching(folder, "evaluator.py", "*evaluator.py", "evaluator*.py")
	},
	sections: []string{"llm", "prompt", "database", "evaluator", "max_iterations"},
	convert:  convertOpenEvolve,
}

func convertOpenEvolve(t *task) error {
	s := t.settings
	t.statement = s.text("prompt.system_message")
	t.evaluations, t.workers, t.seed = s.count("max_iterations"), s.count("evaluator.parallel_evaluations"), s.count("random_seed")
	t.islands, t.migrateEvery = s.count("database.num_islands"), s.count("database.migration_interval")
	t.timeout = cmp.Or(s.number("evaluator.timeout"), 300)
	s.take("language") // the program's own name tells both
	s.take("file_suffix")

	t.adapter = "run_openevolve.py"
	source := t.read(t.evaluator)
	for _, dimension := range s.list("database.feature_dimensions") {
		name := fmt.Sprint(dimension)
		if name == "diversity" && !strings.Contains(source, name) {
			t.skip("the feature dimension diversity, which OpenEvolve computes between programs")
			continue
		}
		t.niches, t.arguments = append(t.niches, name), append(t.arguments, "--feature="+name)
	}
	if _, isNumber := s.values["database.feature_bins"].(int); isNumber && len(t.niches) > 0 {
		t.bins = s.count("database.feature_bins")
	}
	if s.flag("evaluator.enable_artifacts") {
		t.carry("artifacts, as feedback to the agent")
	} else {
		t.arguments = append(t.arguments, "--no-artifacts")
	}
	carryCascade(t, source)
	carryOpenEvolveModels(t)
	return nil
}

func carryCascade(t *task, source string) {
	s := t.settings
	thresholds := s.list("evaluator.cascade_thresholds")
	// The stages may be imported, so only an evaluator with no stage and no such import surely has none.
	if !s.flag("evaluator.cascade_evaluation") || !strings.Contains(source, "evaluate_stage1") && !strings.Contains(source, "import *") {
		return
	}
	if thresholds == nil {
		thresholds = []any{0.5, 0.75}
	}
	t.carry("cascade stages, with thresholds %v and %v seconds for each", thresholds, t.timeout)
	t.arguments = append(t.arguments, "--stage-timeout", decimal(t.timeout), "--cascade")
	for _, threshold := range thresholds {
		t.arguments = append(t.arguments, decimal(s.toNumber("evaluator.cascade_thresholds", threshold)))
	}
	const stages, startUp = 3, 30
	t.timeout = stages*t.timeout + startUp
}

func carryOpenEvolveModels(t *task) {
	s := t.settings
	models := s.list("llm.models")
	for _, rank := range []string{"llm.primary_model", "llm.secondary_model"} {
		if name, weight := s.text(rank), s.take(rank+"_weight"); name != "" {
			models = append(models, map[string]any{"name": name, "weight": weight})
		}
	}
	base, key := s.text("llm.api_base"), t.keyVariable(s.text("llm.api_key"))
	for _, model := range models {
		fields, ok := model.(map[string]any)
		if !ok {
			fields = map[string]any{"name": model}
		}
		m := &settings{values: fields}
		if weight := fields["weight"]; weight != nil && s.toNumber("llm.models", weight) == 0 {
			continue
		}
		t.addModel(agents.Choice{
			Model: m.text("name"), Weight: m.number("weight"),
			BaseURL: cmp.Or(m.text("api_base"), base), KeyVariable: cmp.Or(t.keyVariable(m.text("api_key")), key),
		})
		s.add("llm.models.", fields)
	}
	if len(t.agent.Models) == 0 && base != "" {
		t.skip("the endpoint %s, since the task names no model", base)
	}
	t.agent.MaxOutputTokens = s.count("llm.max_tokens")
	if s.has("llm.temperature") {
		t.agent.Temperature = new(s.number("llm.temperature"))
	}
}

var variableReference = regexp.MustCompile(`^\$\{?(\w+)\}?$`)

// keyVariable returns the variable that an api_key setting refers to. A key itself is never copied.
func (t *task) keyVariable(setting string) string {
	if match := variableReference.FindStringSubmatch(setting); match != nil {
		return match[1]
	}
	if setting != "" {
		t.skip("the API key written in the settings; put it in OPENAI_API_KEY")
	}
	return ""
}
