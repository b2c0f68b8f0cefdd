package ledgerjson

import (
	"reflect"
	"strings"
)

func jsonName(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return name
}

// optional reports whether the field is left out when it is empty.
func optional(f reflect.StructField) bool { return strings.Contains(string(f.Tag), ",omit") }
