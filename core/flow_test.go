package core_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"cultivar/core"
	. "cultivar/core/coretest"
	"cultivar/core/store"
)

// say is a node that appends a line to out/said.
func say(id, text string) string {
	return id + ` run_shell {"command": "echo ` + text + ` >> $ROOT/out/said"}`
}

func flowProject(t *testing.T, edges string, nodes ...string) *Project {
	return New(t, `"workflow": `+Graph(edges, nodes...))
}

func said(p *Project) string { return strings.Join(p.Lines("out/said"), ", ") }

func TestConditionsSwitchesAndVariables(t *testing.T) {
	p := flowProject(t, "start>count>pick pick>zero:0 pick>other:otherwise zero>more other>more more>count:true more>end:false",
		`count set_variables {"assignments": "count = (count ?? 0) + 1\nhalf = count / 2"}`,
		`pick switch {"expression": "count % 2", "cases": "0"}`, say("zero", "even {half}"), say("other", "odd {{ count * 10 }}"),
		`more condition {"expression": "count < 4 and True"}`)
	p.Run()
	equal(t, "path", said(p), "odd 10, even 1, odd 30, even 2")
}

func TestErrorsAreRetriedRoutedOrReported(t *testing.T) {
	p := flowProject(t, "start>flaky>slow>never slow>inner:error inner>never inner>caught:error caught>broken>never>end",
		`flaky run_shell {"command": "echo try >> out/said; [ $(wc -l < out/said) -ge 2 ]", "retries": 2}`,
		`slow python_script {"code": "import time; time.sleep(600)", "timeout": 0.2}`,
		`inner subloop {"sub_graph": `+Graph("start>raise>end", `raise python_script {"code": "raise KeyError('gone')"}`)+`}`,
		say("caught", "{last_error_node}"), `broken run_shell {"command": "test -e out/mended"}`, say("never", "after"))
	contains(t, p.Fail(), `node "broken"`, "status 1")
	equal(t, "path", said(p), "try, try, inner")

	p.Write("out/mended", "")
	p.Run()
	equal(t, "path once mended", said(p), "try, try, inner, after")
}

func TestFaultsOfAWorkflowNameTheirPlace(t *testing.T) {
	for want, workflow := range map[string]string{
		`node "a": "run_shel" is not a node type; did you mean "run_shell"?`: Graph("start>a>end", "a run_shel"),
		`node "a", field command: is empty`:                                  Graph("start>a>end", "a run_shell"),
		`node "a", field timout: unknown field; did you mean "timeout"?`:     Graph("start>a>end", `a run_shell {"command": "true", "timout": 3}`),
		`node "a/b", field expression: unexpected`:                           Graph("start>a>end", `a subloop {"sub_graph": `+Graph("start>b>end", `b condition {"expression": "1 +* 2"}`)+`}`),
		`node "start": its edge leads to "nowhere"`:                          Graph("start>nowhere"),
		`node "a": it only works inside an "evolve" node`:                    Graph("start>a>end", "a propose"),
		`node "a", field crossover`:                                          Graph("start>a>end", `a evolve {"crossover": 2}`),
		`there is no "start" node`:                                           `{"nodes": [], "edges": []}`,
		`"builtin:gaa" is not a template`:                                    `"builtin:gaa"`,
	} {
		contains(t, New(t, `"workflow": `+workflow).Fail(), want)
	}
}

func TestCheckFlagsNamesThatNothingSets(t *testing.T) {
	p := New(t, `"global_vars": {"greeting": "hi"}, "workflow": `+Graph("start>a>end", say("a", "{greting} {greeting}")))
	result, err := core.Check(context.Background(), p.Project, nil)
	Must(t, err)
	equal(t, "warnings", len(result.Warnings), 1)
	contains(t, result.Warnings[0], `node "a"`, `nothing sets "greting"; did you mean "greeting"?`)
	equal(t, "nothing ran", said(p), "")
}

func TestProducedTextStaysTextAndGlobalsGoInAsTyped(t *testing.T) {
	const hostile = `'; touch out/hit; "$(touch out/hit)" {tool} {{ 7*7 }}`
	p := New(t, `"global_vars": {"tool": "printf '%s\\n'"}, "workflow": `+Graph("start>read>use>end",
		`read run_shell {"command": "cat text", "output_vars": "text"}`,
		`use run_shell {"command": "{tool} {text} '{text}' \"{{ text }}\" > out/said"}`), Files{"text": hostile})
	p.Run()
	equal(t, "text", p.Read("out/said"), strings.Repeat(hostile+"\n", 3))
}

