package board

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"cultivar/core/report"
	"cultivar/core/workflow"
	"cultivar/core/workflow/layout"
	"cultivar/sandbox/excerpt"
	"cultivar/ui/style"
)

// Sizes of text in the world.
const (
	titleSize   = 13
	bigSize     = 19 // of a title that is seen from afar
	summarySize = 11.5
	noteSize    = 12 // Fyne measures at the next whole size, where a full line of Chinese would not fit
	labelSize   = 10.5
)

var bold = fyne.TextStyle{Bold: true}

var typeGlyphs = map[string]style.Glyph{
	"start": style.IconPlay, "end": "flag", "condition": "diamond", "condition_code": "diamond", "switch": "fork",
	"subloop": "layers", "parallel_loop": "parallel", "set_variables": "variable", "approval": "person",
	"notify": "bell", "note": "note", "evolve": "helix", "evaluate": "gauge", "tune": style.IconSettings,
	"propose": style.IconEdit, "express": "bulb", "reflect": style.IconChat, "research_hint": "globe",
	"wiki_search": style.IconSearch, "lesson": style.IconManual, "next_experiment": style.IconBranch,
	"write_history": style.IconFile, "check_improvement": "trend", "run_shell": style.IconTerminal,
}

var groupGlyphs = map[workflow.Group]style.Glyph{
	workflow.GroupFlow: "loop", workflow.GroupSearch: style.IconTarget, workflow.GroupAgent: style.IconAgent,
	workflow.GroupExperiment: style.IconFlask, workflow.GroupScript: style.IconCode,
}

// Look returns the icon and the colour of a node type.
func Look(spec *workflow.Spec) (style.Glyph, style.ColorName) {
	if spec.Group == "" {
		return style.IconHelp, style.Muted
	}
	return cmp.Or(typeGlyphs[spec.Type], groupGlyphs[spec.Group]), style.Group(spec.Group)
}

// Summary describes a node's settings in a line.
func Summary(spec *workflow.Spec, node *workflow.Node) (summary string) {
	if spec.Summary != nil {
		summary = strings.Join(strings.Fields(spec.Summary(spec.Settings(node))), " ")
	}
	switch {
	case summary != "":
		return summary
	case node.Body != nil:
		return report.Count(len(node.Body.Nodes), "node") + " inside"
	case node.Label != "" && node.Label != spec.Title:
		return spec.Title
	}
	return spec.Help
}

// face holds a node's text, cut to fit. Nodes never change, so it lasts as long as the node.
type face struct {
	summary           string
	title, big, lines []string
}

func (b *Board) detailsOf(box *layout.Box) *face {
	f := b.faceOf(box)
	if f.title != nil {
		return f
	}
	room := float32(box.Width()) - 52
	if box.Node.Body != nil {
		room -= 24
	}
	f.title = twoLines(box.Spec.NodeTitle(box.Node), room, titleSize)
	if box.Shape == layout.Card {
		f.summary = style.Elide(Summary(box.Spec, box.Node), summaryRoom, summarySize, fyne.TextStyle{})
	}
	for _, line := range box.Lines {
		f.lines = append(f.lines, style.Elide(line, float32(box.Width())-20, noteSize, fyne.TextStyle{}))
	}
	return f
}

const summaryRoom = layout.NodeWidth - 24

func (b *Board) bigTitle(box *layout.Box) []string {
	f := b.faceOf(box)
	if f.big == nil {
		f.big = twoLines(box.Spec.NodeTitle(box.Node), float32(box.Width())-54, bigSize)
	}
	return f.big
}

// twoLines fits a title into a width, on one line or two. It breaks at a space, or within Chinese.
func twoLines(title string, room, size float32) []string {
	title = strings.Join(strings.Fields(title), " ")
	first := title
	for at, r := range title {
		if at == 0 || r != ' ' && excerpt.Columns(r) == 1 {
			continue
		}
		if first != title && fyne.MeasureText(title[:at], size, bold).Width > room {
			break
		}
		first = title[:at]
	}
	if whole := style.Elide(title, room, size, bold); whole == title || first == title {
		return []string{whole}
	}
	return []string{style.Elide(first, room, size, bold), style.Elide(strings.TrimSpace(title[len(first):]), room, size, bold)}
}

func (b *Board) faceOf(box *layout.Box) *face {
	if b.faces[box.Node] == nil {
		b.faces[box.Node] = &face{}
	}
	return b.faces[box.Node]
}
