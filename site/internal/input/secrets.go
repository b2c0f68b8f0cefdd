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

// witnessed is how many bytes of text are kept of one family while it is read.
// The inputs of a larger one are read again if it holds a secret.
const witnessed = 12 << 20

// family is inputs that share the secrets that are recognised in any of them: a
// session with its copies, sub-agents and forks, or the ledgers of plugins. A table
// stands alone, or it would read differently in the working tree and at a revision.
type family struct {
	members []*Input

	mu sync.Mutex
	// size and unread count the members that are to be read.
	size   int64
	unread int
	// Most secrets stand only where they were recognised. The witnesses show
	// that, and then one reading is enough.
	witnesses map[*Input]*redact.Witness
	kept      int
}

// ledgerFamily is the name of the family of plugins' ledgers.
const ledgerFamily = "ledgers"

// groupFamilies gives each input its family, and returns these by name.
func groupFamilies(rules *redact.Rules, inputs []*Input) map[string]*family {
	ids := rules.NewGate() // a saved copy has its ids redacted
	parents := map[string]string{}
	for _, in := range inputs {
		if h := in.Source.Header; h.Parent != "" && h.Parent != h.ID {
			parents[ids.ID(h.ID)] = ids.ID(h.Parent)
		}
	}
	families := map[string]*family{}
	for _, in := range inputs {
		name := "input " + in.Name
		switch h := in.Source.Header; h.Content {
		case event.ContentSession:
			root := ids.ID(h.ID)
			for steps := 0; parents[root] != "" && steps < len(parents); steps++ { // damaged logs can form a ring
				root = parents[root]
			}
			name = "session " + root
		case event.ContentJudge, event.ContentWorkspace:
			name = ledgerFamily
		}
		if families[name] == nil {
			families[name] = &family{witnesses: map[*Input]*redact.Witness{}}
		}
		in.family = families[name]
		in.family.members = append(in.family.members, in)
	}
	return families
}

// secretsIn returns what was recognised in some inputs, as far as they are read.
func secretsIn(rules *redact.Rules, inputs []*Input) Secrets {
	var learned []redact.Known
	for _, in := range inputs {
		learned = append(learned, in.Learned)
	}
	return secretsOf(rules, learned...)
}

// shareSecrets gives each input the values that must go from it, and returns
// those of all inputs. Plugins' ledgers quote any session, and so get all.
func shareSecrets(rules *redact.Rules, inputs []*Input, families map[string]*family) Secrets {
	all := secretsIn(rules, inputs)
	for name, f := range families {
		secrets := all
		if name != ledgerFamily {
			secrets = secretsIn(rules, f.members)
		}
		for _, in := range f.members {
			in.Secrets = secrets
		}
	}
	return all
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

// orderByFamily notes in their families that some inputs are to be read, and sorts
// them so that few families are being read at a time. The largest go first, so
// that no worker is left alone with one at the end.
func orderByFamily(pending []*Input) {
	for _, in := range pending {
		in.family.size += in.Source.Size
		in.family.unread++
	}
	slices.SortStableFunc(pending, func(a, b *Input) int {
		return cmp.Or(
			cmp.Compare(b.family.size, a.family.size),
			cmp.Compare(a.family.members[0].Name, b.family.members[0].Name),
			cmp.Compare(b.Source.Size, a.Source.Size))
	})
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
	secrets := secretsIn(in.settings.Rules, f.members)
	for member, witness := range f.witnesses {
		if secrets.Digest != "" && member.Removed != secrets.Digest && witness.Clears(secrets.Rules) {
			member.Removed = secrets.Digest
		}
	}
	clear(f.witnesses)
	f.size, f.kept = 0, 0
}
