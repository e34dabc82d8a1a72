package results

import (
	"context"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"golang.org/x/image/draw"

	"cultivar/core/store"
	"cultivar/sandbox/guard"
	"cultivar/ui/style"
)

const (
	pictureWidth   = 360
	maxImages      = 12
	maxFilesLooked = 2000
)

// imagesOf lists the pictures in an experiment's folder, following no link. What cannot be read has none.
func imagesOf(root string, e *store.Experiment) (names []string) {
	if e.Dir == "" {
		return nil
	}
	looked := 0
	_ = fs.WalkDir(os.DirFS(filepath.Join(root, e.Dir)), ".", func(name string, entry fs.DirEntry, _ error) error {
		switch looked++; {
		case entry == nil || looked > maxFilesLooked || len(names) == maxImages:
			return fs.SkipAll
		case entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || strings.Count(name, "/") > 1):
			return fs.SkipDir
		case entry.Type().IsRegular() && slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif"}, strings.ToLower(filepath.Ext(name))):
			names = append(names, name)
		}
		return nil
	})
	return names
}

// gallery shows the pictures that an experiment made.
type gallery struct {
	content fyne.CanvasObject
	loader  style.Loader[[]picture]
	column  *fyne.Container
	shown   *evidence
}

type picture struct {
	name  string
	image image.Image
	err   error
}

func newGallery(do style.Dispatcher) *gallery {
	g := &gallery{loader: style.Loader[[]picture]{Do: do}, column: style.Column(style.Gap)}
	g.content = container.NewVScroll(style.Pad(style.Margin, style.Tight, g.column))
	return g
}

func (g *gallery) show(e *evidence) {
	if g.shown != nil && g.shown.Experiment == e.Experiment && slices.Equal(g.shown.images, e.images) {
		return
	}
	g.shown = e
	g.loader.Load(func(ctx context.Context) (pictures []picture, _ error) {
		for _, name := range e.images {
			if ctx.Err() == nil {
				pictures = append(pictures, readPicture(filepath.Join(e.snapshot.Root, e.Dir), name))
			}
		}
		return pictures, nil
	}, func(pictures []picture, _ error) {
		var views []fyne.CanvasObject
		for _, p := range pictures {
			views = append(views, style.Caption(p.name).Elided(), p.view())
		}
		style.Replace(g.column, views...)
	})
}

func readPicture(dir, name string) picture {
	file, err := guard.OpenFile(dir, name)
	if err != nil {
		return picture{name: name, err: err}
	}
	defer file.Close()
	decoded, err := style.ReadImage(file)
	if err != nil || decoded.Bounds().Dx() <= 2*pictureWidth {
		return picture{name, decoded, err}
	}
	// Fyne would either drop the thin lines of a plot, or smooth them on the UI goroutine.
	size := decoded.Bounds().Size()
	small := image.NewRGBA(image.Rect(0, 0, 2*pictureWidth, max(1, 2*pictureWidth*size.Y/size.X)))
	draw.BiLinear.Scale(small, small.Rect, decoded, decoded.Bounds(), draw.Src, nil)
	return picture{name: name, image: small}
}

func (p picture) view() fyne.CanvasObject {
	if p.err != nil {
		return style.Help("It cannot be shown: " + p.err.Error())
	}
	size := p.image.Bounds().Size()
	shown := &canvas.Image{Image: p.image, FillMode: canvas.ImageFillContain, ScaleMode: canvas.ImageScaleFastest}
	return style.Sized(0, min(pictureWidth*float32(size.Y)/float32(max(size.X, 1)), 420), shown)
}
