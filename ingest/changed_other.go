//go:build !linux && !darwin

package ingest

import "io/fs"

// changeTime would return when a file last changed in any way, which this system does not tell.
func changeTime(fs.FileInfo) int64 { return 0 }
