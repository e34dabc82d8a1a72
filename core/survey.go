package core

import (
	"cmp"

	"cultivar/core/lab"
	"cultivar/core/nodes"
	"cultivar/core/workflow"
)

// survey is what a valid workflow will do, as far as its graph shows.
type survey struct {
	types          map[string]bool // of its enabled nodes
	searches       map[workflow.Path]workflow.Config
	paid           bool // it calls a model
	callers        int  // how many calls can be in flight
	evaluates      bool // with the project's evaluator
	scripted       bool // Python may make experiments
	addsFiles      bool // an agent that edits code may create files too
	loops          bool
	checksCycles   bool // a condition reads n_cycles
	openEnded      bool // a search has no limit of its own
	comparesUpward bool // a check_improvement node prefers higher scores
}

func surveyGraph(bench *lab.Bench) survey {
	s := survey{types: map[string]bool{}, searches: map[workflow.Path]workflow.Config{}}
	s.callers = s.visit(bench, "", bench.Graph)
	s.evaluates = s.types["evaluate"] || s.types["evolve"] || s.types["tune"] || s.types["next_experiment"]
	s.scripted = s.types["python_script"]
	return s
}

// visit returns how many calls the graph can have in flight.
func (s *survey) visit(bench *lab.Bench, parent workflow.Path, g *workflow.Graph) (callers int) {
	s.loops = s.loops || hasCycle(g)
	for _, node := range g.Nodes {
		if node.Disabled {
			continue
		}
		spec, path := nodes.Types[node.Type], parent.Child(node.ID)
		if spec == nil {
			continue
		}
		settings, inner := spec.Settings(node), 1
		s.types[node.Type] = true
		s.checksCycles = s.checksCycles || spec.ChecksCycles(settings)
		if node.Body != nil && spec.NewBody != nil {
			inner = s.visit(bench, path, node.Body)
		}
		switch node.Type {
		case "parallel_loop":
			inner *= settings.Int("workers")
		case "evolve":
			inner *= cmp.Or(settings.Int("agents"), bench.Project.Parallelism())
			s.searches[path] = settings
			s.openEnded = s.openEnded || settings.Int("generations") == 0 && settings.Int("evaluations") == 0
		case "check_improvement":
			s.comparesUpward = s.comparesUpward || nodes.Maximizes(settings, bench.Project)
		case "propose", "reflect":
			s.paid = s.paid || nodes.UsesAgent(bench, settings)
		case "llm_generate":
			mode := settings.Text("file_permission_mode")
			s.paid, s.addsFiles = true, s.addsFiles || settings.Bool("allow_new_files") && mode != "forbid"
		default:
			s.paid = s.paid || spec.Paid
		}
		callers = max(callers, inner)
	}
	return callers
}

// hasCycle removes nodes that nothing leads to, until none is left or only loops are.
func hasCycle(g *workflow.Graph) bool {
	entries, exits := map[string]int{}, map[string][]string{}
	for _, edge := range g.Edges {
		// Retrying a proposal is bounded by its attempts.
		if edge.Label != "retry" {
			entries[edge.Target]++
			exits[edge.Source] = append(exits[edge.Source], edge.Target)
		}
	}
	var free []string
	for source := range exits {
		if entries[source] == 0 {
			free = append(free, source)
		}
	}
	for ; len(free) > 0; free = free[1:] {
		for _, target := range exits[free[0]] {
			if entries[target]--; entries[target] == 0 {
				free = append(free, target)
			}
		}
		delete(exits, free[0])
	}
	return len(exits) > 0
}
