package ingest

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"clearai/ingest/internal/clearfolder"
	"clearai/ingest/internal/format"
)

// clear takes a folder as one source if it is ClearAI's, and says whether it is.
func (w *walk) clear(dir string) bool {
	files, err := fs.Sub(w.tree.FS, dir)
	if err != nil {
		return false
	}
	names := clearfolder.Files(files)
	if len(names) == 0 {
		return false
	}
	for i, name := range names {
		names[i] = path.Join(dir, name)
	}
	infos := w.tree.stat(names...)
	s := w.tree.source(dir)
	s.Header = clearfolder.Header()
	s.content = clearFiles{files}
	s.File = ""
	s.Stamp = w.tree.stamp(s.place+strings.Join(names, "\x00"), infos...)
	for _, info := range infos {
		s.Size += info.Size()
	}
	w.sources = append(w.sources, s)
	return true
}

// clearFiles is the content of a clear/ folder.
type clearFiles struct{ dir fs.FS }

func (c clearFiles) read(_ context.Context, _ Want, emit format.Emit) (string, error) {
	digest, err := c.digest()
	if err != nil {
		return "", err
	}
	return digest, clearfolder.Read(c.dir, emit)
}

// digest is the SHA-256 of what sha256sum prints for the files, in order.
func (c clearFiles) digest() (string, error) {
	sum := sha256.New()
	for _, name := range clearfolder.Files(c.dir) {
		digest, _ := (&stream{open: openFile(c.dir, name)}).digest() // reading reports the file
		fmt.Fprintf(sum, "%s  %s\n", digest, name)
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}
