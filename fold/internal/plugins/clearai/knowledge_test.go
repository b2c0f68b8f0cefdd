package clearai_test

import (
	"strings"
	"testing"

	"clearai/fold"
	"clearai/fold/internal/plugins/clearai/internal/payload"
)

func TestConflictsAcrossSessions(t *testing.T) {
	const august, july = `,'scope_spec':{'conditions':{'month':'August'}}`, `,'scope_spec':{'conditions':{'month':' july '}}`
	qualified := func(fact, q string) string {
		return strings.Replace(fact, "'predicate'", "'qualifiers':"+q+",'predicate'", 1)
	}
	ranged := func(span, unit string) string {
		return `,'scope_spec':{'ranges':{'t':` + span + `},'units':{'t':'` + unit + `'}}`
	}
	twelve, fourteen := weighs("f1", "p1", "12", "kg", ""), weighs("f2", "p1", "14", "kg", "")
	for name, c := range map[string]struct {
		first, second string
		options       fold.Options
		want          string
	}{
		"two values":        {twelve, fourteen, defaults, "conflict p1 · mass: 12 kg or 14 kg hint: claims:2"},
		"two units":         {weighs("f1", "p1", "2", "kg", ""), weighs("f2", "p1", "2000", "g", ""), defaults, "conflict p1 · mass: 2000 g or 2 kg hint:same-quantity"},
		"within tolerance":  {twelve, weighs("f2", "p1", "12.1", "kg", ""), fold.Options{Tolerance: 0.01}, "conflict … hint:same-quantity"},
		"past tolerance":    {twelve, weighs("f2", "p1", "12.2", "kg", ""), fold.Options{Tolerance: 0.01}, "conflict … hint: claims"},
		"one number":        {twelve, weighs("f2", "p1", "1.20e1", " kg", ""), defaults, "!conflict"},
		"two pumps":         {twelve, weighs("f2", "p2", "14", "kg", ""), defaults, "!conflict"},
		"case matters":      {twelve, weighs("f2", "P1", "14", "kg", ""), defaults, "!conflict"},
		"declared the same": {twelve, weighs("f2", "P1", "14", "kg", ""), fold.Options{SameEntities: [][]string{{"p1", "P1"}}}, "conflict p1 · mass"},
		"two months":        {weighs("f1", "p1", "12", "kg", august), weighs("f2", "p1", "14", "kg", july), defaults, "conflict … hint:different-scope"},
		"one month":         {weighs("f1", "p1", "12", "kg", august), weighs("f2", "p1", "14", "kg", strings.ToLower(august)), defaults, "conflict … hint: claims"},
		"one scope only":    {weighs("f1", "p1", "12", "kg", august), fourteen, defaults, "conflict … hint: claims"},
		"ranges apart":      {weighs("f1", "p1", "12", "kg", ranged("[0,9]", "C")), weighs("f2", "p1", "14", "kg", ranged("[10,20]", "C")), defaults, "conflict … different-scope"},
		"ranges, two units": {weighs("f1", "p1", "12", "kg", ranged("[0,9]", "C")), weighs("f2", "p1", "14", "kg", ranged("[10,20]", "F")), defaults, "conflict … hint: claims"},
		"qualifiers":        {qualified(twelve, "{'state':'dry'}"), qualified(fourteen, "{'state':'full'}"), defaults, "conflict … hint:different-scope"},
		"statistics":        {qualified(twelve, "{'n':3,'noise_sd':0.1}"), qualified(fourteen, "{'n':5,'noise_sd':0.2}"), defaults, "conflict … hint: claims"},
	} {
		t.Run(name, func(t *testing.T) {
			project := arrange(t, c.options, session("a", 1).with(pump, mass, c.first), session("b", 2).with(pump, mass, c.second))
			outcomeOf(t, project.Join(noAnswers)).want(c.want, "concept pump", "!note vocabulary-problem")
		})
	}
}

func TestWhatEndsAConflict(t *testing.T) {
	first := func() *input { return session("a", 1).with(pump, mass, weighs("f1", "p1", "12", "kg", "")) }
	second := session("b", 2).with(weighs("f2", "p1", "14", "kg", ""), weighs("f3", "p1", "14", "kg", ""))
	both := join(t, first(), second)
	both.want("conflict … claims:3", "fact f1 established contested", "warning open-conflict", "entity p1 promoted")
	if sides := both.Conflicts[0].Sides; len(sides) != 2 || len(sides[1].Claims) != 2 {
		t.Errorf("sides %+v", sides)
	}
	join(t, first(), second, session("c", 3).with(retracted)).want("!conflict", "fact f1 retracted withdrawn", "fact f2 established supported", "!warning")
	join(t, first(), second, session("c", 3).with(`{'t':'fact/reviewed','fact':'f1','decision':'kept'}`)).want("conflict")
	join(t, first().with(`{'t':'ontology/predicate_deprecated','id':'mass'}`), second).want("conflict")
	join(t, session("a", 1).with(pump, strings.Replace(mass, "true", "false", 1), weighs("f1", "p1", "12", "kg", "")), second).want("!conflict")

	elsewhere := session("c", 3).with(pump, mass, retracted)
	elsewhere.workspace, second.workspace = "other", "other"
	join(t, first(), second, elsewhere).want("!conflict", "fact f1 established supported")
}

