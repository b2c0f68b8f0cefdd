package ingest

import (
	"clearai/ingest/internal/dsh"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/saved"
)

// formats are tried in this order, and the first that recognises a file reads it.
var formats = []format.Format{
	saved.Format,
	dsh.Format,
}

// homes are searched for the project's sessions when no path is given.
var homes = []format.Home{
	dsh.Home,
}
