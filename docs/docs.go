// Package docs holds the manual, so that the window can show it.
package docs

import "embed"

// Pages holds the manual's Markdown files and their pictures.
//
//go:embed *.md images
var Pages embed.FS
