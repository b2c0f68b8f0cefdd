package site

import (
	"cmp"
	"slices"
	"sync"

	"clearai/site/internal/redact"
)

// witnessed is how many bytes of text are kept of one family while it is read.
// The inputs of a larger one are read again if it holds a secret.
const witnessed = 12 << 20

// family is inputs that share the secrets that are recognised in any of them.
// Most secrets stand only where they were recognised, and then one reading is enough.
type family struct {
	members []*input
	size    int64 // of those that are to be read

	mu        sync.Mutex
	unread    int
	witnesses map[*input]*redact.Witness
	kept      int
}

// orderByFamily returns the family of each pending input, and sorts these so
// that few families are being read at a time. The largest go first, so that no
// worker is left alone with one at the end.
func (r *run) orderByFamily(inputs, pending []*input) map[*input]*family {
	byName, of := map[string]*family{}, map[*input]*family{}
	for i, name := range r.families(inputs) {
		if byName[name] == nil {
			byName[name] = &family{}
		}
		of[inputs[i]] = byName[name]
		byName[name].members = append(byName[name].members, inputs[i])
	}
	for _, in := range pending {
		of[in].size += in.source.Size
		of[in].unread++
	}
	slices.SortStableFunc(pending, func(a, b *input) int {
		return cmp.Or(
			cmp.Compare(of[b].size, of[a].size),
			cmp.Compare(of[a].members[0].Name, of[b].members[0].Name),
			cmp.Compare(b.source.Size, a.source.Size))
	})
	return of
}

// finish notes that an input was read, or with no witness that it needed no
// reading. After a family's last, it marks those that hold none of its secrets
// as read without them.
func (r *run) finish(f *family, in *input, witness *redact.Witness) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if witness != nil && f.kept+witness.Size <= witnessed {
		if f.witnesses == nil {
			f.witnesses = map[*input]*redact.Witness{}
		}
		f.witnesses[in] = witness
		f.kept += witness.Size
	}
	if f.unread--; f.unread > 0 {
		return
	}
	var learned []redact.Known
	for _, member := range f.members {
		learned = append(learned, member.Learned)
	}
	known := r.knowledgeOf(learned)
	for member, witness := range f.witnesses {
		if known.rules != nil && member.Removed != known.digest && witness.Clears(known.rules) {
			member.Removed = known.digest
		}
	}
	f.witnesses = nil
}
