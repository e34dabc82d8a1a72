package docs

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// layers maps each name in the architecture's diagram to its line.
type layers map[string]int

func readLayers(t *testing.T) layers {
	page, err := os.ReadFile("architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	lines := layers{}
	for depth, line := range strings.Split(strings.Split(string(page), "```")[1], "\n") {
		names, _, _ := strings.Cut(line, "#")
		for name := range strings.FieldsSeq(names) {
			lines[name] = depth
		}
	}
	return lines
}

// nameOf returns the name under which the diagram shows a package, or "".
func (l layers) nameOf(importPath string) string {
	parts := strings.Split(importPath, "/")[1:]
	if len(parts) == 0 {
		return "main.go"
	}
	name := parts[0]
	if len(parts) > 1 && name == "core" {
		name = parts[1]
	} else if len(parts) > 1 && l[name+"/"+parts[1]] > 0 {
		name += "/" + parts[1]
	}
	if l[name] == 0 {
		return ""
	}
	return name
}

func TestImportsFollowTheDiagram(t *testing.T) {
	l := readLayers(t)
	listing, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "cultivar").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		packages := strings.Fields(line)
		if module, _, _ := strings.Cut(packages[0], "/"); module != "cultivar" {
			continue
		}
		importer := l.nameOf(packages[0])
		if importer == "" {
			t.Errorf("%s is not in the diagram", packages[0])
		}
		for _, imported := range packages[1:] {
			if name := l.nameOf(imported); strings.HasPrefix(imported, "cultivar/") && name != importer && l[name] <= l[importer] {
				t.Errorf("%s imports %s, which is not below it", packages[0], imported)
			}
		}
	}
}