func TestStopResumesInsideSubloopsAndBranches(t *testing.T) {
	inner := Graph("start>first>wait>last>end", say("first", "first {worker_idx}"), say("last", "last {worker_idx} {mine}"),
		`wait run_shell {"command": "test -e out/go || sleep 600"}`)
	branch := Graph("start>own>deep>end", `own set_variables {"assignments": "mine = shared + worker_idx"}`, `deep subloop {"sub_graph": `+inner+`}`)
	p := flowProject(t, "start>set>once>fan>sum>end", `set set_variables {"assignments": "shared = 10\nmine = 0"}`, say("once", "once"),
		`fan parallel_loop {"workers": 2, "sub_graph": `+branch+`}`, say("sum", "{mine} {{ worker_results[1].mine }}"))
	engine := p.Start(core.Start{})
	for status := range engine.Statuses() {
		if status.Nodes["fan/deep/wait"].Active == 2 {
			break
		}
	}
	engine.Close()
	equal(t, "state", p.Snapshot().Run.State, store.Stopped)
	p.Write("out/go", "")
	p.Run()
	equal(t, "path", strings.Join(slices.Sorted(slices.Values(p.Lines("out/said"))), ", "), "0 11, first 0, first 1, last 0 10, last 1 11, once")
}

func TestPythonKeepsObjectsAcrossAResume(t *testing.T) {
	p := flowProject(t, "start>make>gate>use>which which>yes:Left which>end:right yes>end",
		`make python_script {"code": "import threading\ncontext.update(place=Path('/a/b'), whole=2.0, pair=(1, {3}), lock=threading.Lock())\nlogger.log('lone \\ud83d')"}`,
		`gate run_shell {"command": "echo {place} >> out/said; test -e out/go"}`,
		`use python_script {"code": "def kinds(): return [type(context[k]).__name__ for k in ('place', 'whole', 'pair')]\ncontext['kinds'] = ' '.join(kinds())"}`,
		`which condition_code {"code": "result = 'left'"}`, say("yes", "{kinds}"))
	p.Fail()
	p.Write("out/go", "")
	p.Run()
	equal(t, "path", said(p), "/a/b, /a/b, PosixPath float tuple")
	contains(t, p.Read(".cultivar/logs/run-1.log"), "lone")
}

func TestBreakpointsStepsApprovalAndChangedVariables(t *testing.T) {
	p := New(t, `"global_vars": {"word": "old"}, "workflow": `+strings.Replace(Graph("start>set>one>two>ask ask>end:approved ask>no:rejected no>tell>end",
		`set set_variables {"assignments": "n = 5"}`, say("one", "{word}"), say("two", "two"), `ask approval {"message": "Keep {n}?"}`,
		say("no", "{approval_comment}"), `tell notify {"message": "Done with {n}"}`), `"id": "one",`, `"id": "one", "breakpoint": true,`, 1))
	engine := p.Start(core.Start{Debug: true})
	until := func(reached func(core.Status) bool) core.Status {
		for status := range engine.Statuses() {
			if reached(status) || !status.Run.State.Live() {
				return status
			}
		}
		return core.Status{}
	}
	status := until(func(s core.Status) bool { return s.Nodes["one"].Waiting && s.Run.State == store.Paused })
	equal(t, "the context", status.Context["n"], any(5))
	Must(t, core.SetVariable(p.Project, "word", "new"))
	Must(t, engine.Send(core.Step{}))
	until(func(s core.Status) bool { return s.Nodes["two"].Waiting })
	equal(t, "after one step", said(p), "new")

	Must(t, engine.Send(core.Resume{}))
	question := until(func(s core.Status) bool { return len(s.Questions) > 0 }).Questions[0]
	equal(t, "question", question.Text, "Keep 5?")
	Must(t, engine.Send(core.Answer{ID: question.ID, Text: "too dear"}))
	equal(t, "notice", engine.Wait().Notices[0].Text, "Done with 5")
	equal(t, "path", said(p), "new, two, too dear")
}

func TestEndlessLoopKeepsOneCheckpointAndEndsWithItsMinutes(t *testing.T) {
	p := New(t, `"budget": {"minutes": 0.005}, "workflow": `+Graph("start>spin>spin", `spin set_variables {"assignments": "n = (n ?? 0) + 1"}`))
	contains(t, p.Run().Run.Message, "minutes")
}

