package jsonl

import "time"

// Time reads an RFC 3339 string as Unix milliseconds, and anything else as 0.
func (v Value) Time() int64 {
	var t time.Time
	if !v.IsString() || t.UnmarshalText(v.Word()) != nil {
		return 0
	}
	return max(t.UnixMilli(), 0)
}
