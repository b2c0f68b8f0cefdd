package table

import (
	"path"
	"slices"
	"strings"

	"clearai/ingest/filetype"
	"clearai/ingest/plaintext"
)

// The forms of a table.
const (
	formJSON     = "JSON"
	formYAML     = "YAML"
	formMarkdown = "Markdown"
	formCSV      = "CSV"
)

func formOfName(name string) string {
	switch filetype.Extension(name) {
	case "json", "jsonc", "json5":
		return formJSON
	case "yaml", "yml":
		return formYAML
	case "md", "markdown", "mdx":
		return formMarkdown
	case "csv", "tsv":
		return formCSV
	}
	return ""
}

// HasForm reports whether a file's extension is that of a form that is read.
func HasForm(name string) bool { return formOfName(name) != "" }

// IsNamed reports whether a name such as truth-table.zh-CN.md or Truth_Table.xlsx
// promises a table. truth-table.schema.json and truth_table.py do not.
func IsNamed(name string) bool {
	stem, rest, _ := strings.Cut(strings.ToLower(name), ".")
	return plaintext.Words("truth-table truth_table truthtable").Has(strings.ReplaceAll(stem, " ", "-")) && !strings.Contains(rest, "schema.") &&
		(HasForm(name) || Advice(name) != "" || rest == "txt")
}

// IsWorkbook reports whether a file is named as a spreadsheet program's own.
func IsWorkbook(name string) bool {
	return filetype.Workbook.Has(name)
}

// Advice says what to do about a table whose extension shows that it is in a
// form that is not read. It returns "" for any other name.
func Advice(name string) string {
	switch ext := filetype.Extension(name); {
	case IsWorkbook(name):
		return "a ." + ext + " spreadsheet is not read; save it as CSV (UTF-8)"
	case plaintext.Words("docx doc odt rtf pages pdf html htm xml toml rst adoc org").Has(ext):
		return "a ." + ext + " file is not read as a truth table; save it as CSV, Markdown, YAML or JSON"
	}
	return ""
}

// ExportOf returns the sibling that holds a table again in a form that is read, or "".
func ExportOf(name string, siblings []string) string {
	stem := func(name string) string { return strings.ToLower(strings.TrimSuffix(name, path.Ext(name))) }
	i := slices.IndexFunc(siblings, func(s string) bool { return HasForm(s) && stem(s) == stem(name) })
	if i < 0 {
		return ""
	}
	return siblings[i]
}
