package inspector

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"cultivar/core"
	"cultivar/core/template"
	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/core/workflow/layout"
	"cultivar/sandbox/excerpt"
	"cultivar/ui/style"
)

const maxValueShown = 4000

// Trial is the outcome of trying one node alone.
type Trial struct {
	Path    workflow.Path
	Done    bool
	Took    time.Duration
	Changed map[string]any
	Log     string
	Err     error
	Stop    func()
}

// output is the tab that tells what a node did.
type output struct {
	*Inspector
	page    fyne.CanvasObject
	heading *style.Text
	stop    *style.Button
	view    *style.CodeView
	text    string
	trial   Trial
}

func newOutput(in *Inspector) *output {
	o := &output{Inspector: in, heading: style.NewText("").Bold().Elided(), view: style.NewCodeView()}
	o.stop = style.NewButton("Stop", style.IconStop, func() { o.trial.Stop() })
	o.page = style.Frame(style.Sized(0, 44, style.Pad(style.Margin, 0, style.Row(style.Gap, style.Grow(o.heading), o.stop))), nil, nil, nil, o.view)
	return o
}

// ShowTrial shows a trial that has begun or ended.
func (in *Inspector) ShowTrial(trial Trial) {
	in.output.trial = trial
	in.ShowTab(OutputTab)
	in.refreshLive()
}

// Output returns the text of the Output tab.
func (in *Inspector) Output() string { return in.output.text }

func (o *output) refresh() {
	var text report
	heading := "Time in each node"
	if node := o.node(); node != nil {
		heading = o.title(node)
		o.describeTrial(&text)
		o.describeRuns(&text, node)
	} else {
		o.describeLevel(&text)
	}
	if text.Len() == 0 {
		text.WriteString("Nothing has run here yet. Run the workflow, or try one node alone.")
	}
	o.heading.SetText(heading)
	style.SetVisible(o.stop, o.trial.Path != "" && !o.trial.Done)
	if text.String() != o.text {
		o.text = text.String()
		o.view.Update(style.Prose(o.text))
	}
}

type report struct{ strings.Builder }

func (r *report) section(title, body string) {
	if body = strings.TrimSpace(body); body != "" {
		fmt.Fprintf(r, "%s\n%s\n\n", strings.ToUpper(title), body)
	}
}

func (r *report) values(title string, names []string, values map[string]any) {
	var lines strings.Builder
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if value, set := values[name]; set {
			fmt.Fprintf(&lines, "%s = %s\n", name, excerpt.Ends(template.Text(value), maxValueShown))
		}
	}
	r.section(title, lines.String())
}

func (o *output) describeTrial(text *report) {
	switch trial := o.trial; {
	case trial.Path != o.path():
	case !trial.Done:
		text.section("Trial", "Running, in a scratch copy…")
	default:
		outcome := "It took " + Brief(trial.Took) + "."
		if trial.Err != nil {
			outcome = "It failed: " + trial.Err.Error()
		}
		text.section("Trial", outcome)
		text.values("It set", slices.Collect(maps.Keys(trial.Changed)), trial.Changed)
		text.section("Its log", trial.Log)
	}
}

func (o *output) describeRuns(text *report, node *workflow.Node) {
	activity, seen := o.status.Nodes[o.path()]
	if !seen {
		return
	}
	if activity.Count > 0 {
		text.section("Runs", fmt.Sprintf("%d, taking %s in all\nlast %s, mean %s", activity.Count,
			Brief(activity.Total), Brief(activity.Last), Brief(activity.Total/time.Duration(activity.Count))))
	}
	text.section("Last error", activity.Error)
	text.section("Last output", activity.Output)
	spec := layout.SpecOf(o.catalog, node)
	text.values("It reads, as they are now", spec.Reads(node), o.status.Context)
	text.values("It sets, as they are now", spec.Variables(node), o.status.Context)
}

func (o *output) describeLevel(text *report) {
	for _, node := range edit.Level(o.subject.Graph, o.subject.Level).Nodes {
		if activity := o.status.Nodes[o.subject.Level.Child(node.ID)]; activity.Count > 0 {
			fmt.Fprintf(text, "%-17.17s %6d× %8s\n", o.title(node), activity.Count, Brief(activity.Total))
		}
	}
}

// Tally says in a few letters how often a node has run, and how long it last took.
func Tally(activity core.NodeActivity) string {
	var parts []string
	if activity.Active > 1 {
		parts = append(parts, fmt.Sprintf("%d running", activity.Active))
	} else if activity.Active == 1 && activity.Count == 0 {
		parts = append(parts, "running")
	}
	if activity.Count > 0 {
		parts = append(parts, fmt.Sprintf("%d×", activity.Count))
	}
	if activity.Last >= time.Millisecond {
		parts = append(parts, Brief(activity.Last))
	}
	return strings.Join(parts, " · ")
}

// Brief writes a time to two or three figures.
func Brief(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return fmt.Sprintf("%d µs", d.Microseconds())
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < 100*time.Second:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < 100*time.Minute:
		return fmt.Sprintf("%.1f min", d.Minutes())
	}
	return fmt.Sprintf("%.1f h", d.Hours())
}
