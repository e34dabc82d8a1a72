package settings

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"cultivar/agents"
	"cultivar/core/terminal"
	"cultivar/ui/prefs"
	"cultivar/ui/style"
)

// machine holds what the sections about this computer have found and not yet saved.
type machine struct {
	page     *Page
	programs *fyne.Container
	defaults *draft
}

func (p *Page) agents(f form) fyne.CanvasObject {
	m := p.machine
	settings, err := agents.LoadSettings()
	if err != nil {
		return style.Callout(style.Failure, err.Error())
	}
	if m.programs == nil {
		m.programs, m.defaults = style.Column(style.Margin), &draft{onChanged: func() {}}
		m.defaults.set("agent", settings.Default)
		m.detect()
	}
	f.draft = m.defaults
	problem := container.NewStack()
	m.defaults.onChanged = func() {
		config, err := f.agentConfig()
		if err == nil {
			err = agents.SaveDefault(config)
		}
		if style.Replace(problem); err != nil {
			p.say(problem, style.Warning, "Not saved yet. "+err.Error())
		}
	}
	return fields(
		style.InCard(m.programs),
		style.Row(0, style.NewButton("Look again", style.IconRefresh, m.detect)),
		group("Default agent", "For projects that name none. It is saved as you change it.", style.Column(0, p.agentForm(f, "The first program found"), problem)),
		group("Keys", "A key comes from the environment or the system's keyring, and is never written to a file. A program's own login needs none.", m.keys(settings)),
		pricesGroup(f, "A cost with no price is shown as unknown."),
	)
}

func (m *machine) detect() {
	style.Replace(m.programs, style.NewText("Looking for coding programs…").In(style.Muted))
	style.Go(m.page.Do, func() ([]agents.Installation, error) { return agents.Detect(context.Background()), nil }, func(found []agents.Installation, err error) {
		style.ShowError(m.page.Window, "Cannot look for programs", err)
		var rows []fyne.CanvasObject
		for _, program := range found {
			rows = append(rows, programRow(program))
		}
		style.Replace(m.programs, rows...)
		m.page.scroll.Refresh()
	})
}

func programRow(program agents.Installation) fyne.CanvasObject {
	switch {
	case program.Path == "":
		copyCommand := style.IconButton(style.IconCopy, "Copy the command that installs it", func() { fyne.CurrentApp().Clipboard().SetContent(program.Install) })
		return statusRow(program.Title, program.Install, copyCommand, style.Badge("Not installed", style.Muted))
	case program.Err != nil:
		return statusRow(program.Title, program.Err.Error(), style.Badge("Does not start", style.Failure))
	}
	return statusRow(program.Title, style.ShortPath(program.Path), style.Badge(program.Version, style.Success))
}

func (m *machine) keys(settings agents.Settings) fyne.CanvasObject {
	variables := append([]string{settings.Default.KeyVariable, m.page.draft.text("agent.key_variable")}, settings.Keyring...)
	for _, backend := range agents.Backends() {
		variables = append(variables, backend.KeyVariable)
	}
	rows := style.Column(style.Gap)
	for _, variable := range slices.Compact(slices.Sorted(slices.Values(variables))) {
		if variable != "" {
			rows.Add(m.keyRow(variable, settings.KeySource(variable)))
		}
	}
	return style.InCard(rows)
}

func (m *machine) keyRow(variable, source string) fyne.CanvasObject {
	badge := style.Badge("None", style.Muted)
	if source != "" {
		badge = style.Badge("In the "+source, style.Success)
	}
	remove := style.IconButton(style.IconTrash, "Remove it from the keyring", func() { m.saveKey(variable, "") })
	remove.SetEnabled(source == "keyring")
	set := style.NewButton("Set…", "", func() {
		entry := style.NewEntry("", "")
		entry.Password = true
		style.ShowDialog(m.page.Window, variable, style.DialogWidth, style.Field("Key", entry, "It goes into the system's keyring."),
			style.Cancel, style.Choice{Label: "Save", Do: func() { m.saveKey(variable, strings.TrimSpace(entry.Text)) }})
	})
	return style.Row(style.Gap, style.Grow(style.NewText(variable).Mono().Sized(12).Elided()), badge, set, remove)
}

func (m *machine) saveKey(variable, key string) {
	style.Try(m.page.Do, func() error { return agents.SaveKey(variable, key) }, func(err error) {
		style.ShowError(m.page.Window, "The keyring was not changed", err)
		m.page.draw()
	})
}

func (p *Page) preferences(form) fyne.CanvasObject {
	themes := []style.Theme{style.SystemTheme, style.LightTheme, style.DarkTheme}
	appearance := style.NewSegments([]string{"As the system", "Light", "Dark"}, func(i int) { prefs.SetTheme(themes[i]) })
	appearance.Selected = slices.Index(themes, prefs.Theme())
	installed := terminal.Installed()
	choice := widget.NewSelectEntry(installed)
	choice.Text, choice.OnChanged, choice.PlaceHolder = prefs.Terminal(), prefs.SetTerminal, cmp.Or(append(installed, "None was found")...)
	return fields(
		style.Field("Appearance", style.Row(0, appearance), ""),
		style.Field("Terminal", choice, "Choose one, or type a command. In it "+terminal.DirPlaceholder+" is the folder, and "+
			terminal.CommandPlaceholder+" is what the terminal should run."),
	)
}
