package ingest

import (
	"clearai/ingest/internal/claude"
	"clearai/ingest/internal/codex"
	"clearai/ingest/internal/dsh"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/judge"
	"clearai/ingest/internal/saved"
	"clearai/ingest/internal/table"
)

// formats are tried in this order, and the first that recognises a file reads it.
var formats = []format.Format{
	saved.Format,
	dsh.Format,
	claude.Format,
	codex.Format,
	judge.Format,
	table.Format,
}
