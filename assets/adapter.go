package assets

import "embed"

// Adapter holds what runs the evaluators of imported tasks, in python/adapter/.
//
//go:embed python/adapter
var Adapter embed.FS
