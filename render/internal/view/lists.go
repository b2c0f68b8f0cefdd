package view

// Filter returns the members of a list that are to be kept.
func Filter[T any](list []T, keep func(T) bool) []T {
	var kept []T
	for _, member := range list {
		if keep(member) {
			kept = append(kept, member)
		}
	}
	return kept
}

// Map converts every member of a list.
func Map[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, member := range list {
		converted[i] = convert(member)
	}
	return converted
}
