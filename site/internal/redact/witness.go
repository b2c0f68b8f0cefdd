package redact

import "slices"

// Witness keeps the texts that passed a gate, in memory only. When more values
// become known, it can tell that the gate's work stands as it is, which costs
// far less than reading the input again.
type Witness struct {
	texts []scanned
	// Size is the bytes of text that passed. Beyond limit, none are kept.
	Size  int
	limit int
}

// scanned is a text as it was before redaction, and what was removed from it.
type scanned struct {
	text string
	hits []hit
}

// Witness starts to keep what passes the gate, up to limit bytes.
func (g *Gate) Witness(limit int) *Witness {
	g.witness = &Witness{limit: limit}
	return g.witness
}

func (w *Witness) note(text string, hits []hit) {
	const overhead = 40 // of an entry of the list
	if w == nil || len(text) < minKnown {
		return
	}
	w.Size += len(text) + overhead
	if w.Size > w.limit {
		w.texts = nil
		return
	}
	w.texts = append(w.texts, scanned{text, slices.Clone(hits)})
}

// Clears reports whether a gate with these rules, which differ only in the
// values that they know, would have given the same texts and counts. That is
// so when each known value lies within a secret that was removed anyway.
func (w *Witness) Clears(rules *Rules) bool {
	if w.Size > w.limit {
		return false
	}
	sc := scanner{rules: rules}
	for _, t := range w.texts {
		sc.s, sc.hits = t.text, sc.hits[:0]
		sc.knownValues(rules.known)
		for _, found := range sc.hits {
			covers := func(h hit) bool { return h.kind != account && h.start <= found.start && found.end <= h.end }
			if !slices.ContainsFunc(t.hits, covers) {
				return false
			}
		}
	}
	return true
}
