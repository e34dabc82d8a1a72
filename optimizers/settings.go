package optimizers

// Settings choose and tune a strategy. The JSON names are the fields of an
// evolve node. A zero or nil field takes the strategy's default.
type Settings struct {
	Algorithm   string   `json:"algorithm"` // auto, ga, pso or random
	Population  int      `json:"population"`
	Elites      *int     `json:"elites"`
	Tournament  int      `json:"tournament"`
	Crossover   *float64 `json:"crossover"`
	Mutation    *float64 `json:"mutation"`
	Replacement string   `json:"replacement"`
	Topology    string   `json:"topology"`
	// Async lets Ask go on without waiting for a whole generation, at the price
	// of a result that depends on the order of the Tells.
	Async bool `json:"async"`

	Seed uint64 `json:"-"`
	// Budget is the number of evaluations that the caller plans, or 0 if unknown.
	// It is a hint: the caller ends the search, and may raise it on a restore.
	Budget int `json:"-"`
}
