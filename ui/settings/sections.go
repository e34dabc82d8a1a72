package settings

import (
	"bytes"
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/goccy/go-json"

	"cultivar/core"
	"cultivar/sandbox"
	"cultivar/ui/style"
	"cultivar/ui/textarea"
)

// The titles of the sections that the window opens by name.
const (
	AgentTitle  = "Agent"
	AgentsTitle = "Agents and keys"
	BudgetTitle = "Budget"
	PythonTitle = "Python"
	jsonTitle   = "JSON"
)

var projectSections = []section{
	{"General", style.IconSettings, "What the project is for, and how it is searched.",
		[]string{"name", "description", "task", "workflow", "seed", "workers", "wiki", "root_dir"}, (*Page).general},
	{"Candidate", style.IconFlask, "What is being searched for.", []string{"candidate"}, (*Page).candidate},
	{"Evaluator", style.IconTarget, "How a candidate is scored. Agents and operators propose; only the evaluator scores.", []string{"evaluator"}, (*Page).evaluator},
	{AgentTitle, style.IconAgent, "The model or coding program that this project's agent nodes call.", []string{"agent"}, (*Page).agent},
	{BudgetTitle, style.IconBudget, "Hard limits. The run ends at the first that it reaches; raise one and it can go on.", []string{"budget", "n_cycles"}, (*Page).budget},
	{"Sandbox", style.IconShield, "What agents, evaluators and shell nodes may touch.", []string{"sandbox"}, (*Page).sandbox},
	{PythonTitle, style.IconTerminal, "The interpreter for evaluators and Python nodes.", []string{"python"}, (*Page).python},
	{"Variables", style.IconFormula, "Values that prompts and commands use as {name}. Saved changes also reach a run that is going.",
		[]string{"global_vars"}, (*Page).variables},
	{"Branch", style.IconBranch, "Where a Branch/Level/Step run begins.",
		[]string{"mode", "resume_branch_id", "branch_name", "branch_hint", "parent_exp"}, (*Page).branch},
	{"Cluster", style.IconCluster, "Evaluations can run as batch jobs. Workers, under General, is how many are in flight.", []string{"cluster"}, (*Page).cluster},
	{jsonTitle, style.IconCode, "The whole file, with any fields that have no page of their own.", nil, (*Page).source},
}

var computerSections = []section{
	{AgentsTitle, style.IconAgent, "The coding programs on this computer, your default agent, prices and keys.", nil, (*Page).agents},
	{"Window", style.IconImage, "Appearance, and the terminal that folders open in.", nil, (*Page).preferences},
}

var listHeadings = map[string]string{"General": "Project", AgentsTitle: "This computer"}

func (p *Page) general(f form) fyne.CanvasObject {
	var workflow fyne.CanvasObject = f.suggest("workflow", "builtin:auto", core.Templates())
	if bytes.HasPrefix(f.get("workflow"), []byte("{")) {
		workflow = style.Callout(style.Running, "The graph is written into the config. Edit it in the Workflow view.")
	}
	general := fields(
		style.Field("Name", f.line("name", "The folder's name"), ""),
		style.Field("Description", f.line("description", ""), ""),
		style.Field("Task", f.prose("task", "What to achieve, what is known, what to avoid", 6), "Agents read this before every proposal."),
		style.Field("Workflow", workflow, "A template, or a file of the project. builtin:auto picks one to suit the candidate."),
		beside(
			style.Field("Workers", f.number("workers", "Automatic"), "How many evaluations run at once."),
			style.Field("Random seed", f.number("seed", "1"), "The same seed repeats the same search.")),
		style.Field("Wiki", f.path("wiki", "None", style.PickFolder), "A folder of notes and papers that agents are shown passages from."),
	)
	if f.get("root_dir") != nil {
		general.Add(style.Field("Folder of experiments", f.path("root_dir", "Beside the config", style.PickFolder), ""))
	}
	return general
}

func (p *Page) budget(f form) fyne.CanvasObject {
	const none = "No limit"
	return fields(
		beside(
			style.Field("Evaluations", f.number("budget.evaluations", none), "New candidates. The baseline and cache hits are free."),
			style.Field("Minutes", f.number("budget.minutes", none), "Time spent paused or stopped does not count.")),
		beside(
			style.Field("US dollars", f.number("budget.usd", none), "Needs the model's price, unless its program reports the cost."),
			style.Field("Tokens", f.number("budget.tokens", none), "Input and output, of all calls.")),
		beside(style.Field("Cycles", f.number("n_cycles", "The workflow's own"), "Turns of a workflow's outer loop, such as Steps of the ladder."), style.Grow()),
		explained(f.check("budget.unlimited", "Allow a run with no limit", false), "Only Stop ends it. With a paid model there is then no ceiling on the cost."),
	)
}

