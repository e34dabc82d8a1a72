package optimizers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Settings choose and tune a strategy. The JSON names are the fields of an
// evolve node. A zero or nil field takes the strategy's default, and a strategy
// ignores the fields of the others.
type Settings struct {
	Algorithm  string `json:"algorithm"`  // auto, ga, pso or random
	Population int    `json:"population"` // of each island
	// Async lets Ask go on without waiting for a whole generation, at the price
	// of a result that depends on the order of the Tells.
	Async bool `json:"async"`

	Elites      *int     `json:"elites"`
	Tournament  int      `json:"tournament"`
	Crossover   *float64 `json:"crossover"`
	Mutation    *float64 `json:"mutation"`
	Replacement string   `json:"replacement"` // generational or best

	// Lifecycle gives every slot a work lineage, which retires when it stalls.
	Lifecycle       bool     `json:"lifecycle"`
	RetireWindow    int      `json:"retire_window"`
	RetireTolerance *float64 `json:"retire_tolerance"`
	// FailureLimit is how many failures in a row retire a lineage or resample a particle.
	FailureLimit int `json:"failure_limit"`

	Islands      int `json:"islands"`
	MigrateEvery int `json:"migrate_every"` // generations
	Migrants     int `json:"migrants"`

	// Niches names the metrics that span the diversity archive.
	Niches []string `json:"niches"`
	Bins   int      `json:"bins"` // along each of them

	Topology string `json:"topology"` // ring, global or similarity
	// Neighbours is the ring's radius, or the number of most similar particles.
	Neighbours    int      `json:"neighbours"`
	GlobalMix     *float64 `json:"global_mix"` // the share of the social pull that the global best takes
	Constriction  float64  `json:"constriction"`
	Cognitive     *float64 `json:"cognitive"`
	Social        *float64 `json:"social"`
	VelocityClamp float64  `json:"velocity_clamp"` // as a share of the box's width
	// Realized moves a particle on from what was evaluated, not from what it proposed.
	Realized *bool `json:"realized"`
	// EditBest has a guided particle edit its neighbourhood's best candidate, not its own latest.
	EditBest *bool `json:"edit_best"`

	Seed uint64 `json:"-"`
	// Budget is the number of evaluations that the caller plans, or 0 if unknown.
	// It is a hint: the caller ends the search, and may raise it on a restore.
	Budget int `json:"-"`
	// Founders are candidates scored before the search, such as the baseline.
	Founders []Outcome[any] `json:"-"`
}

// The values of Settings.Algorithm, Replacement and Topology.
const (
	Auto   = "auto"
	GA     = "ga"
	PSO    = "pso"
	Random = "random"

	ReplaceGenerational = "generational" // children displace all but the elites
	ReplaceBest         = "best"         // children and parents compete

	Ring       = "ring"
	Global     = "global"
	Similarity = "similarity"
)

// MaxPopulation bounds the population of all islands together.
const MaxPopulation = 1_000_000

// SettingError is a fault in one field of the Settings.
type SettingError struct {
	Field   string // its JSON name
	Message string
}

func (e *SettingError) Error() string { return e.Field + ": " + e.Message }

func refuse(field, format string, args ...any) error {
	return &SettingError{field, fmt.Sprintf(format, args...)}
}

// Validate returns a *SettingError for the first field that no strategy could accept.
func (s Settings) Validate() error {
	return cmp.Or(
		oneOf("algorithm", s.Algorithm, Auto, GA, PSO, Random),
		oneOf("replacement", s.Replacement, ReplaceGenerational, ReplaceBest),
		oneOf("topology", s.Topology, Ring, Global, Similarity),
		within("population", &s.Population, MaxPopulation),
		within("elites", s.Elites, MaxPopulation),
		within("tournament", &s.Tournament, 1000),
		within("crossover", s.Crossover, 1),
		within("mutation", s.Mutation, 1),
		within("retire_window", &s.RetireWindow, 10_000),
		within("retire_tolerance", s.RetireTolerance, 1e300),
		within("failure_limit", &s.FailureLimit, MaxPopulation),
		within("islands", &s.Islands, MaxPopulation/max(100, s.Population)),
		within("migrate_every", &s.MigrateEvery, MaxPopulation),
		within("migrants", &s.Migrants, MaxPopulation),
		within("bins", &s.Bins, 1000),
		within("neighbours", &s.Neighbours, MaxPopulation),
		within("global_mix", s.GlobalMix, 1),
		within("constriction", &s.Constriction, 1),
		within("cognitive", s.Cognitive, 10),
		within("social", s.Social, 10),
		within("velocity_clamp", &s.VelocityClamp, 1),
		s.validateFeatures(),
	)
}

// validateFeatures refuses what would otherwise be asked for and silently not happen.
func (s Settings) validateFeatures() error {
	const needsGA = `needs "algorithm": "ga"`
	other := s.Algorithm == PSO || s.Algorithm == Random
	switch {
	case other && s.Lifecycle:
		return refuse("lifecycle", needsGA)
	case other && s.Islands > 1:
		return refuse("islands", needsGA)
	case other && len(s.Niches) > 0:
		return refuse("niches", needsGA)
	case slices.Contains(s.Niches, ""):
		return refuse("niches", "must list the names of the evaluator's metrics, but one is empty")
	}
	return nil
}

func (s Settings) wantsGA() bool { return s.Lifecycle || s.Islands > 1 || len(s.Niches) > 0 }

func oneOf(field, value string, allowed ...string) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return refuse(field, "must be one of %s, not %q", strings.Join(allowed, ", "), value)
}

func within[N int | float64](field string, value *N, most N) error {
	if value == nil || (*value >= 0 && *value <= most) {
		return nil
	}
	return refuse(field, "must be from 0 to %v, not %v", most, *value)
}

func valueOr[T any](given *T, fallback T) T {
	if given == nil {
		return fallback
	}
	return *given
}
