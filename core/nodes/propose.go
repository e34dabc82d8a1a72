package nodes

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"cultivar/agents"
	"cultivar/core/breed"
	"cultivar/core/candidates"
	"cultivar/core/flow"
	"cultivar/core/lab"
	"cultivar/core/ledger"
	"cultivar/core/search"
	"cultivar/core/workflow"
	"cultivar/optimizers"
)

const proposePrompt = `{task}

{{ instruction }}
{% if parent_metric is not none %}
The parent {{ parent_result }}; {{ goal }}.
{% endif %}{% if parent_feedback %}The evaluator said of it: {{ parent_feedback }}
{% endif %}{% if hint %}
The researcher's hint: {{ hint }}
{% endif %}{% if experience %}
{{ experience }}
{% endif %}{% if passages %}
{{ passages }}
{% endif %}{% if rejection %}
Your last proposal was rejected, so mend it: {{ rejection }}
{% endif %}`

// The variables that pass between propose, express and reflect.
const (
	attemptName      = "attempt"
	proposalName     = "proposal"
	rejectionName    = "rejection"
	conversationName = "conversation"
	unansweredName   = "proposal_error"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "propose", Title: "Propose", Group: workflow.GroupSearch, CanFail: true, Paid: true,
			Help: "Inside Evolve: has an agent, or the candidates' own operators, change the parent and state a hypothesis.",
			Fields: []workflow.Field{
				{Key: "prompt", Label: "Prompt", Kind: workflow.Template, Default: proposePrompt, Required: true, Help: "Tell the agent what to do. instruction holds what the search asks for."},
				modelField,
				timeoutField(1200),
			},
			Summary: func(config workflow.Config) string { return cmp.Or(config.Text("model"), "change and hypothesis") },
			Sets:    sets("instruction", "experience", "hint", "passages", attemptName, proposalName, conversationName),
		},
		Effect:     flow.Journaled,
		OwnTimeout: true,
		Fits:       needsEvolve,
		Run:        runPropose,
	})
}

// bredTrial returns the trial whose candidate the node has to make. It is nil where
// the search's own operators have already made it.
func bredTrial(step *flow.Step) (*search.Trial, error) {
	trial, inside := step.Task().(*search.Trial)
	if !inside {
		return nil, errOutsideEvolve
	}
	if _, bred := trial.Candidate.(optimizers.Guided); !bred {
		return nil, nil
	}
	return trial, nil
}

// UsesAgent reports whether the nodes of an evolve body call a model: always for
// code, and for other bred candidates once the project or the node names one.
func UsesAgent(bench *lab.Bench, settings workflow.Config) bool {
	_, breeds := bench.Kind.(candidates.Breeder)
	agent := bench.Project.Agent
	named := agent.Backend != "" || agent.Model != "" || len(agent.Models) > 0 || settings.Text("model") != ""
	return bench.Files != nil || breeds && named
}

func attempts(step *flow.Step) int {
	count, _ := step.Get(attemptName)
	n, _ := count.(int)
	return n
}

func runPropose(ctx context.Context, step *flow.Step) error {
	trial, err := bredTrial(step)
	if err != nil || trial == nil {
		return err
	}
	attempt := attempts(step) + 1
	family, err := breed.Gather(step.Lab, trial, attempt)
	if err != nil {
		return err
	}
	var proposal string
	if UsesAgent(&step.Lab.Bench, step.Settings) {
		proposal, err = askForProposal(ctx, step, family)
	} else {
		proposal, err = family.Operate(ctx)
	}
	// A call that failed is one more proposal to reject.
	unanswered := ""
	if agents.KindOf(err) == agents.Failed && ledger.Recoverable(err) || errors.As(err, new(candidates.Rejection)) {
		unanswered, err = err.Error(), nil
	}
	if err != nil {
		return err
	}
	step.Set(attemptName, attempt)
	step.Set(proposalName, proposal)
	step.Set(unansweredName, unanswered)
	step.Show(cmp.Or(unanswered, proposal))
	return nil
}

func askForProposal(ctx context.Context, step *flow.Step, family *breed.Family) (string, error) {
	briefing, err := family.Brief(ctx, step.Key("hint"), shownHits(step))
	if err != nil {
		return "", err
	}
	if attempts(step) == 0 {
		step.Set(rejectionName, "")
		step.Set(conversationName, briefing.Conversation)
		step.Set("hint", briefing.Hint)
	}
	step.Set("instruction", briefing.Instruction)
	step.Set("experience", briefing.Experience)
	step.Set("passages", step.Text("passages"))
	request, err := agentRequest(step, "prompt")
	if err != nil {
		return "", err
	}
	request.Prompt = strings.TrimSpace(request.Prompt) + "\n\n" + briefing.Format
	request.Conversation, request.Schema = step.Text(conversationName), briefing.Schema
	if step.Lab.Files != nil {
		request.Rules, request.NeedEdit = step.Lab.Files.Rules(), true
	}
	reply, err := step.Lab.Ask(ctx, request)
	if err != nil {
		return "", err
	}
	step.Set(conversationName, reply.Conversation)
	return cmp.Or(string(reply.Value), reply.Text), nil
}
