package ingest

import (
	"io/fs"
	"syscall"
)

// changeTime returns when a file last changed in any way. Unlike the time of its
// modification, no program can set it back.
func changeTime(info fs.FileInfo) int64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ctim.Nano()
	}
	return 0
}
