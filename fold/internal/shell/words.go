package shell

import (
	"strings"

	"clearai/ingest/plaintext"
)

// Words is a list of flags or of the names of programs.
type Words = plaintext.Words

// Operands returns the arguments that are neither flags nor the values of the
// flags in valued.
func Operands(args []string, valued Words) []string {
	var list []string
	for args = SkipFlags(args, valued); len(args) > 0; args = SkipFlags(args[1:], valued) {
		list = append(list, args[0])
	}
	return list
}

// SkipFlags returns the arguments from the first operand on.
func SkipFlags(args []string, valued Words) []string {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		if valued.Has(args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// After returns the argument that follows one of the flags, in any letter case.
func After(args []string, flags Words) (string, bool) {
	for i := 0; i+1 < len(args); i++ {
		if flags.Has(strings.ToLower(args[i])) {
			return args[i+1], true
		}
	}
	return "", false
}

// First returns the first of a list, or "" for an empty one.
func First(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[0]
}
