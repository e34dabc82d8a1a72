package assets

import "embed"

// Scaffold holds, under scaffold/, the scripts that a new project starts with.
//
//go:embed scaffold/*.py
var Scaffold embed.FS
