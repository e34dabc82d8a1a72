package nodes_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"cultivar/core/nodes"
	"cultivar/core/workflow"
)

const referenceFile = "../../docs/nodes.md"

// TestReferenceIsCurrent rewrites the page when UPDATE is set.
func TestReferenceIsCurrent(t *testing.T) {
	page := reference()
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(referenceFile, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, _ := os.ReadFile(referenceFile); string(written) != page {
		t.Error("docs/nodes.md is out of date; run: UPDATE=1 go test ./core/nodes")
	}
}

func reference() string {
	var page strings.Builder
	page.WriteString("# Nodes\n\nThis page is made from the nodes' declarations. Every node that has an `error` port also takes `timeout`, in seconds,\nand `retries`. [Workflows](workflows.md) explains variables and failures.\n")
	var group workflow.Group
	for _, spec := range nodes.Catalog().Sorted() {
		if spec.Group != group {
			group = spec.Group
			fmt.Fprintf(&page, "\n## %s\n", group)
		}
		fmt.Fprintf(&page, "\n### %s (`%s`)\n\n%s\n", spec.Title, spec.Type, spec.Help)
		node := &workflow.Node{}
		if ports := slices.DeleteFunc(spec.Outputs(node), func(port string) bool { return port == "" }); len(ports) > 0 {
			fmt.Fprintf(&page, "\nPorts: `%s`.\n", strings.Join(ports, "`, `"))
		}
		if spec.Sets != nil && len(spec.Sets(spec.Settings(node))) > 0 {
			fmt.Fprintf(&page, "\nSets: `%s`.\n", strings.Join(spec.Sets(spec.Settings(node)), "`, `"))
		}
		head := "\n| Field | Default | Meaning |\n|---|---|---|\n"
		for _, field := range spec.Fields {
			if field.Key != "retries" && (field.Key != "timeout" || field.Default != nil) {
				fmt.Fprintf(&page, "%s| `%s` | %s | %s |\n", head, field.Key, defaultOf(field), meaningOf(field))
				head = ""
			}
		}
	}
	return page.String()
}

func defaultOf(field workflow.Field) string {
	switch text := fmt.Sprint(field.Default); {
	case field.Default == nil:
		return ""
	case strings.Contains(text, "\n"):
		return "built in"
	case field.Initial != nil:
		return fmt.Sprintf("`%s`; in a new node `%v`", text, field.Initial)
	default:
		return "`" + text + "`"
	}
}

func meaningOf(field workflow.Field) string {
	if field.Choices == nil {
		return field.Help
	}
	return fmt.Sprintf("`%s`. %s", strings.Join(field.Choices, "`, `"), field.Help)
}

// TestEveryNodeTypeConforms holds each declaration to what the editor and the engine rely on.
func TestEveryNodeTypeConforms(t *testing.T) {
	for name, nodeType := range nodes.Types {
		t.Run(name, func(t *testing.T) {
			if nodeType.Title == "" || nodeType.Help == "" || nodeType.Run == nil || !slices.Contains(workflow.Groups, nodeType.Group) {
				t.Error("it needs a title, help, a group and something to run")
			}
			node := nodeType.NewNode("new")
			if nodeType.SpentPort != nil && !slices.Contains(nodeType.Outputs(node), *nodeType.SpentPort) {
				t.Error("it has no port to leave by when the budget is spent")
			}
			if nodeType.Summary != nil && strings.Contains(nodeType.Summary(nodeType.Settings(node)), "\n") {
				t.Error("its summary is more than a line")
			}
			required := map[string]bool{}
			for _, field := range nodeType.Fields {
				if _, repeated := required[field.Key]; repeated || field.Label == "" || field.Help == "" {
					t.Errorf("field %s needs a key of its own, a label and help", field.Key)
				}
				required[field.Key] = field.Required && field.Default == nil
			}
			g := &workflow.Graph{Nodes: []*workflow.Node{{ID: "start", Type: "start"}, node}, Edges: []workflow.Edge{{Source: "start", Target: "new"}}}
			for _, problem := range nodes.Catalog().Validate(g, nil) {
				if !problem.Warning && !required[problem.Field] {
					t.Errorf("a new one is invalid: %s", problem.In(""))
				}
			}
		})
	}
}
