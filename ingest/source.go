package ingest

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
	"clearai/ingest/internal/lines"
)

// maxProblems is how many problems of one input are given one by one.
const maxProblems = 100

// content is the stored form of a Source.
type content interface {
	read(ctx context.Context, want Want, emit format.Emit) (digest string, err error)
	digest() (string, error)
}

// Read streams the source's events and returns the SHA-256 of the stored bytes
// that they came from. It is safe to read several sources at once.
func (s *Source) Read(ctx context.Context, want Want, emit func(*event.Event) error) (string, error) {
	if s.content == nil || s.Skipped != "" {
		return "", fmt.Errorf("%s is not read: %s", s.Name, s.Skipped)
	}
	problems, firstUnlisted := 0, 0
	digest, err := s.content.read(ctx, want, func(e *event.Event) error {
		if e.Kind == event.KindProblem {
			problems++
			if problems == maxProblems+1 {
				firstUnlisted = e.Line
			}
			if problems > maxProblems {
				return nil
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		return emit(e)
	})
	if err == nil {
		err = ctx.Err()
	}
	if err == nil && problems > maxProblems {
		err = emit(jsonl.Problem(firstUnlisted, fmt.Sprintf("%d more problems from this line on are not listed", problems-maxProblems)))
	}
	if err != nil {
		return "", err
	}
	return digest, nil
}

// Digest returns the SHA-256 of the source's stored bytes without decoding them.
func (s *Source) Digest() (string, error) {
	if s.content == nil {
		return "", fmt.Errorf("%s is not read: %s", s.Name, s.Skipped)
	}
	return s.content.digest()
}

// opener starts at the first of an input's stored bytes.
type opener func() (io.ReadCloser, error)

// lines adapts an opener to what a format reads.
func (open opener) lines(ctx context.Context) func() (format.Lines, error) {
	return func() (format.Lines, error) {
		stored, err := open()
		if err != nil {
			return nil, err
		}
		return lines.New(ctx, stored), nil
	}
}

// stream is a run of stored bytes in one format.
type stream struct {
	open   opener
	format *format.Format
	input  format.Input
}

// read hashes the bytes as they pass, so that the digest and the events agree
// even when the file grows. Of several passes, the last whole one counts.
func (s *stream) read(ctx context.Context, want Want, emit format.Emit) (string, error) {
	var digest string
	in := s.input
	in.Want = want
	in.Open = opener(func() (io.ReadCloser, error) {
		stored, err := s.open()
		if err != nil {
			return nil, err
		}
		return &hashing{ReadCloser: stored, sum: sha256.New(), digest: &digest, progress: want.Progress}, nil
	}).lines(ctx)
	if err := s.format.Read(in, emit); err != nil || ctx.Err() != nil {
		return "", err
	}
	if digest == "" {
		// The reader stopped at a limit or at damage, which it has reported.
		digest, _ = s.digest()
	}
	return digest, nil
}

func (s *stream) digest() (string, error) {
	stored, err := s.open()
	if err != nil {
		return "", err
	}
	defer stored.Close()
	sum := sha256.New()
	for more := true; more; more = lines.IsHole(err) {
		_, err = io.Copy(sum, stored)
	}
	if err != nil {
		return "", err
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

// hashing sets digest when it has been read to its end.
type hashing struct {
	io.ReadCloser
	sum      hash.Hash
	digest   *string
	progress func(bytes int)
}

func (h *hashing) Read(p []byte) (int, error) {
	n, err := h.ReadCloser.Read(p)
	h.sum.Write(p[:n])
	if h.progress != nil {
		h.progress(n)
	}
	if errors.Is(err, io.EOF) {
		*h.digest = hex.EncodeToString(h.sum.Sum(nil))
	}
	return n, err
}

// openFile opens a file as far as it reaches now, so that reading ends however
// fast an agent appends to it.
func openFile(dir fs.FS, name string) opener {
	return func() (io.ReadCloser, error) {
		file, err := dir.Open(name)
		if err != nil {
			return nil, err
		}
		info, err := file.Stat()
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		return struct {
			io.Reader
			io.Closer
		}{io.LimitReader(file, info.Size()), file}, nil
	}
}

// openSection reads bytes that someone else holds open.
func openSection(from io.ReaderAt, size int64) opener {
	return func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(from, 0, size)), nil }
}

// cause words an error without the path that it may carry.
func cause(err error) string {
	if p, ok := errors.AsType[*fs.PathError](err); ok {
		err = p.Err
	}
	if err.Error() == "path escapes from parent" { // os.Root's, which has no name to test for
		return "it leads out of the folder that is searched; give its target as a PATH"
	}
	return err.Error()
}
