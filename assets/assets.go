// Package assets holds the files that are built into the program.
package assets

import "embed"

// Workflows holds the workflow templates, in workflows/.
//
//go:embed workflows
var Workflows embed.FS

// Python holds the few Python helpers, in python/.
//
//go:embed python/*.py
var Python embed.FS
