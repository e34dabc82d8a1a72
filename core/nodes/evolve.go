package nodes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/core/candidates"
	"cultivar/core/candidates/files"
	"cultivar/core/flow"
	"cultivar/core/jsonfile"
	"cultivar/core/lab"
	"cultivar/core/ledger"
	"cultivar/core/search"
	"cultivar/core/store"
	"cultivar/core/template"
	"cultivar/core/workflow"
	"cultivar/optimizers"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "evolve", Title: "Evolve", Group: workflow.GroupSearch, CanFail: true,
			Help: "Searches with a genetic algorithm, a swarm or at random. The graph inside it is the life of one candidate. " +
				"It ends at its own limits or the run's budget.",
			Fields:  slices.Concat(evolveFields, strategyFields),
			NewBody: func() *workflow.Graph { return chain("start", "evaluate", "end") },
			Summary: summarizeEvolve,
			Sets:    sets("generation", "lineage", "operator", "candidate", "parent_metric", "parent_result", "parent_feedback"),
			Check: func(config workflow.Config) (string, error) {
				_, err := StrategySettings(config)
				if fault := new(optimizers.SettingError); errors.As(err, &fault) {
					return fault.Field, errors.New(fault.Message)
				}
				return "", err
			},
		},
		Effect:    flow.Journaled,
		SpentPort: new(""),
		Run:       runEvolve,
	})
}

var algorithmNames = map[string]string{"auto": "Auto", "ga": "GA", "pso": "PSO", "random": "Random"}

func summarizeEvolve(config workflow.Config) string {
	parts := []string{algorithmNames[config.Text("algorithm")]}
	for _, field := range []string{"population", "generations", "evaluations"} {
		if n := config.Int(field); n > 0 {
			parts = append(parts, fmt.Sprint(field, " ", n))
		}
	}
	return strings.Join(parts, " · ")
}

// StrategySettings reads the strategy that an evolve node's settings describe.
func StrategySettings(config workflow.Config) (settings optimizers.Settings, err error) {
	given := map[string]any{"algorithm": config["algorithm"], "population": config["population"], "async": config["async"]}
	for _, field := range strategyFields {
		if given[field.Key] = config[field.Key]; field.Kind == workflow.List {
			given[field.Key] = config.List(field.Key)
		}
	}
	data, err := json.Marshal(given)
	if err == nil {
		err = jsonfile.Decode("", "", data, &settings, jsonfile.RefuseUnknown)
	}
	return settings, cmp.Or(err, settings.Validate())
}

// SearchSpace returns what an evolve node with these settings searches.
func SearchSpace(bench *lab.Bench, settings optimizers.Settings) search.Space {
	if breeder, ok := bench.Kind.(candidates.Breeder); ok {
		return guided{breeder.Dimensions(), breeder.Distance, breeder.Tune}
	}
	if bench.Files == nil {
		return bench.Kind
	}
	if settings.Topology == optimizers.Similarity {
		return guided{dimensions: files.Dimensions, distance: bench.Files.Distance}
	}
	return guided{dimensions: files.Dimensions}
}

// guided is the space of a search whose candidates are made in its body.
type guided struct {
	dimensions int
	distance   func(a, b string) float64
	tune       func(optimizers.Settings) optimizers.Settings // may be nil
}

func (g guided) Search(settings optimizers.Settings) (optimizers.Strategy[any], error) {
	if g.tune != nil {
		settings = g.tune(settings)
	}
	strategy, err := optimizers.NewGuided(settings, g.dimensions, g.distance)
	if err != nil {
		return nil, err
	}
	return optimizers.Erase(strategy), nil
}

func (guided) Encode(any) []byte { return nil }

func runEvolve(ctx context.Context, step *flow.Step) error {
	s, err := describeSearch(step)
	if err != nil {
		return err
	}
	if body := step.BodyTypes(); step.Lab.Scorer == nil || !onlyEvaluates(body) {
		name := func(trial *search.Trial) string { return strconv.Itoa(trial.Ticket) }
		s.BodyKey = func(trial *search.Trial) string { return step.BranchKey(name(trial)) }
		s.Body = func(ctx context.Context, trial *search.Trial) error {
			prepare := func(inner *flow.Step) error { return enterTrial(inner, trial) }
			_, err := step.RunBranch(ctx, flow.Branch{Name: name(trial), Task: trial, Prepare: prepare})
			return err
		}
	}
	result, err := s.Run(ctx)
	if err != nil && !ledger.IsSpent(err) {
		return err
	}
	if result.Reason != "" {
		step.Log().Infof("%s is over. %s", s.Label, result.Reason)
		step.Lab.Conclusion.Store(new("The search is over. " + result.Reason))
	}
	step.Show(result.Reason)
	return cmp.Or(showBest(step), err)
}

func onlyEvaluates(body map[string]int) bool {
	for name := range body {
		if !slices.Contains([]string{"start", "evaluate", "end", "note"}, name) {
			return false
		}
	}
	return body["evaluate"] == 1
}

func describeSearch(step *flow.Step) (search.Search, error) {
	l := step.Lab
	settings, err := StrategySettings(step.Settings)
	if err != nil {
		return search.Search{}, err
	}
	s := search.Search{
		Lab: l, Key: step.Key("search"), Label: cmp.Or(step.Label(), algorithmNames[settings.Algorithm]),
		Space: SearchSpace(&l.Bench, settings), Settings: settings, Wait: step.Monitor().Wait,
		Generations: step.Settings.Int("generations"), Evaluations: step.Settings.Int("evaluations"),
		Concurrency: l.Project.Parallelism(), Abandons: step.HandlesErrors(),
	}
	if _, s.Deferred = s.Space.(guided); s.Deferred && l.Paid {
		s.Concurrency += l.Callers // so that the agents work while the evaluators do
	}
	if share := step.Settings.Number("budget_share"); share > 0 {
		allowed := int(math.Ceil(share * float64(l.Ledger.Run().Budget.Evaluations)))
		if allowed == 0 {
			return s, errors.New("budget_share is a share of budget.evaluations, which is not set; set that, or give the node evaluations instead")
		}
		s.Evaluations = min(allowed, cmp.Or(s.Evaluations, allowed))
	}
	s.Settings.Seed = step.Seed()
	return s, l.Ledger.Do(func(book *ledger.Book) error {
		baseline, err := book.Get(book.Run.Baseline)
		if err != nil || baseline.Status != store.StatusScored {
			return nil //nolint:nilerr // a search can do without
		}
		candidate, _ := l.Kind.Baseline()
		if s.Deferred {
			candidate, s.Parent = optimizers.Guided{}, baseline.Seq
		}
		s.Settings.Founders = append(s.Settings.Founders, search.Outcome(l.Kind, baseline, candidate, l.Maximize))
		return nil
	})
}

// enterTrial gives the body of an evolve node its variables.
func enterTrial(step *flow.Step, trial *search.Trial) error {
	e, err := step.Lab.Ledger.Get(trial.Seq)
	if err != nil {
		return err
	}
	candidate, _ := jsonfile.Value(e.Candidate) // a bred candidate is yet to be made
	step.Adopt(e)
	step.Set("candidate", template.Normalize(candidate))
	step.Set("generation", e.Generation)
	step.Set("lineage", e.Lineage)
	step.Set("operator", e.Operator)
	step.Set("parent_metric", nil)
	step.Set("parent_result", "")
	step.Set("parent_feedback", "")
	if len(e.Parents) == 0 {
		return nil
	}
	parent, err := step.Lab.Ledger.Get(e.Parents[0])
	if err != nil {
		return err
	}
	return showParent(step, parent)
}
