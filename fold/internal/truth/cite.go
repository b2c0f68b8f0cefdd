package truth

import (
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// citations finds the claims and facts that the rows of one workspace cite.
type citations struct {
	b *producer.Builder
	w *producer.Workspace
	// claims are indexed by kind of citation, and by key, id and gist of text.
	claims map[event.Cite]*ledger.Claim
}

func (c *citations) resolve(row *ledger.Row, cites []event.Cite) {
	for _, cite := range cites {
		if isCheck(cite) {
			continue
		}
		if c.claims == nil {
			c.index()
		}
		cited, found := c.lookUp(cite)
		cited.Kind, cited.Text = cite.Kind, producer.Excerpt(cite.Text, 500)
		row.Cites = append(row.Cites, cited)
		what := c.b.Say(`the {0} "{1}"`, c.b.Word(cite.Kind), producer.Excerpt(cite.Text, 100))
		switch {
		case !found:
			find(c.b, c.w, row, ruleCitation, c.b.Say("Row {0} cites {1}, which no input holds.", name(c.b.Lang, row), what), cite.Text)
		case row.Status == ledger.RowImplemented && (cited.Standing == ledger.Refuted || cited.Standing == ledger.Withdrawn):
			find(c.b, c.w, row, ruleContradicted, c.b.Say("Row {0} is declared implemented, but {1} is {2}.", name(c.b.Lang, row), what, c.b.Word(string(cited.Standing))), cite.Text)
		}
	}
}

// index keeps the latest claim of each name: ids and texts can repeat.
func (c *citations) index() {
	c.claims = map[event.Cite]*ledger.Claim{}
	for i := range c.b.Claims {
		claim := &c.b.Claims[i]
		if claim.Workspace != c.w.Key {
			continue
		}
		for _, text := range []string{claim.Key, claim.ID, gist(claim.Text)} {
			for _, kind := range []string{"claim", claim.Kind} {
				key := event.Cite{Kind: kind, Text: text}
				if other := c.claims[key]; text != "" && (other == nil || other.At.Time <= claim.At.Time) {
					c.claims[key] = claim
				}
			}
		}
	}
}

func (c *citations) lookUp(cite event.Cite) (ledger.Citation, bool) {
	for _, text := range []string{cite.Text, gist(cite.Text)} {
		if claim := c.claims[event.Cite{Kind: cite.Kind, Text: text}]; claim != nil {
			return ledger.Citation{Standing: claim.Standing, Reason: claim.Reason, Claim: claim.Key, At: claim.At}, true
		}
	}
	return ledger.Citation{Standing: ledger.Unverified, Reason: c.b.Say("No input holds it.")}, false
}
