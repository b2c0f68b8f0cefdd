package site

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"os"
)

// sum is the SHA-256 and the size of what was written to it.
type sum struct {
	hash.Hash
	size int64
}

func newSum() *sum { return &sum{Hash: sha256.New()} }

func (s *sum) Write(p []byte) (int, error) {
	s.size += int64(len(p))
	return s.Hash.Write(p)
}

func (s *sum) hex() string { return hex.EncodeToString(s.Sum(nil)) }

func sumOfFile(path string) (*sum, error) {
	s := newSum()
	f, err := os.Open(path)
	if err != nil {
		return s, err
	}
	defer f.Close()
	_, err = io.Copy(s, f)
	return s, err
}