func TestAliasesAreANote(t *testing.T) {
	tree := folder("ontology/concepts/pump.json", pumpFile,
		"ontology/entities/p1.json", entityFile("Main pump", "pump", ",'aliases':['ＮＯＲＴＨ']"),
		"ontology/entities/north.json", entityFile("North", "pump", ""),
		"ontology/entities/a.json", entityFile("Spare", "pump", ""),
		"ontology/entities/b.json", entityFile("Spare", "pump", ""))
	join(t, tree).want("note entity-alias", "note entity-alias north and p1")
	same := arrange(t, fold.Options{SameEntities: [][]string{{"p1", "north"}}}, tree)
	outcomeOf(t, same.Join(noAnswers)).want("!note entity-alias", "!entity north", "entity p1 … declared-same-as=north")
}

func factFile(more string) string {
	return `{'id':'f1','goal':'g1','hypothesis':'h1','text':'It weighs 12 kg','level':'L2','evidence':['e1'],'session':'a','at':1000000000005` + more + `}`
}

func TestEachFactOnce(t *testing.T) {
	const path = "knowledge/facts/f1.json"
	const withdrawn = `,'review':{'decision':'retracted','at':2000000000000}`
	first := func() *input { return session("a", 1).with(goal, plan, support, promoted) }
	all := join(t, first().syncs(path, factFile("")), session("b", 2).syncs(path, factFile("")), folder(path, factFile("")))
	all.want("fact f1", "fact f1 established supported [L2] evidence:1")
	alone := join(t, folder(path, factFile(`,'status':'retracted'`)))
	alone.want("fact f1 established supported [L2] evidence:0 … not at hand")
	for _, c := range all.Claims {
		if c.ID == "f1" && (c.Key != alone.Claims[0].Key || c.At.Source != "a" || alone.Claims[0].At.Source != "clear/"+path) {
			t.Errorf("from the log %+v\nfrom the file %+v", c, alone.Claims[0])
		}
	}
	kept := `{'t':'fact/reviewed','fact':'f1','decision':'kept'}`
	join(t, first().with(kept), folder(path, factFile(withdrawn))).want("fact f1 retracted", "hypothesis h1 retracted withdrawn")
	join(t, first().with(retracted), folder(path, factFile(`,'review':null`))).want("fact f1 retracted")
	join(t, session("b", 2).syncs(path, factFile("")), session("c", 3).syncs(path, factFile(withdrawn))).want("fact f1 retracted")
	join(t, session("b", 2).syncs(path, factFile("")).syncs(path, "")).want("!fact")
	join(t, folder(path, factFile(`,'evidence_records':[`+support+`]`))).want("fact f1 … evidence:1", "evidence e1 support")
	join(t, first(), folder(path, factFile(`,'evidence_records':[`+support+`]`))).want("evidence e1")
}

func TestOldFactsFindTheirOwnEvidence(t *testing.T) {
	other := `{'t':'evidence/recorded','id':'e2','plan':'p1','step':'s2','verdict':'support','level':'L2'}`
	old := `{'t':'fact/promoted','id':'f1','goal':'g1','text':'It weighs 12 kg','level':'L2','evidence':['e1','e2']}`
	join(t, session("a", 1).with(goal, plan, support, other, old, strings.Replace(old, "f1", "f2", 1))).
		want("fact f1 … evidence:1 … promoted-from=h1", "fact f2 … repeats=f1", "note repeated-fact", "note unstructured-facts 2 of 2")
}

