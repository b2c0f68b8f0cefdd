package view

import (
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/plaintext"
)

// ItemsPage returns the address of the items of a kind that have no task.
func ItemsPage(kind string) string {
	if kind == "" || len(kind) > 40 || strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz-") != "" {
		kind = plaintext.SHA256([]byte(kind))[:12]
	}
	return "items/kind-" + kind + ".html"
}

// RootItems returns, for each item, the outermost item that it is a part of:
// itself, if its parent is unknown or the parents form a ring.
func RootItems(items []ledger.Item) []*ledger.Item {
	const maxDepth = 16
	byKey := index(items, func(item *ledger.Item) string { return item.Key })
	roots := make([]*ledger.Item, len(items))
	for i := range items {
		root := &items[i]
		for depth := 0; byKey[root.Parent] != nil; depth++ {
			root = byKey[root.Parent]
			if depth == maxDepth {
				root = &items[i]
				break
			}
		}
		roots[i] = root
	}
	return roots
}

// IsBorrowed reports whether an event restates another session's, given the
// ranges of lines that its own session repeats.
func IsBorrowed(e *event.Event, repeated [][2]int) bool {
	return e.Inherited || slices.ContainsFunc(repeated, func(r [2]int) bool { return r[0] <= e.Line && e.Line <= r[1] })
}
