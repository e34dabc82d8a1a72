package wizard

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"cultivar/core/candidates/expression"
	"cultivar/core/scaffold"
	"cultivar/core/table"
	"cultivar/sandbox/excerpt"
	"cultivar/sandbox/paths"
	"cultivar/ui/settings"
	"cultivar/ui/style"
	"cultivar/ui/textarea"
)

// goal is one kind of project.
type goal struct {
	title, about string
	glyph        style.Glyph
	needsAgent   bool
	evaluations  int
	// python says what is used if no interpreter is named. It is empty if none is needed.
	python string
	suits  func(source string) bool
	// form returns the goal's inputs, what they amount to, and the one that takes the source.
	form func(w *Wizard, sourceChanged func(string)) (fyne.CanvasObject, func() scaffold.Recipe, *style.PathEntry)
}

var goals = []goal{
	{
		title: "Find a formula in a table", about: "Search for a simple formula that gives one column of a CSV file from the others.",
		glyph: style.IconFormula, evaluations: expression.DefaultEvaluations, suits: isTable, form: formulaForm,
	},
	{
		title: "Tune a script's parameters", about: "Run your script again and again to find the settings that score best.",
		glyph: style.IconSettings, evaluations: 100, python: "The python3 on your PATH", form: tuneForm,
		suits: func(source string) bool { return source != "" && !paths.IsDir(source) && !isData(source) },
	},
	{
		title: "Improve a model for a data set", about: "An agent improves a predictor, which is scored on rows whose labels it can never read.",
		glyph: style.IconChart, needsAgent: true, evaluations: 20, python: "A new environment with scikit-learn, downloaded if need be", suits: isData, form: datasetForm,
	},
	{
		title: "Improve my own code", about: "An agent edits the files that you allow, and keeps the changes that score better.",
		glyph: style.IconCode, needsAgent: true, evaluations: 20, python: "The python3 on your PATH", suits: paths.IsDir, form: codeForm,
	},
	moleculeGoal,
}

func isTable(source string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".txt", ".dat"}, strings.ToLower(filepath.Ext(source)))
}

func isData(source string) bool { return isTable(source) || scaffold.IsArray(source) }

func beside(left, right fyne.CanvasObject) *fyne.Container {
	return style.Shares(16, []float32{1, 1}, left, right)
}

func choice(options ...string) *widget.Select {
	return &widget.Select{Options: options, Selected: options[0]}
}

func taskArea(w *Wizard, placeholder string) (*textarea.Area, fyne.CanvasObject) {
	area := textarea.New("")
	area.Placeholder, area.OnScrollPast = placeholder, w.scroll.Scrolled
	return area, style.Sized(0, textarea.Height(3), area)
}

// targetPicker offers the columns of the table that is named.
type targetPicker struct {
	widget.Select
	rows   *table.Table
	facts  *style.Paragraph
	loader style.Loader[*table.Table]
}

func newTargetPicker(w *Wizard) (*targetPicker, fyne.CanvasObject) {
	t := &targetPicker{facts: style.Help("Choose the file first."), loader: style.Loader[*table.Table]{Do: w.Do}}
	t.PlaceHolder = " "
	t.ExtendBaseWidget(t)
	return t, style.Field("Column to predict", style.Column(5, style.Outlined(t), t.facts), "")
}

func (t *targetPicker) read(file string, offered func(rows *table.Table, column int) bool) {
	t.Options = nil
	t.ClearSelected()
	t.loader.Load(func(context.Context) (*table.Table, error) {
		rows, _, err := table.Head(file)
		return rows, err
	}, func(rows *table.Table, err error) {
		if err != nil {
			t.facts.Set(err.Error(), style.Muted)
			return
		}
		t.rows = rows
		for i, name := range rows.Names() {
			if offered(rows, i) {
				t.Options = append(t.Options, name)
			}
		}
		t.SetSelectedIndex(len(t.Options) - 1)
		t.facts.Set(excerpt.Start("The file has "+strings.Join(rows.Names(), ", ")+".", 240), style.Muted)
	})
}

func formulaForm(w *Wizard, sourceChanged func(string)) (fyne.CanvasObject, func() scaffold.Recipe, *style.PathEntry) {
	data := style.NewPathEntry(w.Window, "", style.PickAnyFile)
	target, targetField := newTargetPicker(w)
	data.Entry.OnChanged = func(string) {
		sourceChanged(data.Path())
		target.read(data.Path(), (*table.Table).Numeric)
	}
	return style.Column(16, style.Field("CSV file", data, "With the names of the columns in a row of their own."), targetField),
		func() scaffold.Recipe { return scaffold.Formula{Data: data.Path(), Target: target.Selected} }, data
}