func TestNodeCanBeTriedAloneWithoutATrace(t *testing.T) {
	p := New(t, Countdown+`, "workflow": `+Graph("start>a>b>end", `a run_shell {"command": "cat value.txt; echo {extra}", "output_vars": "seen"}`, "b nonsense"), CountdownSeed)
	g, err := core.LoadWorkflow(p.Project)
	Must(t, err)
	changed, err := core.TryNode(context.Background(), p.Project, g, "a", map[string]any{"extra": "x"}, nil)
	Must(t, err)
	equal(t, "output", changed["seen"], any("100000\nx"))
	_, err = store.OpenReader(p.Root)
	equal(t, "record", err, store.ErrNoRecord)
}

func TestRejectionNeverTakesTheWayOfAnApproval(t *testing.T) {
	p := flowProject(t, "start>ask>spend>end", "ask approval", say("spend", "spent"))
	engine := p.Start(core.Start{})
	for status := range engine.Statuses() {
		if len(status.Questions) > 0 {
			Must(t, engine.Send(core.Answer{ID: status.Questions[0].ID}))
			break
		}
	}
	equal(t, "state", engine.Wait().Run.State, store.Finished)
	equal(t, "path", said(p), "")
}

func TestHandledFailureOfOneWorkerSparesTheOthers(t *testing.T) {
	// Worker 0 times out while worker 1 is in the same interpreter.
	body := Graph("start>pick pick>hang:true pick>work:false hang>end work>tell>end", `pick condition {"expression": "worker_idx == 0"}`,
		`hang python_script {"code": "import time; time.sleep(600)", "timeout": 0.5}`,
		`work python_script {"code": "import time; time.sleep(1); context['sum'] = 3"}`, say("tell", "worked"))
	p := flowProject(t, "start>loop>end loop>caught:error caught>end", `loop parallel_loop {"sub_graph": `+body+`}`, say("caught", "{{ worker_results[1].sum }}"))
	p.Run()
	equal(t, "path", said(p), "worked, 3")
}

func TestCheckRefusesWhatARunWould(t *testing.T) {
	for fault, p := range map[string]*Project{
		"parent_exp":    countdown(t, 1, lower).Set("parent_exp", "Branch9/exp9.1.1"),
		"own variables": flowProject(t, "start>set>end", `set set_variables {"assignments": "rate = 2"}`).Set("global_vars.rate", 1),
	} {
		_, err := core.Check(t.Context(), p.Project, nil)
		contains(t, fmt.Sprint(err), fault)
	}
}

func TestPythonNodeRunsAsAScriptWould(t *testing.T) {
	const first = `from __future__ import annotations
import concurrent.futures, dataclasses, multiprocessing
@dataclasses.dataclass
class Trial:
    size: int = 3
def double(n): return 2 * n
with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context('fork')) as pool:
    context.update(trial=Trial(), doubled=pool.submit(double, 4).result(), seed=2**63 + 5)
os.chdir('out')
import helper`
	const second = `def typed(n: int): pass
context['found'] = f"{context['trial'].size} {Path('helper.py').exists()} {typed.__annotations__['n'] is int}"`
	script := func(id, code string) string { return id + ` python_script {"code": ` + strconv.Quote(code) + "}" }
	graph := Graph("start>first>second>tell>end", script("first", first), script("second", second), say("tell", "{doubled} {seed} {found}"))
	p := New(t, `"workflow": `+graph, Files{"helper.py": ""})
	p.Run()
	equal(t, "said", p.Read("out/said"), "8 9223372036854775813 3 True True\n")
}

func TestLateAnswerSettlesNoOtherQuestion(t *testing.T) {
	p := flowProject(t, "start>first first>second:approved second>yes:approved second>no:rejected yes>end no>end",
		`first approval {"message": "First?"}`, `second approval {"message": "Second?"}`, say("yes", "yes"), say("no", "no {approval_comment}"))
	engine := p.Start(core.Start{})
	asked := func(text string) func() bool {
		return func() bool {
			return slices.ContainsFunc((<-engine.Statuses()).Questions, func(q core.Question) bool { return q.Text == text })
		}
	}
	for _, open := range []string{"First?", "Second?"} {
		Await(t, open, asked(open))
		Must(t, core.Request{Action: core.RequestApprove, Question: "First?"}.Send(p.Project))
	}
	Must(t, core.Request{Action: core.RequestReject, Question: "Second?", Comment: "too dear"}.Send(p.Project))
	engine.Wait()
	equal(t, "said", said(p), "no too dear")
	contains(t, p.Read(".cultivar/logs/run-1.log"), "It was approved.", "It was rejected. too dear")
}
