package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cultivar/agents"
	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/ui/style"
)

var (
	errProposalOpen = errors.New("apply or discard the proposal first")
	errUnreadable   = errors.New("correct the workflow's file first, or name another in the project's settings")
	errStopped      = errors.New("it was stopped")
)

// proposal is an agent's change, on show but not yet made.
type proposal struct {
	graph *workflow.Graph
	wish  string
}

func (e *Editor) askForWish() {
	e.options.Permit(func() {
		style.AskText(e.options.Window, "What should the agent change?", e.lastWish, "Propose", e.wish)
	})
}

// wish has the project's agent propose a change.
func (e *Editor) wish(text string) {
	if e.lastWish = text; strings.TrimSpace(text) == "" {
		return
	}
	e.closeProposal()
	project, graph := e.project, e.Graph()
	wish := edit.Wish{Text: text, Level: e.level, Selection: e.board.Selection()}
	e.showBanner(style.Running, "The agent is working on “"+text+"”…", style.NewButton("Stop", "", func() {
		e.asking.Cancel()
		e.hideBanner()
	}))
	e.waiting = true
	e.asking.Load(func(ctx context.Context) (edit.Proposal, error) { return propose(ctx, e.catalog, project, graph, wish) },
		func(answer edit.Proposal, err error) { e.showProposal(text, answer, err) })
	e.Focus()
}

// propose sends back to the agent any answer that cannot be applied, or that would keep the workflow from running.
func propose(ctx context.Context, catalog workflow.Catalog, p *project.Project, g *workflow.Graph, wish edit.Wish) (answer edit.Proposal, err error) {
	agent, err := core.OpenAgent(p)
	if err != nil {
		return answer, err
	}
	wish.Variables = core.Variables(p, g)
	prompt, err := edit.Prompt(catalog, g, wish)
	if err != nil {
		return answer, err
	}
	known := core.Problems(p, g)
	check := func(reply agents.Reply) (err error) {
		if answer, err = edit.ReadProposal(reply.Value); err != nil {
			return err
		}
		changed, err := answer.Apply(catalog, g)
		if err != nil {
			return err
		}
		for _, problem := range core.Problems(p, changed) {
			if !problem.Warning && !slices.Contains(known, problem) {
				err = errors.Join(err, problem.In(""))
			}
		}
		return err
	}
	_, err = agent.Call(ctx, agents.Request{Prompt: prompt, ReadOnly: true, Schema: []byte(edit.ProposalSchema), Check: check, Patience: time.Minute})
	return answer, err
}

// showProposal applies the operations anew, since the user may have gone on editing.
func (e *Editor) showProposal(wish string, answer edit.Proposal, err error) {
	var graph *workflow.Graph
	if err == nil {
		graph, err = answer.Apply(e.catalog, e.Graph())
	}
	retry := style.NewButton("Ask again", "", e.askForWish)
	switch {
	case err != nil:
		e.showBanner(style.Failure, "No change was proposed: "+err.Error(), retry, e.dismissButton())
		return
	case len(answer.Operations) == 0:
		e.showBanner(style.Warning, "The agent changed nothing. "+answer.Summary, retry, e.dismissButton())
		return
	case e.typing(): // a preview would refuse the next letter
		e.showBanner(style.Success, answer.Summary, e.dismissButton(), style.NewButton("Show it", "", func() {
			e.Focus()
			e.showProposal(wish, answer, nil)
		}).Primary())
		return
	}
	e.proposal = &proposal{graph, wish}
	e.showBanner(style.Success, answer.Summary+" "+tallyChanges(e.Graph(), graph),
		style.NewButton("Discard", "", e.closeProposal).WithTip("Escape"), style.NewButton("Apply", "", e.applyProposal).Primary().WithTip("Enter"))
	e.display()
	if level := answer.Operations[0].In; edit.Level(graph, level) != nil {
		e.enter(level)
	}
	e.board.Fit()
}

func tallyChanges(before, after *workflow.Graph) string {
	counts := map[edit.Change]int{}
	for _, change := range edit.Compare(before, after) {
		counts[change]++
	}
	return fmt.Sprintf("(%d new, %d changed, %d removed)", counts[edit.Added], counts[edit.Changed], counts[edit.Removed])
}

func (e *Editor) applyProposal() {
	e.document.Replace(edit.Step{Name: e.proposal.wish, Level: e.level}, e.proposal.graph)
	e.lastWish = ""
	e.closeProposal()
}

func (e *Editor) closeProposal() {
	if e.proposal != nil {
		e.proposal = nil
		e.hideBanner()
		e.display()
		e.Focus()
	}
}

func (e *Editor) proposedChanges() map[string]edit.Change {
	if e.proposal == nil {
		return nil
	}
	return edit.Compare(edit.Level(e.Graph(), e.level), e.shownLevel())
}

func (e *Editor) removedByProposal() *workflow.Graph {
	var removed workflow.Graph
	for id, change := range e.proposedChanges() {
		if change == edit.Removed {
			removed.Nodes = append(removed.Nodes, edit.Level(e.Graph(), e.level).Node(id))
		}
	}
	return &removed
}
