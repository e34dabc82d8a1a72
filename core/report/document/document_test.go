package document

import (
	"bytes"
	"errors"
	"html"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"
)

func everyBlock(text string) *Document {
	return &Document{Title: text, Subtitle: text, Sections: []Section{{Title: text, Blocks: []Block{
		Subheading(text), Paragraph(text), Remark(text), Warning(text), Code{Text: text, Diff: true},
		Tiles{{text, text, text}}, Facts{{Name: text, Value: text}}, Table{Head: []string{"a", text}, Rows: [][]string{{text, text}}},
	}}}}
}

func TestNoTextBreaksAPDF(t *testing.T) {
	for _, text := range []string{"", "学习率を下げる 학습 Скорость λ معدل 🙂𝑥\x00\xff\r\n(\\)", strings.Repeat("unbroken", 500)} {
		var out bytes.Buffer
		if err := everyBlock(text).WritePDF(&out); err != nil || !bytes.HasSuffix(bytes.TrimSpace(out.Bytes()), []byte("%%EOF")) {
			t.Errorf("%.20q: %v", text, err)
		}
	}
}

func TestTextCannotSteerATerminalOrReorderThePage(t *testing.T) {
	var out bytes.Buffer
	d := everyBlock("\x1b[2J\u202e\a\u009b``\x1b`")
	if err := errors.Join(d.WriteHTML(&out), d.WriteMarkdown(&out)); err != nil {
		t.Fatal(err)
	}
	if text := out.String(); strings.ContainsAny(text, "\x1b\u202e\a\u009b") || !strings.Contains(text, "````diff") {
		t.Errorf("got %q", text)
	}
}

func TestWrappingLosesNothingAndFitsTheWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, width := rapid.StringOf(rapid.RuneFrom([]rune("iW Жж学"))).Draw(t, "text"), rapid.Float64Range(8, 40).Draw(t, "width")
		lines := bodyFace.wrap(text, width)
		for _, line := range lines {
			if bodyFace.width(strings.TrimRight(line, " ")) > width+1e-9 {
				t.Fatalf("%q is too wide", line)
			}
		}
		if strings.Join(lines, "") != text {
			t.Fatalf("got %q", lines)
		}
	})
}

func TestMarkdownKeepsAnyTextAsText(t *testing.T) {
	pieces := []string{"# ", "1. ", "- ", "+ ", "> ", "```", "~~~", "*", "_", "|", "[a](b)", "<b>", "&amp;", "\\", "\n", "===", "---", "a", " "}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(t, "text"), "") + "z"
		var source, page bytes.Buffer
		d := &Document{Title: "T", Sections: []Section{{Blocks: []Block{Paragraph(text), Code{Text: text}}}}}
		if err := errors.Join(d.WriteMarkdown(&source), goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert(source.Bytes(), &page)); err != nil {
			t.Fatal(err)
		}
		flat := html.EscapeString(strings.Join(strings.Fields(text), " "))
		if want := "<h1>T</h1>\n<p>" + flat + "</p>\n<pre><code>" + html.EscapeString(text) + "\n</code></pre>\n"; page.String() != want {
			t.Fatalf("got %q, want %q", page.String(), want)
		}
	})
}
