package view

import "clearai/fold/ledger"

// RootItems returns, for each item, the outermost item that it is a part of:
// itself, if its parent is unknown or the parents form a ring.
func RootItems(items []ledger.Item) []*ledger.Item {
	const maxDepth = 16
	byKey := index(items, func(item *ledger.Item) string { return item.Key })
	roots := make([]*ledger.Item, len(items))
	for i := range items {
		root := &items[i]
		for depth := 0; byKey[root.Parent] != nil; depth++ {
			if root = byKey[root.Parent]; depth == maxDepth {
				root = &items[i]
				break
			}
		}
		roots[i] = root
	}
	return roots
}
