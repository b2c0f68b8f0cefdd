// Package digest names values by their content.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
)

// Of returns a short digest of values that JSON can express.
func Of(values ...any) string {
	h := sha256.New()
	if err := json.NewEncoder(h).Encode(values); err != nil {
		panic(err) // only for a type that JSON cannot express
	}
	return hex.EncodeToString(h.Sum(nil)[:12])
}
