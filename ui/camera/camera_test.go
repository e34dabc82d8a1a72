package camera

import (
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"
)

var (
	white = color.NRGBA{255, 255, 255, 255}
	black = color.NRGBA{0, 0, 0, 255}
)

type sheet struct {
	View
	paint func(*Scene)
}

func (s *sheet) Extent() Rect { return Box(1000, 1000, 2000, 500) }

func (s *sheet) Paint(scene *Scene) {
	scene.Background(white)
	s.paint(scene)
}

func newSheet(t *testing.T, paint func(*Scene)) *sheet {
	test.NewTempApp(t)
	s := &sheet{paint: paint}
	s.Init(s)
	s.Resize(fyne.NewSize(400, 300))
	return s
}

func (s *sheet) picture(scale int) *image.RGBA {
	s.Refresh()
	return test.WidgetRenderer(s).Objects()[0].(*canvas.Raster).Generator(400*scale, 300*scale).(*image.RGBA)
}

// ink is the area that is painted black, in square screen units.
func (s *sheet) ink(scale int) (area float64) {
	pixels := s.picture(scale).Pix
	for i := 0; i < len(pixels); i += 4 {
		area += float64(255-pixels[i]) / 255
	}
	return area / float64(scale*scale)
}

func position(limit float32) *rapid.Generator[fyne.Position] {
	return rapid.Custom(func(t *rapid.T) fyne.Position {
		return fyne.NewPos(rapid.Float32Range(-limit, limit).Draw(t, "x"), rapid.Float32Range(-limit, limit).Draw(t, "y"))
	})
}

func TestZoomKeepsThePointUnderThePointer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := Camera{Origin: position(5000).Draw(t, "origin"), Zoom: rapid.Float32Range(MinZoom, MaxZoom).Draw(t, "zoom")}
		pointer := position(1000).Draw(t, "pointer")
		under := c.ToWorld(pointer)
		c.ZoomAt(pointer, rapid.Float32Range(0, 10).Draw(t, "to"))
		if now := c.ToScreen(under); Distance(now, pointer) > 0.1 || c.Zoom < MinZoom || c.Zoom > MaxZoom {
			t.Fatalf("the point went from %v to %v at zoom %v", pointer, now, c.Zoom)
		}
	})
}

func TestItFitsUntilItIsMoved(t *testing.T) {
	s := newSheet(t, func(*Scene) {})
	fits := func() bool { return s.Seen().Union(s.Extent()) == s.Seen() }
	if s.Resize(fyne.NewSize(300, 300)); !fits() {
		t.Fatal("it does not fit after a resize")
	}
	s.TypedRune('0')
	if s.Resize(fyne.NewSize(350, 300)); fits() || math.Abs(float64(s.Zoom)-1) > 1e-6 {
		t.Fatalf("a resize changed the zoom that was chosen, to %v", s.Zoom)
	}
	if s.TypedRune('1'); !fits() {
		t.Fatal("1 does not fit")
	}
}

func TestTheWheelPansUnlessAskedToZoom(t *testing.T) {
	for _, c := range []struct{ control, preference, zooms bool }{{false, false, false}, {true, false, true}, {false, true, true}, {true, true, false}} {
		s := newSheet(t, func(*Scene) {})
		fyne.CurrentApp().Preferences().SetBool(WheelZoomsKey, c.preference)
		if c.control {
			s.KeyDown(&fyne.KeyEvent{Name: desktop.KeyControlLeft})
		}
		before := s.Camera
		s.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, 25)})
		if zoomed, panned := s.Zoom > before.Zoom, s.Origin.Y < before.Origin.Y; zoomed != c.zooms || panned == c.zooms {
			t.Errorf("%+v: zoomed %v, panned %v", c, zoomed, panned)
		}
	}
}

