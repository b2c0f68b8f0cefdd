package producer

import "slices"

// AppendNew appends a value that is not zero, unless the list has it.
func AppendNew[T comparable](list []T, value T) []T {
	var zero T
	if value == zero || slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

// CountFunc returns how many of a list's items match.
func CountFunc[T any](list []T, match func(T) bool) int {
	n := 0
	for _, item := range list {
		if match(item) {
			n++
		}
	}
	return n
}
