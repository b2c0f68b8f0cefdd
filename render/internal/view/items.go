package view

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"clearai/fold/ledger"
)

// ItemsPage returns the address of the items of a kind that have no task.
func ItemsPage(kind string) string {
	if kind == "" || len(kind) > 40 || strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz-") != "" {
		sum := sha256.Sum256([]byte(kind))
		kind = hex.EncodeToString(sum[:6])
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
			if root = byKey[root.Parent]; depth == maxDepth {
				root = &items[i]
				break
			}
		}
		roots[i] = root
	}
	return roots
}
