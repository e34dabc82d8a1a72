package core_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "cultivar/core/coretest"
	"cultivar/core/store"
)

// population is a Countdown whose agents are a population. An edit finds its experiment's number in $n.
func population(t testing.TB, template string, evaluations int, edit string, more ...Files) *Project {
	return countdown(t, 1, `n=${name#exp}; `+edit, more...).Set("n_cycles", nil).Set("workflow", template).Set("workers", 2).Set("budget.evaluations", evaluations)
}

func count(s *store.Snapshot, test func(*store.Experiment) bool) (n int) {
	for _, e := range s.Experiments {
		if test(e) {
			n++
		}
	}
	return n
}

func TestHypothesesAreJudgedByArithmeticAndCiteTheWiki(t *testing.T) {
	p := population(t, "builtin:ga", 20, `echo $((value - n * n)) > value.txt; echo "Hypothesis: subtract, as [W0] says"
case $n in 2) echo "Direction: increase";; 3) ;; *) echo "Direction: decrease";; esac; echo "Size: 2"`,
		Files{"wiki/numbers.md": "# Subtraction\n\nTo make a number smaller, subtract from it.\n"})
	s := p.Set("wiki", "wiki").Set("task", "Make the number smaller.").Run()
	equal(t, "evaluations", s.Run.Evaluations, 20)
	equal(t, "verdicts", fmt.Sprint(s.At(2).Verdict, ", ", s.At(3).Verdict, ", ", s.At(4).Verdict), "refuted, not tested, supported")
	equal(t, "a verdict changes no fitness", s.At(2).Fitness, 99996)
	equal(t, "some are crossed", count(s, func(e *store.Experiment) bool { return len(e.Parents) == 2 }) > 0, true)

	var order []string
	for _, note := range p.Notes(4) {
		for kind, is := range map[string]bool{"prediction": note.Prediction != nil, "passages": note.Passages != nil, "evaluation": note.Evaluation != nil, "verdict": note.Verdict != nil, "reflection": note.Reflection != ""} {
			if is {
				order = append(order, kind)
			}
		}
	}
	equal(t, "evidence", strings.Join(order, " "), "prediction passages evaluation verdict reflection")
	contains(t, p.Read("out/exp4.prompts"), "subtract from it", "The verdict on your hypothesis: supported")
	contains(t, p.Read("out/exp12.prompts"), "Reflection: Thoughts on exp4")
}

func TestInvalidProposalsCostNoEvaluation(t *testing.T) {
	p := population(t, "builtin:ga", 10, `case $n in
2) echo "No change.";;
3) echo 7 > value.txt; echo "As [W5] says";;
4) case $prompt in *"was rejected"*) echo 44 > value.txt;; esac; echo Done;;
10) echo 44 > value.txt; echo Again;;
*) echo $((value - n)) > value.txt; echo Done;; esac`)
	s := p.Run()
	contains(t, s.At(2).Error, "identical to its parent")
	contains(t, s.At(3).Error, "W5")
	equal(t, "mended on a retry", s.At(4).Fitness, 44)
	contains(t, s.At(10).Error, "identical")
	equal(t, "attempts", strings.Count(p.Read("out/calls"), "exp2 edit"), 3)
	equal(t, "evaluations", s.Run.Evaluations, 10)
	equal(t, "evaluator runs", len(p.Lines("out/evaluations")), 11)
}

func TestStalledLineageRetiresAndStartsAfresh(t *testing.T) {
	p := population(t, "builtin:ga", 44, `echo $((100000 + n * 10)) > value.txt; echo Worse`)
	s := p.Run()
	retired := slices.IndexFunc(s.Experiments, func(e *store.Experiment) bool { return e.Retired != "" })
	if retired < 0 {
		t.Fatal("no lineage retired")
	}
	successor := s.Experiments[slices.IndexFunc(s.Experiments, func(e *store.Experiment) bool { return e.Lineage > 8 })]
	equal(t, "its parent", successor.Parents[0], s.Run.Baseline)
	for _, note := range p.Notes(successor.Seq)[:1] {
		equal(t, "a new conversation", note.Call.Continues, "")
	}
	equal(t, "a living lineage keeps its own", p.Notes(12)[0].Call.Continues != "", true)
	equal(t, "the best ever", s.Run.Best, s.Run.Baseline)
}

func TestSwarmInstructsAndLearnsWhatWasDone(t *testing.T) {
	p := population(t, "builtin:pso", 14, `echo $((value - n * n)) > value.txt; echo Done`).Set("seed", 2)
	s := p.Run()
	equal(t, "realized", fmt.Sprint(s.At(2).Position[:2]), "[1 0]")
	contains(t, p.Read("out/exp9.prompts"), "Size: ", "Your last attempt", "The best of the swarm", "neighbours' last attempts")
	borrowers := 0
	for _, e := range s.Experiments {
		request, _, _ := strings.Cut(p.Read("out/"+e.ID+".prompts"), "=====")
		request = request[strings.LastIndex(request, "Now:")+1:]
		borrowers += strings.Count(request, "Borrowing: ")
		equal(t, e.ID+" is shown the best only to borrow from it", strings.Contains(request, "The best program scores"), strings.Contains(request, "Borrowing: "))
	}
	equal(t, "some borrow", borrowers > 0, true)
}

func TestPopulationThatOnlyRepeatsItselfEnds(t *testing.T) {
	s := population(t, "builtin:random", 1000, `echo 5 > value.txt; echo Five`).Run()
	equal(t, "evaluations", s.Run.Evaluations, 1)
	contains(t, s.Run.Message, "nothing new")
}

func TestBodyForAgentsRunsOnNumbersWithNoModel(t *testing.T) {
	body := Graph("start>retrieve>propose>express express>evaluate:valid express>propose:retry evaluate>reflect>end",
		"retrieve wiki_search", "propose propose", "express express", "evaluate evaluate", "reflect reflect")
	config := Plane + `, "evaluator": {"builtin": "sphere"}, "budget": {"evaluations": 60}, "workflow": `
	with := New(t, config+evolve(`"algorithm": "ga", "sub_graph": `+body)).Run()
	equal(t, "the run", Story(with), Story(New(t, config+evolve(`"algorithm": "ga"`)).Run()))
}

func TestNumbersAreTunedWithoutCalls(t *testing.T) {
	p := New(t, `"candidate": {"kind": "files", "edit": ["params.json", "space.json"]}, "n_cycles": 1, "workers": 2,
		"evaluator": {"command": "sh bowl.sh", "deterministic": true}, "workflow": `+
		Graph("start>next next>evaluate:next next>end:done evaluate>tune>next", "next next_experiment", "evaluate evaluate", `tune tune {"evaluations": 25}`),
		Files{
			"Branch_example/exp_example/bowl.sh": Bowl["bowl.sh"], "Branch_example/exp_example/params.json": `{"x": 5, "y": 5, "fixed": 26}` + "\n",
			"Branch_example/exp_example/space.json": `{"x": {"min": -5, "max": 5}, "y": {"min": -5, "max": 5}}`,
		})
	s := p.Run()
	equal(t, "evaluations", s.Run.Evaluations, 25)
	equal(t, "the experiment takes the best numbers", s.At(s.Run.Best).ID, "exp1.1.1")
	equal(t, "improved", s.At(2).Improved && s.At(2).Fitness < 10, true)
	contains(t, p.Read("Branch1/exp1.1.1/params.json"), `"fixed":26`)
}
