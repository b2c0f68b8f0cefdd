// Package filetype is the one list of the extensions by which clearai tells kinds of file apart.
package filetype

import (
	"path"
	"strings"

	"clearai/ingest/plaintext"
)

// Kind lists the extensions of a kind of file, in lower case and with a space before each.
// Kinds can be added together.
type Kind plaintext.Words

// The kinds.
const (
	Script Kind = " sh ps1 py js mjs ts rb bat"
	// Code is what people write for a program to read.
	Code = Script + " go cjs tsx jsx mts cts rs java kt kts php cs cpp cc hpp swift scala vue svelte lua dart ex exs elm clj astro" +
		" yml yaml toml sql css scss html proto graphql hcl nix"
	// Ambiguous extensions are also common names of members, as in response.json.
	Ambiguous Kind = " c h m r json jsonl txt xml csv tsv log lock ini cfg conf mod cmd ipynb gradle tf feature tex zig erl hs ml pl"

	Markup   Kind = " md mdx mdc markdown rst adoc asciidoc"
	Office   Kind = " pdf doc docx odt rtf pages pptx"
	Prose         = Markup + Office + " org txt"
	Workbook Kind = " xlsx xlsm xlsb xls ods numbers"
	Image    Kind = " png jpg jpeg gif webp avif ico svg bmp mp4 webm"

	Log Kind = " log out pid prof"
	// Records are logs where they lie among other logs.
	Records Kind = " json jsonl ndjson zstd"
	// Report is what a program's output is sent to, unless it generates source.
	Report    Kind = " json jsonl xml html csv tsv tap patch diff err gz"
	Temporary Kind = " tmp bak orig rej swp pyc tsbuildinfo ds_store coverage"
	Built     Kind = " exe o class test egg-info"
	// Package is a ZIP archive that holds no logs.
	Package Kind = " jar war whl apk docx xlsx pptx odt epub nupkg vsix npz"
)

// Has reports whether a path has one of the kind's extensions.
func (k Kind) Has(name string) bool { return plaintext.Words(k).Has(Extension(name)) }

// Extension returns a path's extension in lower case, without its dot.
func Extension(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }
