package wiki

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func folder(t *testing.T, pages map[string]string) string {
	dir := t.TempDir()
	for name, text := range pages {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func open(t *testing.T, pages map[string]string) *Wiki {
	w, err := Open(folder(t, pages))
	if err != nil {
		t.Fatal(err)
	}
	return w
}

const dyes = "---\ntitle: Dyes\n---\n# Dyes\n\n- Evidence layer: direct evidence\n\n## Donors\n\nAmines shift absorption to the red.\n\n" +
	"```sh\n# no heading\n```\n\nSolvents\n--------\nWater quenches ﬂuorescence.\n"

func TestPassagesAreLocatedAndRanked(t *testing.T) {
	w := open(t, map[string]string{
		"sources/dyes.md": dyes,
		"notes.MD":        "Absorption is measured first. 分子设计",
		"raw/paper.md":    "amine", ".obsidian/x.md": "amine", "AGENTS.md": "amine", "data.csv": "amine",
	})
	hits := w.Search("Which amine changes the absorption?", 0)
	want := Hit{
		ID: "W0", Path: "sources/dyes.md", Heading: "Dyes > Donors", Layer: "direct evidence", Line: 10, EndLine: 14,
		Text: "Amines shift absorption to the red.\n\n```sh\n# no heading\n```",
	}
	if len(hits) != 2 || hits[1].ID != "W1" || hits[1].Heading != "notes" {
		t.Fatalf("got %+v", hits)
	}
	if want.Score = hits[0].Score; hits[0] != want {
		t.Errorf("got %+v", hits[0])
	}
	for query, heading := range map[string]string{"FLUORESCENCE": "Dyes > Solvents", "solvent": "Dyes > Solvents", "设计": "notes"} {
		if hits := w.Search(query, 1); len(hits) != 1 || hits[0].Heading != heading || hits[0].ID != "W0" {
			t.Errorf("%s: got %+v", query, hits)
		}
	}
	if hits := w.Search("the zebra", 5); len(hits) != 0 || hits.Prompt() != "" {
		t.Errorf("got %+v", hits)
	}
}

func TestRareWordsAndShortPassagesRankHigher(t *testing.T) {
	w := open(t, map[string]string{"a.md": "circle", "b.md": "circle", "c.md": "hexagonal grid with much other text", "d.md": "hexagonal grid", "e.md": "circle"})
	var order []string
	for _, hit := range w.Search("hexagonal circle", 9) {
		order = append(order, hit.Path)
	}
	if slices.Index(order, "d.md") > slices.Index(order, "c.md") || order[0] != "d.md" || slices.Index(order, "b.md")+1 != slices.Index(order, "e.md") {
		t.Errorf("got %v", order)
	}
}

func TestLongPassageIsShownFromItsBestLine(t *testing.T) {
	filler := strings.Repeat("plain words é\n", 500)
	hit := open(t, map[string]string{"a.md": filler + "the needle\n" + filler}).Search("needle", 1)[0]
	if !strings.HasPrefix(hit.Text, "the needle") || hit.Line != 501 || len([]rune(hit.Text)) > MaxSnippetRunes {
		t.Errorf("got %+v", hit)
	}
}

func TestDigestFollowsContentOnly(t *testing.T) {
	clean := open(t, map[string]string{"a.md": dyes})
	windows := open(t, map[string]string{"a.md": "\ufeff" + strings.ReplaceAll(dyes, "\n", "\r\n")})
	if clean.Digest() != windows.Digest() || !slices.Equal(clean.Search("red", 5), windows.Search("red", 5)) {
		t.Error("a page saved on Windows differs")
	}
	if clean.Digest() == open(t, map[string]string{"a.md": dyes + "more"}).Digest() {
		t.Error("an edit kept the digest")
	}
}

func TestOpenNamesTheFault(t *testing.T) {
	linked := folder(t, map[string]string{"a.md": "text"})
	if err := os.Symlink(filepath.Join(folder(t, map[string]string{"b.md": "decoy"}), "b.md"), filepath.Join(linked, "b.md")); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{
		linked:                      "b.md: links",
		filepath.Join(linked, "no"): "must be a folder",
		folder(t, nil):              "holds no text",
		folder(t, map[string]string{"big.md": strings.Repeat("x", MaxFileBytes+1)}): "big.md: a page may hold",
		folder(t, map[string]string{"wide.md": "\xff\xfea\x00"}):                    "wide.md: it is not UTF-8",
	} {
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOnlyGivenPassagesMayBeCited(t *testing.T) {
	hits := open(t, map[string]string{"a.md": "red", "b.md": "red"}).Search("red", 5)
	ids := Citations("As [W1][W0] and [W0, W1] say, scale W7, x[W8] and `[W9]`:\n```\ny = [W5]\n```\nparams = [W3, W4]; stack([W6]); return [W2]")
	cited, err := hits.Cited(ids)
	if err != nil || !slices.Equal(cited.IDs(), []string{"W1", "W0"}) {
		t.Errorf("%v gave %v, %v", ids, cited, err)
	}
	for _, id := range []string{"W2", "a.md", ""} {
		if _, err := hits.Cited([]string{"W0", id}); err == nil || !strings.Contains(err.Error(), "cite only W0, W1") {
			t.Errorf("%q gave %v", id, err)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(dyes)
	f.Add("a\n=\n#\n # b #\nc")
	f.Fuzz(func(t *testing.T, page string) {
		lines := strings.Split(page, "\n")
		for _, p := range split("a.md", page) {
			if !strings.HasPrefix(strings.Join(lines[p.line-1:], "\n"), p.body) {
				t.Fatalf("%q is not at line %d", p.body, p.line)
			}
		}
	})
}

func TestLineEndingsMakeNoDifference(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		w, err := OpenFS(fstest.MapFS{"a.md": {Data: []byte("# Rates" + ending + ending + "A low rate helps.")}}, "wiki")
		if err != nil {
			t.Fatal(err)
		}
		if hits := w.Search("helps", 0); len(hits) != 1 || hits[0].Heading != "Rates" || hits[0].Line != 3 {
			t.Errorf("%q gave %+v", ending, hits)
		}
	}
}
