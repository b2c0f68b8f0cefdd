package safefile

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"os"
)

// Sum is the SHA-256 and the size of what was written to it.
type Sum struct {
	hash    hash.Hash
	Written int64
}

// NewSum returns the sum of nothing.
func NewSum() *Sum { return &Sum{hash: sha256.New()} }

func (s *Sum) Write(p []byte) (int, error) {
	s.Written += int64(len(p))
	return s.hash.Write(p)
}

// Hex returns the digest in hexadecimal.
func (s *Sum) Hex() string { return hex.EncodeToString(s.hash.Sum(nil)) }

// SumOf returns the sum of a file, or of as much as could be read.
func SumOf(path string) (*Sum, error) {
	s := NewSum()
	f, err := os.Open(path)
	if err != nil {
		return s, err
	}
	defer f.Close()
	_, err = io.Copy(s, f)
	return s, err
}
