// Package safefile writes a file so that a reader sees the old content or the
// new, never a part. It also digests files and removes folders.
package safefile

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// TempPattern matches the temporary files that a killed Write leaves behind.
const TempPattern = ".clearai-*.tmp"

// buffers are used again, since most files are far smaller than one.
var buffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 64<<10) }}

// Write replaces the file at path with what write produces.
func Write(path string, perm fs.FileMode, write func(io.Writer) error) error {
	return WriteNamed(filepath.Dir(path), perm, func(w io.Writer) (string, error) { return filepath.Base(path), write(w) })
}

// WriteNamed is Write for a file of dir whose name is known only once it is written.
func WriteNamed(dir string, perm fs.FileMode, write func(io.Writer) (name string, err error)) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, TempPattern)
	if err != nil {
		return err
	}
	w := buffers.Get().(*bufio.Writer)
	defer buffers.Put(w)
	w.Reset(f)
	name, err := write(w)
	if err == nil {
		err = w.Flush()
	}
	if err = errors.Join(err, f.Chmod(perm), f.Close()); err == nil {
		err = os.Rename(f.Name(), filepath.Join(dir, name))
	}
	if err != nil {
		os.Remove(f.Name())
	}
	return err
}

// WriteBytes replaces the file at path with data.
func WriteBytes(path string, perm fs.FileMode, data []byte) error {
	return Write(path, perm, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// ReadInside reads a file of dir, and follows no link out of it.
func ReadInside(dir, name string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(name)
}
