package files

import (
	"bytes"
	"context"
	"image"
	"io"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cultivar/core/folder"
	"cultivar/core/jsonfile"
	"cultivar/core/table"
	"cultivar/ui/markdown"
	"cultivar/ui/style"
)

// Limits on what is held in memory, edited, and drawn as Markdown.
const (
	maxHeld     = 1 << 20
	maxEdited   = 64 << 10
	maxMarkdown = 48 << 10
	maxPictures = 24
)

type format int

const (
	textFormat format = iota
	imageFormat
	tableFormat
	markdownFormat
	jsonFormat
	logFormat
)

func formatOf(name string) format {
	return map[string]format{
		".png": imageFormat, ".jpg": imageFormat, ".jpeg": imageFormat, ".gif": imageFormat, ".webp": imageFormat, ".bmp": imageFormat,
		".csv": tableFormat, ".tsv": tableFormat, ".md": markdownFormat, ".markdown": markdownFormat, ".json": jsonFormat,
		".log": logFormat, ".out": logFormat, ".err": logFormat,
	}[strings.ToLower(path.Ext(name))]
}

// content is a file or folder, read and ready to draw.
type content struct {
	name string
	info fs.FileInfo
	// source is nil for a folder, an image or other binary data.
	source   style.Document
	text     string
	editable bool
	image    image.Image
	table    *table.Table
	partial  bool // the table holds only the first rows
	markdown bool
	pictures map[string]image.Image // of a Markdown page, by their targets
}

// logLines shows a file of any size as a terminal would.
type logLines struct{ *folder.Lines }

func (l logLines) Line(i int) style.Line {
	return style.PlainLine(style.Printed(l.Text(i)), style.Foreground)
}

// read prepares a preview. It returns before, which may be nil, if the file is as it was then.
func read(ctx context.Context, project folder.Folder, name string, before *content) (*content, error) {
	file, err := project.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	c := &content{name: name}
	if c.info, err = file.Stat(); err != nil {
		return nil, err
	}
	switch {
	case before != nil && folder.Unchanged(before.info, c.info):
		return before, nil
	case c.info.IsDir():
		return c, nil
	case formatOf(name) == imageFormat:
		c.image, err = style.ReadImage(file)
		return c, err
	}
	head, err := io.ReadAll(io.LimitReader(file, maxHeld))
	if err != nil {
		return nil, err
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), head)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 {
		return c, nil
	}
	if formatOf(name) == tableFormat {
		c.readTable(project)
	}
	if c.info.Size() > maxHeld || formatOf(name) == logFormat {
		return c, c.index(ctx, project, before)
	}
	c.text, c.editable = string(head), len(head) <= maxEdited && utf8.Valid(head)
	if c.markdown = formatOf(name) == markdownFormat && len(head) <= maxMarkdown; c.markdown {
		c.readPictures(project)
	}
	c.source = style.Code(readable(name, decoded), path.Base(name))
	return c, nil
}

// readPictures leaves out what cannot be read, for its description to stand in.
func (c *content) readPictures(project folder.Folder) {
	c.pictures = map[string]image.Image{}
	targets := markdown.Page{Source: []byte(c.text)}.Pictures()
	for _, target := range targets[:min(len(targets), maxPictures)] {
		if file, err := project.Open(path.Join(path.Dir(c.name), target)); err == nil {
			c.pictures[target], _ = style.ReadImage(file)
			file.Close()
		}
	}
}

// readTable leaves a file that is no table to be shown as text.
func (c *content) readTable(project folder.Folder) {
	if file, err := project.Path(c.name); err == nil {
		if rows, more, err := table.Head(file); err == nil {
			c.table, c.partial = rows, more
		}
	}
}

func (c *content) index(ctx context.Context, project folder.Folder, before *content) error {
	lines := project.Lines(c.name)
	if before != nil {
		if earlier, ok := before.source.(logLines); ok {
			lines = earlier.Lines
		}
	}
	lines, err := lines.Grow(ctx)
	c.source = logLines{lines}
	return err
}

// readable indents JSON that was written on one line.
func readable(name string, text []byte) string {
	var indented bytes.Buffer
	if formatOf(name) == jsonFormat && !bytes.Contains(bytes.TrimSpace(text), []byte("\n")) &&
		jsonfile.CheckSyntax(name, text) == nil && json.Indent(&indented, text, "", "  ") == nil {
		return indented.String()
	}
	return string(text)
}
