package event

import (
	"encoding/json"
	"strconv"
)

// Int is a whole number that may be absent. The zero value is absent.
type Int struct {
	N   int64
	Set bool
}

// Some returns the Int that holds n.
func Some(n int64) Int { return Int{N: n, Set: true} }

// MarshalJSON writes the number, or null when it is absent.
func (i Int) MarshalJSON() ([]byte, error) {
	if !i.Set {
		return []byte("null"), nil
	}
	return strconv.AppendInt(nil, i.N, 10), nil
}

// UnmarshalJSON reads a number or null.
func (i *Int) UnmarshalJSON(data []byte) error {
	*i = Int{Set: string(data) != "null"}
	return json.Unmarshal(data, &i.N)
}