func TestShapesCoverTheirArea(t *testing.T) {
	for name, c := range map[string]struct {
		paint func(*Scene)
		area  float64
	}{
		"rounded":    {func(s *Scene) { s.Fill(Box(20, 20, 100, 50), 10, black) }, 5000 - (4-math.Pi)*100},
		"disc":       {func(s *Scene) { s.Disc(fyne.NewPos(50.3, 50.6), 7, black) }, math.Pi * 49},
		"outline":    {func(s *Scene) { s.Outline(Box(20, 20, 100, 50), 0, 2, black) }, 5000 - 96*46},
		"slanted":    {func(s *Scene) { s.Line(2, black, fyne.NewPos(10, 10), fyne.NewPos(130, 100)) }, 300},
		"level":      {func(s *Scene) { s.Line(1.5, black, fyne.NewPos(10, 10.2), fyne.NewPos(110, 10.2)) }, 150},
		"off screen": {func(s *Scene) { s.Fill(Box(-1e6, -1e6, 1e6+40, 1e6+30), 0, black) }, 1200},
	} {
		for _, scale := range []int{1, 2} {
			if area := newSheet(t, c.paint).ink(scale); math.Abs(area-c.area) > 0.02*c.area {
				t.Errorf("%s at scale %d covers %.1f, want %.1f", name, scale, area, c.area)
			}
		}
	}
}

func TestAnyShapeStaysWithinThePicture(t *testing.T) {
	s := newSheet(t, func(*Scene) {})
	rapid.Check(t, func(t *rapid.T) {
		a, b, size := position(1e7).Draw(t, "a"), position(500).Draw(t, "b"), rapid.Float32Range(0, 30).Draw(t, "size")
		s.paint = func(scene *Scene) {
			scene.Dots(a, size, black)
			scene.Outline(Span(a, b), size, size, black)
			scene.Shadow(Around(b, size), size, size, black)
			scene.Line(size, black, a, b, b)
			scene.Arrow(b, b.AddXY(size, size), black)
		}
		if !s.picture(1).Opaque() {
			t.Fatal("the picture has holes")
		}
	})
}

func TestTextOutOfSightOrCoveredIsNotDrawn(t *testing.T) {
	font := Font{Size: 12, Color: black}
	s := newSheet(t, func(scene *Scene) {
		scene.Text(fyne.NewPos(900, 20), "outside", font)
		scene.Text(fyne.NewPos(20, 20), "covered", font)
		scene.Text(fyne.NewPos(20, 60), "tiny", Font{Size: (&Camera{Zoom: 0.1}).FontSize(12)})
		scene.Cover(Box(0, 0, 100, 40))
		scene.Text(fyne.NewPos(20, 20), "seen", font)
	})
	if texts := test.WidgetRenderer(s).Objects()[1:]; len(texts) != 1 || texts[0].(*canvas.Text).Text != "seen" {
		t.Fatalf("drew %d texts, want only the last", len(texts))
	}
}

func TestPartlyCoveredTextKeepsWhatIsBesideTheShape(t *testing.T) {
	const whole = "a line that runs under a shape"
	for name, c := range map[string]struct {
		cover Rect
		keeps func(whole, part string) bool
	}{"its end": {Box(80, 0, 300, 40), strings.HasPrefix}, "its start": {Box(0, 0, 80, 40), strings.HasSuffix}} {
		s := newSheet(t, func(scene *Scene) {
			scene.Text(fyne.NewPos(20, 20), whole, Font{Size: 12, Color: black})
			scene.Cover(c.cover)
		})
		texts := test.WidgetRenderer(s).Objects()[1:]
		if len(texts) != 1 {
			t.Fatalf("with %s covered, %d texts were drawn", name, len(texts))
		}
		text := texts[0].(*canvas.Text)
		drawn := Box(text.Position().X, text.Position().Y, text.MinSize().Width, text.MinSize().Height)
		if len(text.Text) < 5 || !c.keeps(whole, text.Text) || drawn.Overlaps(c.cover.Grow(-3)) {
			t.Errorf("with %s covered, %q was drawn in %v", name, text.Text, drawn)
		}
	}
}
