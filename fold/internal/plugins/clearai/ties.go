package clearai

import (
	"slices"
	"strings"
	"unicode"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/ledger"
)

// ties returns, by a term's key, the claims and items that speak of the term.
// Each appears once, with the closest of its ties.
func (x *writer) ties(claims []ledger.Claim, items []ledger.Item) map[string][]ledger.Tie {
	byID, names := x.termNames()
	defined := map[string][]string{}
	for _, f := range x.base.Facts {
		defined[x.keys[f]] = f.DefinedTerms()
	}
	ties := map[string][]ledger.Tie{}
	tie := func(key, kind string, terms ...string) {
		for _, term := range terms {
			if list := ties[term]; len(list) == 0 || list[len(list)-1].Key != key {
				ties[term] = append(list, ledger.Tie{Key: key, Kind: kind, Inferred: kind == ledger.TieMentions})
			}
		}
	}
	tieNamed := func(key, text string, notes payload.Notes) {
		for id := range strings.SplitSeq(notes.Get("about"), ", ") {
			tie(key, ledger.TieAbout, byID[id]...)
		}
		tie(key, ledger.TieMentions, names.foundIn(text)...)
	}
	for _, c := range claims {
		if c.PromotedTo != "" {
			continue
		}
		for _, a := range c.Assertions {
			tie(c.Key, ledger.TieAsserts, a.Subject, a.Predicate, a.Object)
		}
		for _, id := range defined[c.Key] {
			tie(c.Key, ledger.TieDefines, byID[id]...)
		}
		tieNamed(c.Key, c.Text, c.Details)
	}
	for _, item := range items {
		if item.Kind == ledger.ItemLesson || item.Kind == ledger.ItemNegative {
			tieNamed(item.Key, item.Title+"\n"+item.Text, item.Details)
		}
	}
	return ties
}

// termNames indexes the keys of the terms by id, and by all that they are called.
func (x *writer) termNames() (byID map[string][]string, names *nameTree) {
	byID, names = map[string][]string{}, &nameTree{}
	add := func(key, id, label string, aliases []string) {
		byID[id] = append(byID[id], key)
		for _, name := range slices.Concat([]string{id, label}, aliases) {
			names.add(name, key)
		}
	}
	for _, t := range x.base.Terms {
		add(x.keys[t], t.ID, t.Label, t.Aliases)
	}
	for _, e := range x.base.Entities {
		add(x.keys[e], e.Name.ID, e.Label, e.Aliases)
	}
	return byID, names
}

// nameTree is a trie of names in lower case, so that the time to search a text
// does not grow with the number of terms.
type nameTree struct {
	next map[rune]*nameTree
	keys []string // of the terms whose name ends here
}

// add leaves out a name of one letter, which would be found everywhere.
func (t *nameTree) add(name, key string) {
	letters := []rune(strings.ToLower(name))
	if len(letters) < 2 {
		return
	}
	for _, r := range letters {
		if t.next == nil {
			t.next = map[rune]*nameTree{}
		}
		if t.next[r] == nil {
			t.next[r] = &nameTree{}
		}
		t = t.next[r]
	}
	t.keys = append(t.keys, key)
}

// foundIn returns the keys of the names that a text holds as whole words.
func (t *nameTree) foundIn(text string) []string {
	var keys []string
	letters := []rune(strings.ToLower(text))
	for start := range letters {
		if splitsWord(letters, start) {
			continue
		}
		node := t
		for end := start + 1; node != nil && end <= len(letters); end++ {
			node = node.next[letters[end-1]]
			if node != nil && !splitsWord(letters, end) {
				keys = append(keys, node.keys...)
			}
		}
	}
	return keys
}

// splitsWord reports whether a cut before letters[i] falls inside a word. Chinese
// and Japanese put no space between words, so there any cut will do.
func splitsWord(letters []rune, i int) bool {
	inWord := func(r rune) bool {
		return r == '_' || unicode.IsDigit(r) || unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
	}
	return i > 0 && i < len(letters) && inWord(letters[i-1]) && inWord(letters[i])
}
