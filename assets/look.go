package assets

import _ "embed" // for the files below

// Icon is the app's icon, as SVG.
//
//go:embed icon.svg
var Icon []byte

// Theme is JSON that maps each colour's name to its light and its dark value.
//
//go:embed theme.json
var Theme []byte

// Glyphs is JSON that maps each small icon's name to an SVG path on a 24-unit grid.
//
//go:embed glyphs.json
var Glyphs []byte

// IconPNG is the icon for what cannot draw SVG, such as a tray or a package.
//
//go:embed icon.png
var IconPNG []byte
