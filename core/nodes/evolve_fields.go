package nodes

import "cultivar/core/workflow"

var algorithmField = workflow.Field{
	Key: "algorithm", Label: "Algorithm", Kind: workflow.Choice, Default: "auto", Choices: []string{"auto", "ga", "pso", "random"},
	Help: "auto picks what suits the candidates and the budget. random is a control to compare with.",
}

// evolveFields say how long and how wide a search is.
var evolveFields = []workflow.Field{
	algorithmField,
	{Key: "population", Label: "Population", Kind: workflow.Integer, Help: "Individuals or particles, on each island. Empty leaves it to the algorithm."},
	{Key: "generations", Label: "Generations", Kind: workflow.Integer, Help: "End after this many. Empty goes on until the budget is spent."},
	{Key: "evaluations", Label: "Evaluations", Kind: workflow.Integer, Advanced: true, Help: "End after this many."},
	{Key: "budget_share", Label: "Share of the budget", Kind: workflow.Number, Max: 1, Advanced: true, Help: "End after this share of budget.evaluations, such as 0.5."},
	{Key: "async", Label: "Asynchronous", Kind: workflow.Bool, Default: false, Help: "Keeps every worker busy when evaluations vary in length. The result then depends on their timing."},
	{Key: "agents", Label: "Agents at once", Kind: workflow.Integer, Max: 1000, Advanced: true, Help: "Concurrent agent calls. Empty is the project's workers, which limits evaluations."},
}

// strategyFields are named as in optimizers.Settings. Empty ones take the algorithm's default.
var strategyFields = []workflow.Field{
	tuning("elites", "Elites", workflow.Integer, "GA: how many of the best survive a generation unchanged."),
	tuning("tournament", "Tournament size", workflow.Integer, "GA: how many compete to be a parent."),
	tuning("crossover", "Crossover rate", workflow.Number, "GA: the chance that a child has two parents."),
	tuning("mutation", "Mutation rate", workflow.Number, "GA: the chance that a crossed child is also mutated."),
	tuning("replacement", "Replacement", workflow.Choice, "GA: children displace all but the elites, or compete with their parents.", "generational", "best"),
	tuning("lifecycle", "Work lineages", workflow.Bool, "GA: each slot keeps its own history and conversation, and starts afresh when it stalls."),
	tuning("retire_window", "Retirement window", workflow.Integer, "Lineages: how many children may pass without progress."),
	tuning("retire_tolerance", "Retirement tolerance", workflow.Number, "Lineages: the least change that counts as progress."),
	tuning("failure_limit", "Failure limit", workflow.Integer, "Failures in a row that retire a lineage or resample a particle."),
	tuning("islands", "Islands", workflow.Integer, "GA: separate populations that exchange their best."),
	tuning("migrate_every", "Migration interval", workflow.Integer, "Islands: generations between exchanges."),
	tuning("migrants", "Migrants", workflow.Integer, "Islands: how many move each time."),
	tuning("niches", "Diversity metrics", workflow.List, "GA: the evaluator's metrics over which an archive keeps the best of each kind."),
	tuning("bins", "Bins", workflow.Integer, "Diversity archive: divisions along each metric."),
	tuning("topology", "Topology", workflow.Choice, "PSO: whose best a particle follows.", "ring", "global", "similarity"),
	tuning("neighbours", "Neighbours", workflow.Integer, "PSO: the ring's radius, or the number of most similar particles."),
	tuning("global_mix", "Global mix", workflow.Number, "PSO: the share of the social pull that the global best takes."),
	tuning("constriction", "Constriction", workflow.Number, "PSO: the factor that damps the velocity."),
	tuning("cognitive", "Cognitive pull", workflow.Number, "PSO: the pull of a particle's own best."),
	tuning("social", "Social pull", workflow.Number, "PSO: the pull of its neighbours' best."),
	tuning("velocity_clamp", "Velocity clamp", workflow.Number, "PSO: the longest step, as a share of the range."),
	tuning("realized", "Move from what was done", workflow.Bool, "PSO: go on from the change that was really made, not the one asked for."),
	tuning("edit_best", "Edit the best", workflow.Bool, "PSO of code or molecules: a particle edits its neighbourhood's best, not its own latest."),
}

func tuning(key, label string, kind workflow.FieldKind, help string, choices ...string) workflow.Field {
	return workflow.Field{Key: key, Label: label, Kind: kind, Help: help, Choices: choices, Advanced: true}
}
