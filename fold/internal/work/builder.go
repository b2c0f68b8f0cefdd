package work

import (
	"crypto/sha256"
	"encoding/hex"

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
}

// NewBuilder returns a builder with an empty ledger.
func NewBuilder(o *Options, spaces []*Workspace) *Builder {
	return &Builder{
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
	if i, ok := b.findings[f.Key]; ok {
		b.Findings[i].Count += f.Count
		return
	}
	b.findings[f.Key] = len(b.Findings)
	b.Findings = append(b.Findings, f)
}

// Diagnose reports a record that could not be understood.
func (b *Builder) Diagnose(at ledger.Ref, message string) {
	b.Diagnostics = append(b.Diagnostics, ledger.Diagnostic{Source: at.Source, Line: at.Line, Message: message})
}