func (p *Page) sandbox(f form) fyne.CanvasObject {
	return fields(
		explained(f.check("sandbox.enabled", "Confine every process", true), "If this is off, code that agents write runs with all your rights."),
		explained(f.check("sandbox.network", "Allow the network", true), "Turn it off to keep candidates and evaluators from sending or fetching anything."),
		beside(
			style.Field("Also writable", f.list("sandbox.writable", "One path on each line"), "Besides the experiment's own folder."),
			style.Field("Hidden", f.list("sandbox.hidden", "One path on each line"), "Only a sealed score command reads these. Put test labels here.")),
		beside(
			style.Field("Credentials that may be read", f.list("sandbox.readable", "Such as ~/.aws"), "Stores of keys are closed unless they are listed."),
			style.Field("Variables to pass on", f.list("sandbox.keep_env", "Such as WANDB_API_KEY"), "Those that look like keys are withheld otherwise.")),
		beside(style.Field("Memory of each process, in MB", f.number("sandbox.memory_mb", "No limit"), ""), style.Grow()),
		enforced(sandbox.Probe()),
	)
}

func enforced(report sandbox.Report) fyne.CanvasObject {
	if !report.Available {
		return style.Callout(style.Failure, "This computer has no kernel sandbox. Code that agents write does not run unless you turn confinement off.")
	}
	rows := style.Column(style.Margin)
	for _, protection := range report.Protections {
		badge := style.Badge("Enforced", style.Success)
		if !protection.Enforced {
			badge = style.Badge("Not enforced", style.Warning)
		}
		rows.Add(statusRow(protection.Name, protection.Detail, badge))
	}
	return group("On this computer", report.Name+", while confinement is on.", style.InCard(rows))
}

func statusRow(title, detail string, status ...fyne.CanvasObject) fyne.CanvasObject {
	text := style.Column(1, style.NewText(title).Elided())
	if detail != "" {
		text.Add(style.Help(detail))
	}
	return style.Row(style.Margin, append([]fyne.CanvasObject{style.Grow(text)}, status...)...)
}

func (p *Page) python(f form) fyne.CanvasObject {
	create := style.NewButton("Create the environment", style.IconRefresh, func() { p.SaveThen(p.SetUpPython) })
	return fields(
		style.Field("Packages", f.list("python.packages", "One on each line, such as numpy"),
			"The project gets an environment of its own with these, made with uv, venv, micromamba or conda."),
		style.Row(0, create),
		group("Or use one that you have", "", style.Field("Interpreter", f.path("python.interpreter", "For example ~/envs/lab/bin/python", style.PickAnyFile),
			"Nothing is installed into it.")),
	)
}

func (p *Page) variables(f form) fyne.CanvasObject {
	return fields(
		f.grid(valueGrid("global_vars", "Add a variable")),
		style.Help(`Numbers, true, false, lists and objects are read as JSON. Put "quotes" around one to keep it as text.`),
	)
}

func valueGrid(path, add string) grid {
	return grid{path: path, key: "Name", add: add, blank: `""`, columns: []column{{"Value", 4, func(row form) fyne.CanvasObject {
		if strings.Contains(row.text(""), "\n") {
			return row.prose("", "", 5)
		}
		return row.value("", "")
	}}}}
}

func (p *Page) branch(f form) fyne.CanvasObject {
	mode := style.Field("A new run", picker(cmp.Or(f.text("mode"), "new"), []option{{"new", "Opens a new branch"}, {"resume", "Goes on with a branch"}}, func(value string) {
		f.set("mode", value)
		f.rebuild()
	}), "")
	hint := style.Field("Hint", f.prose("branch_hint", "A direction to try", 4), "Agents read it in every prompt of the branch.")
	if f.text("mode") == "resume" {
		return fields(mode, style.Field("Branch number", f.line("resume_branch_id", "The latest"), ""), hint)
	}
	return fields(mode,
		style.Field("Name", f.line("branch_name", "None"), ""),
		style.Field("Start from", f.path("parent_exp", "The seed", style.PickFolder), "An experiment's folder."),
		hint)
}

func (p *Page) source(f form) fyne.CanvasObject {
	text := f.data
	var indented bytes.Buffer
	if p.wellFormed() && p.Dirty() && json.Indent(&indented, text, "", "  ") == nil {
		text = indented.Bytes()
	}
	area := textarea.New(string(text))
	area.Filename, area.Roomy, area.OnScrollPast = "config.json", true, f.scroll
	area.OnChanged = func(typed string) {
		f.data = []byte(typed)
		f.onChanged()
	}
	return style.Sized(0, textarea.Height(24), area)
}
