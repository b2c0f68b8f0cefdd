package input

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"clearai/ingest/event"
	"clearai/site/internal/digest"
	"clearai/site/internal/redact"
)

// Secrets are some values that were recognised as secret.
type Secrets struct {
	// Digest is empty when there is none.
	Digest string
	// Rules are the project's, and remove these values too.
	Rules *redact.Rules
}

func secretsOf(rules *redact.Rules, lists ...redact.Known) Secrets {
	known := redact.Union(lists...)
	if len(known) == 0 {
		return Secrets{Rules: rules}
	}
	return Secrets{digest.Of(known), rules.Knowing(known)}
}

// shareSecrets gives each input the values that must go from it, as far as
// the inputs are read, and returns those of all sessions. A session gets the
// values of its family: its copies, sub-agents and forks. Plugins' ledgers quote
// any session, and so get all. A table stands alone, or it would read
// differently in the working tree and at a revision.
func shareSecrets(rules *redact.Rules, inputs []*Input) Secrets {
	families := familyNames(rules, inputs)
	learned := map[string][]redact.Known{}
	var all []redact.Known
	for i, in := range inputs {
		if len(in.Learned) > 0 {
			learned[families[i]] = append(learned[families[i]], in.Learned)
			all = append(all, in.Learned)
		}
	}
	project := secretsOf(rules, all...)
	byFamily := map[string]Secrets{ledgerFamily: project}
	for i, in := range inputs {
		if _, ok := byFamily[families[i]]; !ok {
			byFamily[families[i]] = secretsOf(rules, learned[families[i]]...)
		}
		in.Secrets = byFamily[families[i]]
	}
	return project
}

// ledgerFamily holds the ledgers of plugins.
const ledgerFamily = "ledgers"

// familyNames names the family of each input.
func familyNames(rules *redact.Rules, inputs []*Input) []string {
	ids := rules.NewGate() // a saved copy has its ids redacted
	parents := map[string]string{}
	for _, in := range inputs {
		if h := in.Source.Header; h.Parent != "" && h.Parent != h.ID {
			parents[ids.ID(h.ID)] = ids.ID(h.Parent)
		}
	}
	families := make([]string, len(inputs))
	for i, in := range inputs {
		switch h := in.Source.Header; h.Content {
		case event.ContentSession:
			root := ids.ID(h.ID)
			for steps := 0; parents[root] != "" && steps < len(parents); steps++ { // damaged logs can form a ring
				root = parents[root]
			}
			families[i] = "session " + root
		case event.ContentJudge, event.ContentWorkspace:
			families[i] = ledgerFamily
		default:
			families[i] = "input " + in.Name
		}
	}
	return families
}

// redactNames removes the known values from the names of the inputs, which stay distinct.
func redactNames(inputs []*Input) {
	for i, in := range inputs {
		if in.Secrets.Digest == "" {
			continue
		}
		if name := in.Secrets.Rules.NewGate().Text(in.Name); name != in.Name {
			in.Name = fmt.Sprintf("%s (%d)", name, i+1)
		}
	}
}

// witnessed is how many bytes of text are kept of one family while it is read.
// The inputs of a larger one are read again if it holds a secret.
const witnessed = 12 << 20

// family is inputs that share the secrets that are recognised in any of them.
// Most secrets stand only where they were recognised, and then one reading is enough.
type family struct {
	members []*Input
	size    int64 // of those that are to be read

	mu        sync.Mutex
	unread    int
	witnesses map[*Input]*redact.Witness
	kept      int
}

// orderByFamily returns the family of each pending input, and sorts these so
// that few families are being read at a time. The largest go first, so that no
// worker is left alone with one at the end.
func orderByFamily(rules *redact.Rules, inputs, pending []*Input) map[*Input]*family {
	byName, of := map[string]*family{}, map[*Input]*family{}
	for i, name := range familyNames(rules, inputs) {
		if byName[name] == nil {
			byName[name] = &family{witnesses: map[*Input]*redact.Witness{}}
		}
		of[inputs[i]] = byName[name]
		byName[name].members = append(byName[name].members, inputs[i])
	}
	for _, in := range pending {
		of[in].size += in.Source.Size
		of[in].unread++
	}
	slices.SortStableFunc(pending, func(a, b *Input) int {
		return cmp.Or(
			cmp.Compare(of[b].size, of[a].size),
			cmp.Compare(of[a].members[0].Name, of[b].members[0].Name),
			cmp.Compare(b.Source.Size, a.Source.Size))
	})
	return of
}

// finish notes that an input was read, or with no witness that it needed no
// reading. After the family's last, it marks those that hold none of its secrets
// as read without them.
func (f *family) finish(in *Input, witness *redact.Witness) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if witness != nil && f.kept+witness.Size <= witnessed {
		f.witnesses[in] = witness
		f.kept += witness.Size
	}
	f.unread--
	if f.unread > 0 {
		return
	}
	var learned []redact.Known
	for _, member := range f.members {
		learned = append(learned, member.Learned)
	}
	secrets := secretsOf(in.settings.Rules, learned...)
	for member, witness := range f.witnesses {
		if secrets.Digest != "" && member.Removed != secrets.Digest && witness.Clears(secrets.Rules) {
			member.Removed = secrets.Digest
		}
	}
	f.witnesses = nil
}
