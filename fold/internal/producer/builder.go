package producer

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"clearai/fold/ledger"
)

// Builder is the ledger under construction. Producers append to its lists in
// an order that depends only on the records; the join sorts them at the end.
type Builder struct {
	*ledger.Ledger
	Lang
	Options *Options
	Spaces  []*Workspace

	owners   map[string]*Workspace
	findings map[string]int
	// foreign holds the ids of other people's sessions, and others their findings.
	foreign map[string]bool
	others  []ledger.Finding
}

// NewBuilder returns a builder with an empty ledger.
func NewBuilder(o *Options, spaces []*Workspace) *Builder {
	foreign := map[string]bool{}
	for _, w := range spaces {
		for _, l := range w.Logs {
			if l.Leader().From != "" {
				foreign[l.Header.ID] = true
			}
		}
	}
	return &Builder{
		foreign:  foreign,
		Ledger:   &ledger.Ledger{Schema: ledger.Schema},
		Lang:     o.Lang,
		Options:  o,
		Spaces:   spaces,
		owners:   map[string]*Workspace{},
		findings: map[string]int{},
	}
}

// Key returns the key of the thing that parts identify in a workspace. The
// prefix is a lower-case word for its type. Parts must survive a moved folder
// and a format migration: use ids and texts, never paths of inputs, lines or
// seq. The workspace enters the key only when another one has taken it.
func (b *Builder) Key(w *Workspace, prefix string, parts ...string) string {
	key := Key(prefix, parts...)
	owner, taken := b.owners[key]
	if !taken {
		b.owners[key] = w
	} else if owner != w {
		return Key(prefix, key, w.Key)
	}
	return key
}

// Key digests parts into a key that is safe as a file name and in an address.
func Key(prefix string, parts ...string) string {
	buf := make([]byte, 0, 256)
	for _, p := range parts {
		buf = append(append(buf, p...), 0)
	}
	sum := sha256.Sum256(buf)
	return prefix + "-" + hex.EncodeToString(sum[:6])
}

// Find reports a finding, of which the caller sets Rule, Message, At and
// perhaps Subject and Count. The identity says what it is about: a repeat with
// the same rule and identity only raises the count.
func (b *Builder) Find(w *Workspace, f ledger.Finding, identity ...string) {
	f.Key = b.Key(w, "finding", append([]string{f.Rule}, identity...)...)
	f.Workspace = w.Key
	f.Count = max(f.Count, 1)
	if b.foreign[f.At.Session] {
		b.others = append(b.others, f)
		return
	}
	b.Add(f)
}

// TakeOthers returns the findings about other people's sessions, which Find holds
// back until it is known what ties them to the history. Later ones are not held.
func (b *Builder) TakeOthers() []ledger.Finding {
	others := b.others
	b.foreign, b.others = nil, nil
	return others
}

// Add adds a finding that Find has completed.
func (b *Builder) Add(f ledger.Finding) {
	if i, ok := b.findings[f.Key]; ok {
		known := &b.Findings[i]
		known.Count += f.Count
		known.Others += f.Others
		known.Commits = slices.Compact(slices.Sorted(slices.Values(append(known.Commits, f.Commits...))))
		return
	}
	b.findings[f.Key] = len(b.Findings)
	b.Findings = append(b.Findings, f)
}

// Diagnose reports a record that could not be understood.
func (b *Builder) Diagnose(at ledger.Ref, message string) {
	b.Diagnostics = append(b.Diagnostics, ledger.Diagnostic{Source: at.Source, Line: at.Line, Message: message})
}
