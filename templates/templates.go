// Package templates holds the files that are built into the program: HTML and
// Markdown templates, and the site's styles and scripts.
package templates

import "embed"

// FS holds every folder of this package but labels, which is a package itself.
//
//go:embed all:assets all:diff all:html all:init all:markdown all:review
var FS embed.FS