func TestFactsUnderDoubt(t *testing.T) {
	first := func() *input { return session("a", 1).with(goal, plan, support, promoted) }
	retest := func() *input {
		return session("b", 2).with(`{'t':'goal/set','id':'g2','hypotheses':[{'id':'h9','claim':'Still 12 kg','retests':'f1'}]}`,
			`{'t':'evidence/recorded','id':'e9','step':'goal:g2','hypothesis':'h9','verdict':'refute','level':'L3','evaluator':'independent'}`)
	}
	kept := `{'t':'fact/reviewed','fact':'f1','decision':'kept'}`
	join(t, first(), retest()).want("fact f1 pending refuted … retested-by=h9", "hypothesis h1 alive refuted", "warning pending-fact")
	join(t, first(), retest().with(kept)).want("fact f1 established supported … kept it", "!warning")
	join(t, first(), retest().with(`{'t':'fact/bounded','fact':'f1','hypothesis':'h9','verdict':'out_of_range'}`)).want("fact f1 established supported")
	join(t, first().with(`{'t':'anomaly/opened','id':'u1','what':'drift','touches':['f1']}`)).want("fact f1 pending contested")
	join(t, first().with(`{'t':'fact/questioned','fact':'f1'}`, kept)).want("fact f1 established")
	join(t, first().with(kept, `{'t':'fact/questioned','fact':'f1'}`)).want("fact f1 pending")

	const path, scoped = "knowledge/facts/f1.json", `,'scope_spec':{'conditions':{'site':'north'}}`
	negative := func(more string) string {
		return `{'id':'n1','statement':'drift','status':'unresolved','at':1000000000009` + more + `}`
	}
	for want, cases := range map[string][][2]string{
		"fact f1 pending contested": {
			{"", `,'touches':['f1']`}, {"", `,'about':['f1'],'source':{'anomaly':'u1'}`}, {`,'rechecks':[{'status':'pending'}]`, ""},
		},
		"fact f1 established": {
			{"", `,'about':['f1']`}, {"", `,'touches':['f1'],'review':{'decision':'retracted'}`}, {"", `,'touches':['f1'],'status':'explained'`},
			{scoped, `,'touches':['f1'],'scope':{'conditions':{'site':'south'}}`},
			{`,'review':{'decision':'kept','at':1000000000009}`, `,'touches':['f1']`},
			{`,'rechecks':[{'status':'resolved','source':'n1'}]`, `,'touches':['f1']`},
		},
	} {
		for _, c := range cases {
			join(t, folder(path, factFile(c[0]), "knowledge/negatives/n1.json", negative(c[1]))).want(want, "negative n1")
		}
	}
}

func TestChangedDefinitions(t *testing.T) {
	const kiln, path = "ontology/concepts/kiln.json", "knowledge/facts/f1.json"
	fact := factFile(`,'definitions':{'kiln':'fnv:94e6d298'}`)
	join(t, folder(kiln, `{'label':'窑','gloss':' a kiln '}`, path, fact)).want("fact f1 established supported")
	join(t, folder(kiln, `{'label':'Kiln','gloss':'an oven'}`, path, fact)).want("fact f1 pending stale … changed-definitions=kiln", "warning pending-fact")
	join(t, folder("ontology/concepts/pump.json", pumpFile, path, fact)).want("fact f1 pending stale")
	join(t, folder(path, fact)).want("fact f1 established supported") // no vocabulary is at hand
	for print := range strings.FieldsSeq(payload.PredicatePrints(payload.Parse(string(raw(massFile))))) {
		join(t, folder("ontology/relations/mass.json", massFile, path, factFile(`,'definitions':{'mass':'`+print+`'}`))).want("fact f1 established")
	}
}

func TestOntologyFiles(t *testing.T) {
	relation := func(body string) string { return `{` + body + `,'evidence':{'kind':'named','ref':'plate'}}` }
	relations := strings.Join([]string{
		relation(`'predicate':'mass','value':12`), relation(`'predicate':'mass','value':14`), relation(`'predicate':'colour','value':'red'`),
		relation(`'predicate':'mass','object':'ghost'`), relation(`'predicate':'mass','value':'heavy'`),
	}, ",")
	join(t, folder(
		"ontology/concepts/pump.json", pumpFile,
		"ontology/concepts/pump/booster.json", pumpFile,
		"ontology/concepts/tank/pump.json", pumpFile,
		"ontology/concepts/tank/cistern.json", pumpFile,
		"ontology/concepts/broken.json", `{'label':`,
		"ontology/concepts/extra.json", `{'label':'x','gloss':'y','colour':'red'}`,
		"ontology/concepts/flow.json", `{'label':'x','gloss':'y','kind':'measure'}`,
		"ontology/relations/group/mass.json", massFile,
		"ontology/relations/feeds.json", `{'label':'feeds','domain':'well','range':'field'}`,
		"ontology/entities/p1.json", entityFile("North", "booster", ",'relations':["+relations+"]"),
		"ontology/entities/p1/motor.json", entityFile("Motor", "pump", ""),
		"ontology/entities/shed/p2.json", entityFile("South", "pump", ""),
		"ontology/entities/v1.json", entityFile("Valve", "valve", ""),
		"knowledge/facts/f2.json", strings.Replace(weighs("f2", "p2", "1", "kg", ""), "'mass'", "'weight'", 1),
	)).want(
		"concept booster … child:true", "concept pump … child:false", "entity motor … part:true", "statement North · mass: 12 kg from plate",
		"warning invalid-knowledge-file clear/ontology/concepts/tank/pump.json … already has its id",
		"warning invalid-knowledge-file … broken.json … not a JSON object", `warning invalid-knowledge-file … extra.json … "colour"`,
		"warning invalid-knowledge-file … flow.json … needs a unit", "warning invalid-knowledge-file … v1.json … no concept", "!entity v1",
		"note vocabulary-problem The parent of cistern", "note vocabulary-problem The domain of feeds", "note vocabulary-problem The range of feeds",
		"note vocabulary-problem The entity p2 sits", "note vocabulary-problem Relation 3 … no predicate", "note vocabulary-problem Relation 4 … no entity",
		"note vocabulary-problem Relation 5 … a number", "note vocabulary-problem … both 12 kg and 14 kg", "note vocabulary-problem … predicate weight", "!conflict",
	)
	join(t, session("a", 1).with(`{'t':'ontology/term_added','id':'aa','parent':'aa'}`)).want("note vocabulary-problem … its own ancestor")
	join(t, session("a", 1).with(pump, mass), session("b", 2).with(strings.Replace(mass, "true", "false", 1))).
		want("predicate mass … functional:false", "note vocabulary-problem Two sessions")
}

