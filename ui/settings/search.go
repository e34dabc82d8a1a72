package settings

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"cultivar/core/candidates"
	"cultivar/core/candidates/params"
	"cultivar/ui/style"
)

var kindLabels = map[string]string{
	"files": "Files that an agent edits", "params": "A set of parameters", "expression": "A formula for a table of data", "molecule": "A molecule",
}

func (f form) kind() string { return cmp.Or(strings.ToLower(f.text("candidate.kind")), "files") }

func (p *Page) candidate(f form) fyne.CanvasObject {
	var kinds []option
	for _, name := range candidates.Names() {
		kinds = append(kinds, option{name, cmp.Or(kindLabels[name], name)})
	}
	kind := style.Field("Kind", picker(f.kind(), kinds, func(kind string) {
		p.setAside("candidate", f.kind(), kind)
		f.set("candidate.kind", kind)
		f.rebuild()
	}), "")
	switch f.kind() {
	case "files":
		return fields(kind, filesCandidate(f))
	case "params":
		return fields(kind, style.Field("Parameters", f.grid(spaceGrid("candidate.space")),
			"Give a range, or choices with commas between. A step of 1 gives whole numbers. If every parameter has a default, they are the baseline."))
	case "expression":
		return fields(kind, expressionCandidate(f))
	case "molecule":
		return fields(kind, moleculeCandidate(f))
	}
	return fields(kind, f.grid(valueGrid("candidate", "Add a field")))
}

// setAside swaps a field for what it held when a choice was last made, so that looking at another choice loses nothing.
func (p *Page) setAside(path, from, to string) {
	p.aside[path+"/"+from] = p.draft.get(path)
	if earlier := p.aside[path+"/"+to]; earlier != nil {
		p.draft.set(path, earlier)
	} else {
		p.draft.set(path, nil)
	}
}

func filesCandidate(f form) fyne.CanvasObject {
	return fields(
		style.Field("Seed folder", f.path("candidate.seed", "Branch_example/exp_example", style.PickFolder), "The first experiment is a copy of it. It is never written."),
		beside(
			style.Field("Files to edit", f.list("candidate.edit", "strategy.py"), "Names or globs. A change to any other file is undone."),
			style.Field("Shared", f.list("candidate.shared", "data"), "Linked read-only into each experiment, not copied.")),
		explained(f.check("candidate.allow_new_files", "Allow new files", false), "Any file that an agent adds becomes part of the candidate."),
		style.Field("Kept", f.list("candidate.keep", "None"), "Files of the seed that the evaluator both reads and writes. They are reset before it runs, where other outputs are removed."),
	)
}

func expressionCandidate(f form) fyne.CanvasObject {
	return fields(
		style.Field("Data", f.path("candidate.data", "A CSV file", style.PickAnyFile), ""),
		style.Field("Target column", f.line("candidate.target", ""), "What the formula should predict."),
		beside(
			style.Field("Input columns", f.list("candidate.inputs", "Every other numeric column"), "One on each line."),
			style.Field("Functions", f.list("candidate.functions", "All"), "Such as exp, log and sin. Arithmetic and powers are always there.")),
		beside(
			style.Field("Share of rows held out", f.number("candidate.holdout", "Automatic"), "From 0 to 0.9."),
			style.Field("Largest complexity", f.number("candidate.max_complexity", "Default"), "")),
		beside(
			style.Field("Rows for fitting constants", f.number("candidate.fit_rows", "Default"), ""),
			style.Field("Decimal mark", f.pick("candidate.decimal", option{"", "As the numbers show"}, option{".", "Point"}, option{",", "Comma"}), "")),
	)
}

var evaluatorKinds = []option{
	{"command", "A command, run for each candidate"}, {"worker", "A long-lived worker process"}, {"builtin", "A built-in benchmark function"},
}

func (p *Page) evaluatorKind() string {
	for _, kind := range evaluatorKinds {
		if p.draft.get("evaluator."+kind.value) != nil {
			return kind.value
		}
	}
	return cmp.Or(p.chosenEvaluator, "command")
}

func (p *Page) evaluator(f form) fyne.CanvasObject {
	if f.kind() == "expression" && f.get("evaluator") == nil {
		return style.Callout(style.Running, "Formulas are scored against their data by a built-in evaluator. There is nothing to set.")
	}
	current := p.evaluatorKind()
	page := fields(style.Field("Scored by", picker(current, evaluatorKinds, func(kind string) {
		for _, key := range []string{"command", "score", "worker", "builtin"} {
			p.setAside("evaluator."+key, current, kind)
		}
		p.chosenEvaluator = kind
		f.rebuild()
	}), ""))
	if f.kind() == "molecule" {
		page.Add(style.Help("Left empty, molecules are scored by the predictor that is chosen under Candidate."))
	}
	switch current {
	case "command":
		page.Add(style.Field("Command", f.command("evaluator.command", cmp.Or(f.text("global_vars.eval_cmd"), "python3 evaluate.py")),
			`Runs in the experiment's folder. Unless it is sealed, it prints "Best metric: NUMBER" or a last line of JSON.`))
		page.Add(style.Field("Score command", f.command("evaluator.score", "None: not sealed"),
			"Seals the evaluation: it runs afterwards, runs no candidate code, and only its output counts. Use it whenever agents write the code."))
	case "worker":
		page.Add(style.Field("Worker", f.command("evaluator.worker", "python3 worker.py"), "Reads a line of JSON for each candidate, and answers with one."))
	case "builtin":
		page.Add(style.Field("Function", f.suggest("evaluator.builtin", "", params.Builtins()), ""))
	}
	page.Add(beside(
		style.Field("Better is", f.pick("evaluator.direction", option{"", "The default: lower"}, option{"min", "Lower"}, option{"max", "Higher"}), ""),
		style.Field("Timeout, in seconds", f.number("evaluator.timeout", "12000"), "")))
	page.Add(explained(f.check("evaluator.deterministic", "The same candidate always gets the same score", false),
		"Otherwise the baseline is scored twice, and a new best must beat the noise."))
	return fields(page, furtherEvaluations(f))
}

func furtherEvaluations(f form) fyne.CanvasObject {
	stages := grid{path: "evaluator.stages", add: "Add a stage", blank: "{}", columns: []column{
		cell("Command", 3, form.command, "command", ""),
		cell("Score command", 2, form.command, "score", ""),
		cell("Threshold", 1, form.number, "threshold", ""),
		cell("Timeout", 1, form.number, "timeout", ""),
	}}
	return fields(
		group("Cheap stages", "Run in order before the evaluator. One that fails, or misses its threshold, rejects the candidate.", f.grid(stages)),
		group("Holdout", "Scores the final best once, out of the agents' sight.",
			beside(style.Field("Command", f.command("evaluator.holdout.command", "None"), ""), style.Field("Score command", f.command("evaluator.holdout.score", "None"), "")),
			beside(
				style.Field("Hidden paths that its command reads", f.list("evaluator.holdout.reads", "One on each line"), ""),
				style.Field("Timeout, in seconds", f.number("evaluator.holdout.timeout", "The evaluator's"), ""))),
	)
}
