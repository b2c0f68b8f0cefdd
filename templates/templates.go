// Package templates holds the files that are built into the program: HTML and
// Markdown templates, the site's styles and scripts, and the labels.
package templates

import "embed"

// FS holds every folder of this package.
//
//go:embed all:*/*
var FS embed.FS