func TestFilesFromSeveralSources(t *testing.T) {
	const dir = "ontology/concepts/"
	first := func() *input { return session("a", 1).syncs(dir+"pump.json", pumpFile, dir+"booster.json", pumpFile) }
	join(t, first(), session("b", 2).syncs(dir+"pump/booster.json", pumpFile)).want("concept booster", "concept booster … child:true", "!warning")
	join(t, first(), session("b", 2).syncs(dir+"booster.json", "")).want("!concept booster")
	join(t, first(), folder(dir+"pump.json", `{'label':'泵','gloss':'x'}`)).want("concept pump admitted 泵", "!concept booster")
	join(t, first(), folder(dir+"tank.json", pumpFile)).want("concept tank", "concept booster")
	evaluator := session("judge", 2).syncs(dir+"booster.json", "")
	evaluator.header.Parent, evaluator.header.Origin, evaluator.header.Dir = "a", "subagent", "/srv/kiln/.clearai-reruns/1"
	join(t, first(), evaluator).want("concept booster")
	lesson := `{'t':'lesson/recorded','id':'l1','text':'Tare first'}`
	join(t, session("a", 1).with(lesson), folder("knowledge/lessons/l1.json", `{'id':'l1','text':'Tare twice','status':'retracted'}`)).
		want("lesson l1", "lesson l1 [retracted] … Tare twice")
}

const goalSheet = "# 目标 g1(rev2 · achieved)\n- **一句话**:称泵\n- **主张**:称出泵的质量。\n- **升格门槛**:L3\n- **判据(全文)**:\n  1. 有读数\n  2. 有照片\n" +
	"## 假设(2)\n- `h1` [alive] It weighs 12 kg\n  - 推翻条件:不是 12\n- `h2` [refuted] It is dry\n"

const factSheet = "\n## f1 · It weighs 12 kg\n\n- 假设:h1(支持到 L3,无推翻)\n- 推翻条件:撤回不了\n- 来源目标:g1\n- 升格时间:2026-09-20T08:00:00.000Z\n" +
	"\n## f2 · It is red\n\n- 假设:h3(支持到 L2,无推翻)\n\n## 撤回记录(f2)\n"

func TestAFolderAlone(t *testing.T) {
	tree := folder("goals/g1.md", goalSheet, "knowledge/facts/g1.md", factSheet, "models/fit.json", `{'command':'python fit.py'}`,
		"evidence/audits/x/judge.json", `{'step_id':'goal:g1','auditor_run_id':'judge','verdict':'support','card':'fine'}`)
	join(t, tree).want("goal g1 achieved 称泵 … promote-at=L3 revision=2", "criterion g1/2 … 有照片", "hypothesis h1 alive supported … refute-when=不是 12",
		"hypothesis h2 refuted refuted", "fact f1 established supported [L3] … promoted-from=h1", "fact f2 retracted", "audit judge [yes] … fine",
		"calculation fit … command=python fit.py", "!warning")
	index := func(line string) *input {
		return folder("knowledge/facts/g1.md", factSheet, "knowledge/facts/INDEX.md", "## f9 · gone\n## f1 · It weighs 12 kg\n"+line)
	}
	join(t, index("- **已撤回**(人审查后决定,缘由:秤坏了)")).want("fact f1 retracted", "!fact f9")
	join(t, index("- **有推翻证据,等人决定**(撤回或维持):先看这条")).want("fact f1 established", "!fact f1 … review=")
	join(t, tree, session("a", 1).with(goal, plan, audit, settled, support, promoted)).want("goal g1", "hypothesis h1", "fact f1", "audit ")
}
