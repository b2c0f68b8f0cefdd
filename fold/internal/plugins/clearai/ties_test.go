package clearai_test

import (
	"testing"

	"clearai/fold/ledger"
)

func TestTermsLeadToTheFactsThatSpeakOfThem(t *testing.T) {
	for fact, want := range map[string]string{
		`'text':'It is heavy','assertions':[{'subject':{'id':'p7','type':'pump'},'predicate':'mass','object':{'kind':'quantity','value':1}}]`: ledger.TieAsserts,
		`'text':'P7 is loud','definitions':{'p7':'fnv:0'}`: ledger.TieDefines,
		`'text':'P7 is loud','about':['pump','p7']`:        ledger.TieAbout,
		`'text':'(p7) is loud'`:                            ledger.TieMentions,
		`'text':'泵P7很吵'`:                                   ledger.TieMentions,
		`'text':'旧的主泵很吵'`:                                  ledger.TieMentions,
		`'text':'P70, SP7 and p7_b are loud'`:              "",
	} {
		l := join(t, folder(
			"ontology/concepts/pump.json", pumpFile, "ontology/relations/mass.json", massFile,
			"ontology/entities/p7.json", entityFile("P7", "pump", `,'aliases':['主泵']`),
			"knowledge/facts/f1.json", `{'id':'f1','level':'L3',`+fact+`}`,
		))
		var got ledger.Tie
		for _, tie := range l.Ontology.Entities[0].Ties {
			got = tie
		}
		if got.Kind != want || got.Inferred != (want == ledger.TieMentions) || len(l.Ontology.Entities[0].Ties) > 1 {
			t.Errorf("%s: got %v, want one tie of the kind %q", fact, l.Ontology.Entities[0].Ties, want)
		}
	}
}

func TestAFactSpeaksForItsHypothesisAndKeepsItsScope(t *testing.T) {
	const scoped = `{'t':'goal/set','id':'g1','claim':'Weigh the pump','revision':1,
		'hypotheses':[{'id':'h1','claim':'It weighs 12 kg','scope':{'conditions':{'state':'dry'}}}]}`
	l := join(t, session("a", 0).with(scoped, plan, support, promoted))
	hypothesis, fact := l.Claims[0], l.Claims[1]
	if hypothesis.PromotedTo != fact.Key || fact.Scope != "state = dry" || fact.RefutedIf != "it does not" {
		t.Errorf("got %+v\nand %+v", hypothesis, fact)
	}
}