func tuneForm(w *Wizard, sourceChanged func(string)) (fyne.CanvasObject, func() scaffold.Recipe, *style.PathEntry) {
	script, command := style.NewPathEntry(w.Window, "", style.PickAnyFile), style.NewEntry("", "")
	script.Entry.PlaceHolder = "Leave it empty for a starter to fill in"
	script.Entry.OnChanged = func(string) {
		sourceChanged(script.Path())
		command.SetPlaceHolder(scaffold.CommandFor(script.Path()))
	}
	withFolder := widget.NewCheck("It needs the other files in its folder", nil)
	input, output := choice("As --name value options", "From params.json"), choice("The last number that it prints", `A line "Best metric: NUMBER"`)
	better := choice("Lower", "Higher")
	space, readSpace := settings.SpaceEditor(`{"x": {"min": -5, "max": 5, "default": 0}}`)
	return style.Column(16,
			style.Column(0, style.Field("Script", script, ""), style.Pad(-6, 0, withFolder)),
			beside(style.Field("Command", command, ""), style.Field("It takes its parameters", style.Outlined(input), "")),
			beside(style.Field("Its score is", style.Outlined(output), ""), style.Field("Better is", style.Outlined(better), "")),
			style.Field("Parameters", space, "Give a range, or choices with commas between. The defaults are the baseline."),
		), func() scaffold.Recipe {
			return scaffold.Tune{
				Script: script.Path(), WithFolder: withFolder.Checked, Command: command.Text, Space: readSpace(),
				AsOptions: input.SelectedIndex() == 0, LastNumber: output.SelectedIndex() == 0, Maximize: better.SelectedIndex() == 1,
			}
		}, script
}

func datasetForm(w *Wizard, sourceChanged func(string)) (fyne.CanvasObject, func() scaffold.Recipe, *style.PathEntry) {
	data, labels := style.NewPathEntry(w.Window, "", style.PickAnyFile), style.NewPathEntry(w.Window, "", style.PickAnyFile)
	target, targetField := newTargetPicker(w)
	leftOut := style.NewEntry("", "None")
	forTable := beside(targetField, style.Field("Columns to leave out", leftOut, "With commas between: ids, and what is not known in advance."))
	forArray := style.Field("Labels", labels, "A .npy file with one row for each row of inputs.")
	forArray.Hide()
	metrics := []scaffold.Metric{scaffold.RMSE, scaffold.MAE, scaffold.Accuracy}
	metric, split := choice("Root mean squared error", "Mean absolute error", "Accuracy, for classes"), choice("Random rows", "The last rows, for a time series")
	forced := false // by a column of text, which only accuracy can score
	target.OnChanged = func(name string) {
		if name != "" && !target.rows.Numeric(slices.Index(target.rows.Names(), name)) {
			metric.SetSelectedIndex(slices.Index(metrics, scaffold.Accuracy))
			forced = true
		} else if forced {
			metric.SetSelectedIndex(0)
			forced = false
		}
	}
	task, taskBox := taskArea(w, "What the data is, and anything that may help")
	data.Entry.OnChanged = func(string) {
		sourceChanged(data.Path())
		style.SetVisible(forArray, scaffold.IsArray(data.Path()))
		if style.SetVisible(forTable, !forArray.Visible()); forTable.Visible() {
			target.read(data.Path(), func(*table.Table, int) bool { return true })
		}
		w.body.Refresh()
	}
	return style.Column(16,
			style.Field("Data", data, "A CSV file, or a .npy file of inputs."), forTable, forArray,
			beside(style.Field("Score", style.Outlined(metric), ""),
				style.Field("Test on", style.Outlined(split), "70% trains, 15% scores, and 15% is held out for the final best.")),
			style.Field("For the agent", taskBox, ""),
		), func() scaffold.Recipe {
			return scaffold.Dataset{
				Data: data.Path(), Target: target.Selected, Labels: labels.Path(), LeftOut: style.Items(leftOut.Text),
				Metric: metrics[metric.SelectedIndex()], Ordered: split.SelectedIndex() == 1, Task: task.Text(),
			}
		}, data
}

func codeForm(w *Wizard, sourceChanged func(string)) (fyne.CanvasObject, func() scaffold.Recipe, *style.PathEntry) {
	folder := style.NewPathEntry(w.Window, "", style.PickFolder)
	folder.Entry.OnChanged = func(string) { sourceChanged(folder.Path()) }
	edit, hidden := style.NewEntry("", "solver.py, src/*.py"), style.NewEntry("", "None")
	command, score := style.NewEntry("", "python3 solver.py"), style.NewEntry("", "Leave it empty to have an agent draft it")
	better := choice("Lower", "Higher")
	task, taskBox := taskArea(w, "What the code does, and how to tell that it got better")
	return style.Column(16,
			style.Field("Folder of code", folder, ""),
			style.Field("What should get better", taskBox, ""),
			beside(style.Field("Files that the agent may edit", edit, ""), style.Field("Files that only the score may read", hidden, "")),
			beside(style.Field("Command that runs it", command, "It saves its results in files. What it prints is never trusted."),
				style.Field("Command that scores it", score, `It reads those files and prints "Best metric: NUMBER". A draft costs one call to your default agent.`)),
			beside(style.Field("Better is", style.Outlined(better), ""), style.Grow()),
		), func() scaffold.Recipe {
			return scaffold.Code{
				Folder: folder.Path(), Edit: style.Items(edit.Text), Hidden: style.Items(hidden.Text), Command: command.Text, Score: strings.TrimSpace(score.Text),
				Maximize: better.SelectedIndex() == 1, Task: task.Text(),
			}
		}, folder
}
