package settings

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"
	"github.com/goccy/go-json"

	"cultivar/sandbox/paths"
	"cultivar/ui/style"
	"cultivar/ui/textarea"
)

const fieldGap = 16

// form makes inputs that edit a draft. An empty input removes its field.
type form struct {
	*draft
	window fyne.Window
	// root is the folder that paths are relative to.
	root string
	// rebuild draws the page again, after a change to which inputs it has.
	rebuild func()
	// scroll moves the page.
	scroll func(*fyne.ScrollEvent)
}

// option is one value of a picker. An empty value removes the field.
type option struct{ value, label string }

func fields(objects ...fyne.CanvasObject) *fyne.Container { return style.Column(fieldGap, objects...) }

func beside(objects ...fyne.CanvasObject) *fyne.Container {
	return style.Shares(fieldGap, slices.Repeat([]float32{1}, len(objects)), objects...)
}

// group sets related fields apart under a heading.
func group(title, help string, objects ...fyne.CanvasObject) *fyne.Container {
	heading := style.Column(style.Tight, style.NewText(title).Sized(14).Bold())
	if help != "" {
		heading.Add(style.Help(help))
	}
	return fields(append([]fyne.CanvasObject{style.Pad(0, style.Tight, style.Rule()), heading}, objects...)...)
}

func (f form) entry(path, placeholder string, write func(json.RawMessage) string, read func(string) any) *style.Entry {
	entry := style.NewEntry("", "")
	f.bind(&entry.Entry, path, placeholder, write, read)
	return entry
}

func (f form) bind(entry *widget.Entry, path, placeholder string, write func(json.RawMessage) string, read func(string) any) {
	entry.Text, entry.PlaceHolder = write(f.get(path)), placeholder
	entry.OnChanged = func(typed string) { f.enter(path, typed, read) }
}

func (f form) enter(path, typed string, read func(string) any) {
	if strings.TrimSpace(typed) == "" {
		f.set(path, nil)
	} else {
		f.set(path, read(typed))
	}
}

func asText(typed string) any { return typed }

func (f form) line(path, placeholder string) *style.Entry {
	return f.entry(path, placeholder, spell, asText)
}

func (f form) command(path, placeholder string) *style.Entry {
	entry := f.line(path, placeholder)
	entry.TextStyle.Monospace = true
	return entry
}

func (f form) number(path, placeholder string) *style.Entry {
	return f.entry(path, placeholder, spell, number)
}

func (f form) value(path, placeholder string) *style.Entry {
	return f.entry(path, placeholder, spellValue, guess)
}

func (f form) choices(path, placeholder string) *style.Entry {
	return f.entry(path, placeholder, spellChoices, choices)
}

func (f form) prose(path, placeholder string, rows int) fyne.CanvasObject {
	return f.area(path, placeholder, rows, spell, asText)
}

func (f form) area(path, placeholder string, rows int, write func(json.RawMessage) string, read func(string) any) fyne.CanvasObject {
	area := textarea.New(write(f.get(path)))
	area.Placeholder, area.OnScrollPast = placeholder, f.scroll
	area.OnChanged = func(typed string) { f.enter(path, typed, read) }
	return style.Sized(0, textarea.Height(rows), area)
}

// list takes one item on each line.
func (f form) list(path, placeholder string) fyne.CanvasObject {
	return f.area(path, placeholder, 3, spellLines, lines)
}

// suggest takes any text, and offers some.
func (f form) suggest(path, placeholder string, suggestions []string) *widget.SelectEntry {
	entry := widget.NewSelectEntry(suggestions)
	f.bind(&entry.Entry, path, placeholder, spell, asText)
	return entry
}

func (f form) check(path, label string, usual bool) *widget.Check {
	checked := usual
	if value := f.text(path); value != "" {
		checked = value == "true"
	}
	return &widget.Check{Text: label, Checked: checked, OnChanged: func(checked bool) {
		if checked == usual {
			f.set(path, nil)
		} else {
			f.set(path, checked)
		}
	}}
}

func (f form) pick(path string, options ...option) fyne.CanvasObject {
	return picker(f.text(path), options, func(value string) {
		f.enter(path, value, asText)
		f.rebuild()
	})
}

// picker also offers the current value if it is none of the options.
func picker(current string, options []option, picked func(value string)) fyne.CanvasObject {
	at := slices.IndexFunc(options, func(o option) bool { return o.value == current })
	if at < 0 {
		at, options = len(options), append(slices.Clip(options), option{current, current})
	}
	list := &widget.Select{Selected: options[at].label}
	for _, o := range options {
		list.Options = append(list.Options, o.label)
	}
	list.OnChanged = func(string) {
		if value := options[list.SelectedIndex()].value; value != current {
			current = value
			picked(value)
		}
	}
	return style.Outlined(list)
}

// path is typed or browsed for, and is relative if it lies in the project.
func (f form) path(path, placeholder string, pick func(fyne.Window, string, func(string))) fyne.CanvasObject {
	entry := style.NewPathEntry(f.window, "", func(window fyne.Window, _ string, picked func(string)) {
		pick(window, f.root, func(chosen string) {
			if relative, inside := paths.Relative(f.root, chosen); inside {
				chosen = relative
			}
			picked(chosen)
		})
	})
	f.bind(&entry.Entry.Entry, path, placeholder, spell, asText)
	return entry
}

// explained puts help below a check box.
func explained(check fyne.CanvasObject, help string) fyne.CanvasObject {
	return container.New(layout.NewCustomPaddedLayout(0, 0, -6, 0), style.Column(-style.Tight, check, style.Pad(27, 0, style.Help(help))))
}
