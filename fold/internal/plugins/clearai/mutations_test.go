package clearai_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const (
	anomaly   = `{'t':'anomaly/opened','id':'u1','what':'the scale drifts','touches':['h1']}`
	scout     = `{'t':'scout/dispatched','id':'sc1','plan':'p1','step':'s1','trigger':'unknown scale','child':'c1'}`
	blocked   = `{'t':'plan/blocked','plan':'p1','step':'s1','attempts':3,'reason':'no file'}`
	counted   = `{'t':'block/counted','plan':'p1','step':'s1','count':2,'reason':'empty file'}`
	executing = `{'t':'worldline/executing','fork':'k1','branch':'b1','child':'c1'}`
	converged = `{'t':'fork/converged','fork':'k1','winner':'b1','margin':0.2}`
	merged    = `{'t':'fork/merged','fork':'k1','branch':'b1','commit':'abc1234','snapshot_commit':'abc0000','provisional':true,'by':'metric'}`
	stuck     = `{'t':'fork/undecidable','fork':'k1','code':'tie','reason':'equal'}`
	clashed   = `{'t':'fork/merge_conflict','fork':'k1','branch':'b1','detail':'scale.csv'}`
	retracted = `{'t':'fact/reviewed','fact':'f1','decision':'retracted','reason':'bad scale','by':'user'}`
	settled   = `{'t':'audit/settled','id':'a1','step':'s1','verdict':'support','basis':'read it'}`
)

type records = []string

// effects gives, for each kind of record, what comes before it and after the
// goal and the plan, and what it must bring about. The first pattern must not
// hold without it.
var effects = []struct {
	before records
	record string
	want   []string
}{
	{nil, `{'t':'goal/set','id':'g2','claim':'Next','revision':1}`, []string{"goal g1 superseded", "goal g2 open"}},
	{nil, `{'t':'goal/set','id':'g1','headline':'Weigh it wet','claim':'Wet','revision':2,'reason':'why','criteria':['a photo'],'questions':[{'id':'q1','text':'How much?'}],
		'conditions':{'site':'north'},'hypotheses':[{'id':'h1','claim':'It weighs 12 kg','name':'twelve'},{'id':'h2','claim':'Other words','name':'ignored'}]}`,
		[]string{"goal g1 open Weigh it wet … revision=2", "revision g1@2 … why former-claim=Weigh the pump", "criterion … a photo", "question q1 [open]",
			"hypothesis h1 … scope=site = north name=twelve", "!hypothesis h2 … name="}},
	{nil, `{'t':'goal/closed','id':'g1','status':'achieved','note':'all done','unjudged':['h2'],'answers':[{'conclusion':'12 kg','open':[{'about':['h2'],'effect':'may be wet'}]}]}`,
		[]string{"goal g1 achieved … all done", "gap unjudged", "answer … 12 kg", "open-point … open:true h2: may be wet", "!gap prose_only"}},
	{nil, `{'t':'criteria/revised','goal':'g1','revision':2,'from':'one','to':'two','reason':'too loose'}`,
		[]string{"revision … too loose former-criteria=one", "goal g1 … done-criteria=a reading"}},
	{nil, `{'t':'hypothesis/superseded','id':'h2','goal':'g1','by':'h1'}`, []string{"hypothesis h2 superseded withdrawn … trust=replaced"}},
	{records{support}, `{'t':'level/skipped','hypothesis':'h1','levels':['L0','L1'],'reason':'a scale is at hand'}`,
		[]string{"level-skip h1 … Skipped L0, L1: a scale is at hand", "!gap levels_skipped"}},

	{nil, `{'t':'plan/created','id':'p2','goal':'g1','steps':[{'id':'s1','do':'Again'}]}`, []string{"step p2/s1 open", "plan p2 [active] … authorized-by=nobody yet"}},
	{records{`{'t':'plan/confirmed','plan':'p9'}`}, `{'t':'plan/confirmed','plan':'p1','at':'2026-09-01T00:00:00Z'}`, []string{"plan p1 … authorized-by=user"}},
	{nil, `{'t':'plan/amended','plan':'p1','step':{'id':'s3','do':'Dry it'}}`, []string{"step p1/s3 open", "goal g1 … progress=0 of 3"}},
	{nil, `{'t':'plan/refined','plan':'p1','step':'s1','new_criteria':'three numbers'}`, []string{"step p1/s1 … done-criteria=three numbers … former-criteria=a number"}},
	{nil, `{'t':'step/expected','plan':'p1','step':'s1','expect':'near 12','predictions':[{'hypothesis':'h1','expect':'12'}]}`,
		[]string{"step p1/s1 … prediction=12 … expect=near 12"}},
	{nil, voided, []string{"step p1/s1 void … void-reason=no scale", "step p1/s2 open", "plan p1 [active]", "goal g1 … progress=0 of 1"}},
	{records{admitted}, advanced, []string{"step p1/s1 advanced", "plan p1 … authorized-by=progress", "goal g1 … phase=executing progress=1 of 2", "!warning"}},
	{records{blocked}, `{'t':'plan/closed','plan':'p1','summary':'weighed'}`, []string{"plan p1 [closed] … summary=weighed", "goal g1 … phase=stage_boundary", "!warning"}},
	{records{strings.Replace(counted, "2", "1", 1)}, counted, []string{"step p1/s1 … refusals=2", "refusal s1 … count=2"}},
	{nil, blocked, []string{"plan p1 [blocked] open:true", "goal g1 … phase=stalled", "warning blocked-plan … 3 attempts"}},
	{records{counted, blocked}, `{'t':'block/cleared','plan':'p1','step':'s1'}`, []string{"plan p1 [active]", "!step … refusals="}},
	{nil, `{'t':'continuation/set','state':'paused','goal':'g1','why':'audit'}`, []string{"goal g1 … auto-continue=paused: audit"}},

	{nil, observed, []string{"observation m1 … scale.csv: three readings … file-now=not checked"}},
	{nil, admitted, []string{"admission s1 [admitted]", "hypothesis h1 proposed unverified", "!evidence"}},
	{nil, `{'t':'admission/checked','plan':'p1','step':'s1','verified_by':'l1','missing':['scale.csv']}`, []string{"admission s1 [not admitted] … missing=scale.csv"}},
	{nil, audit, []string{"audit a1 [pending] open:true", "goal g1 … phase=auditing", "warning dangling-audit"}},
	{records{audit, audit}, settled, []string{"audit a1 [yes] open:false … read it", "hypothesis h1 proposed", "!warning"}},
	{records{audit}, `{'t':'audit/settled','id':'a1','verdict':'yes','holds':'no','card_path':'/tmp/ws/clear/evidence/audits/s1/judge.json',
		'shortfalls':['thin',{'criterion':'C1','what':'no unit'}],'anomalies':[{'what':'odd','matters':'no'},{'what':'odd'}]}`,
		[]string{"audit a1 [no] … shortfall=thin shortfall=C1: no unit … audit-card=clear/evidence/audits/s1/judge.json", "anomaly a1#u1 [open] … raised-by=evaluator", "!anomaly a1#u2"}},
	{records{audit, settled}, `{'t':'audit/reused','id':'a2','plan':'p1','step':'s1','by':'a1'}`, []string{"audit a2 [reused] open:false … again: yes", "!warning"}},
	{records{audit}, `{'t':'audit/notified','id':'a1','message_id':'msg'}`, []string{"audit a1 … announced-late=msg"}},
	{records{`{'t':'audit/copy','id':'a1','files':50,'status':'ready'}`, audit}, `{'t':'audit/copy','id':'a1','cleanup':'removed'}`,
		[]string{"audit a1 … copy-files=50 copy-cleanup=removed"}},
	{nil, support, []string{"hypothesis h1 alive supported [L2] evidence:1 … trust=pending", "hypothesis h2 proposed", "gap untouched_claims … count=1"}},
	{nil, `{'t':'evidence/recorded','id':'e1','plan':'p1','step':'s1','hypothesis':null,'verdict':'refute','level':'L2'}`, []string{"evidence e1 refute", "hypothesis h1 proposed"}},
	{nil, `{'t':'evidence/recorded','id':'e1','plan':'p1','step':'s1','hypothesis':'h2','verdict':'inconclusive','level':'L2'}`,
		[]string{"hypothesis h2 alive unverified [] … trust=unclear", "hypothesis h1 proposed"}},
	{nil, `{'t':'human/released','plan':'p1','step':'s1','call':'c7','via':'ask'}`, []string{"release c7 … L4 delivery of step s1"}},
	{nil, `{'t':'human/released','step':'goal:g1:x','call':'c8','action':'drain the tank'}`, []string{"release c8 … irreversible action: drain the tank"}},

	{records{support}, promoted, []string{"fact f1 established supported [L2] evidence:1 … refute-when=it does not … promoted-from=h1", "hypothesis h1 alive … trust=credible", "!warning"}},
	{records{support, promoted}, retracted, []string{"fact f1 retracted withdrawn … bad scale", "hypothesis h1 retracted withdrawn"}},
	{records{support, promoted, retracted}, `{'t':'fact/reviewed','fact':'f1','decision':'fine'}`, []string{"fact f1 established supported … review=kept"}},
	{records{support, promoted}, `{'t':'fact/bounded','fact':'f1','verdict':'out_of_scope','reasons':[{'key':'site'}],'hypothesis':'h2'}`,
		[]string{"fact f1 established supported … boundary=out_of_scope: key: site"}},
	{records{support, promoted}, `{'t':'fact/questioned','fact':'f1','hypothesis':'h2','verdict':'refute','basis':'it was wet'}`,
		[]string{"fact f1 pending contested … challenge=it was wet", "hypothesis h1 alive contested", "warning pending-fact"}},

	{nil, pump, []string{"concept pump admitted Pump: moves water", "note unused-terms"}},
	{records{pump}, mass, []string{"predicate mass admitted mass functional:true"}},
	{records{pump}, `{'t':'ontology/term_revised','id':'pump','gloss':'moves fluid','reason':'oil too'}`,
		[]string{"concept pump admitted Pump: moves fluid … former-wording=Pump: moves water … version=2"}},
	{records{pump, mass}, `{'t':'ontology/predicate_revised','id':'mass','label':'dry mass'}`, []string{"predicate mass admitted dry mass … version=2"}},
	{records{pump}, `{'t':'ontology/term_deprecated','id':'pump','reason':'too wide'}`, []string{"concept pump deprecated … too wide"}},
	{records{pump, mass, weighs("f1", "p1", "12", "kg", "")}, `{'t':'ontology/predicate_deprecated','id':'mass'}`, []string{"predicate mass deprecated", "note deprecated-term"}},
	{records{pump, `{'t':'entity/registered','id':'p1','type':'pump','label':'North pump'}`}, `{'t':'entity/registered','id':'p1','type':'pump','label':'','basis':'plate'}`,
		[]string{"entity p1 registered North pump … basis=plate"}},
	{records{pump, mass}, `{'t':'entity/asserted','id':'as1','subject':{'id':'p1','type':'pump'},'predicate':'mass','object':{'kind':'quantity','value':1.0,'unit':'kg'},'evidence':{'ref':'plate'}}`,
		[]string{"statement p1 · mass: 1 kg from plate", "entity p1 asserted"}},
	{records{`{'t':'ontology/term_added','id':'valve'}`}, `{'t':'workspace/synced','changes':[{'path':'clear/ontology/concepts/pump.json','data':` + pumpFile + `}],
		'integrity':[{'path':'clear/knowledge/facts/f9.json','code':'modified'}]}`, []string{"concept pump", "!concept valve", "warning untrusted-file … f9.json: modified"}},

	{nil, anomaly, []string{"anomaly u1 [open] open:true … raised-by=model", "hypothesis h1 proposed contested"}},
	{records{anomaly}, `{'t':'anomaly/resolved','id':'u1','outcome':'explained','reason':'a draught','defect':true}`,
		[]string{"anomaly u1 [explained] open:false … resolution=a draught … defect=yes", "hypothesis h1 proposed unverified"}},
	{nil, `{'t':'lesson/recorded','id':'l1','goal':'g1','text':'Tare first','kind':'check'}`, []string{"lesson l1 [active] … Tare first … kind=check"}},
	{records{support, promoted}, `{'t':'integrity/recorded','id':'w1','receipt':{'path':'clear/knowledge/facts/f1.json','digest':'beef'}}`, []string{"fact f1 … file-receipt=beef"}},
	{nil, `{'t':'host/inactive','id':'x','scope':'goals','detail':'offline'}`, []string{"host-outage x … goals: offline"}},

	{nil, fork, []string{"fork k1 [exploring] open:true … decided-by=min error", "worldline k1:b2 [exploring]"}},
	{records{fork}, `{'t':'worldline/prepared','fork':'k1','tier':'ledger','branches':[{'id':'b1','branch':'clearai/k1/b1'}]}`,
		[]string{"worldline k1:b1 … git-branch=clearai/k1/b1", "fork k1 … isolation=ledger"}},
	{records{fork}, executing, []string{"worldline k1:b1 … session=c1"}},
	{records{fork, executing}, `{'t':'worldline/executed','fork':'k1','branch':'b1','ok':false,'note':'lost'}`, []string{"worldline k1:b1 [failed] … note=lost"}},
	{records{fork, `{'t':'branch/delivered','fork':'k1','branch':'b2'}`}, `{'t':'branch/delivered','fork':'k1','branch':'b1','reading':'0.1','validity':'usable'}`,
		[]string{"worldline k1:b1 [evaluated] … reading=0.1", "fork k1 [deciding]"}},
	{records{fork}, `{'t':'fork/recommended','fork':'k1','branch':'b2','margin':0.5}`, []string{"fork k1 [exploring] … recommended=Crane; margin: 0.5"}},
	{records{fork}, `{'t':'fork/arbitration_dispatched','fork':'k1','arbiter_session':'c9'}`, []string{"fork k1 … arbiter=c9"}},
	{records{fork}, `{'t':'fork/arbitrated','fork':'k1','winner':'b2','confidence':'low'}`, []string{"fork k1 [exploring] … arbiter-opinion=Crane; confidence: low"}},
	{records{fork}, stuck, []string{"fork k1 … undecidable=code: tie"}},
	{records{fork, executing, stuck}, converged,
		[]string{"fork k1 [settled] open:false", "worldline k1:b1 [adopted] … executor=unreturned", "worldline k1:b2 [pruned]", "!fork … undecidable"}},
	{records{fork, converged, clashed}, merged, []string{"fork k1 [settled] open:true … merged=Bench", "commit abc1234 merge step:s1", "commit abc0000 snapshot", "!fork … merge-conflict"}},
	{records{fork}, clashed, []string{"fork k1 … merge-conflict=Bench; detail: scale.csv"}},
	{records{fork}, `{'t':'fork/merge_skipped','fork':'k1','branch':'b1','reason':'no git'}`, []string{"fork k1 … merge-skipped=Bench; reason: no git"}},
	{records{fork, voided}, `{'t':'fork/abandoned','fork':'k1','reason':'moot'}`, []string{"fork k1 [abandoned] … reason=moot", "!warning"}},
	{records{fork}, `{'t':'worldline/removed','fork':'k1','branch':'b2'}`, []string{"worldline k1:b2 … working-copy=removed"}},
	{nil, scout, []string{"scout sc1 [pending] open:true", "note dangling-scout"}},
	{records{scout}, `{'t':'scout/settled','id':'sc1','conclusion':'a bench scale','note':null}`, []string{"scout sc1 [reported] … a bench scale", "!note dangling-scout"}},
	{records{scout}, `{'t':'scout/settled','id':'sc1','note':'失联'}`, []string{"scout sc1 [lost]"}},
	{nil, `{'t':'git/committed','commit':'1234567','plan':'p1','step':'s1'}`, []string{"commit 1234567 delivery step:s1"}},
	{nil, `{'t':'git/snapshot','commit':'7654321','turn':4}`, []string{"commit 7654321 snapshot … turn:4"}},
	{nil, `{'t':'git/restored','commit':'7654321','path':'scale.csv'}`, []string{"restore scale.csv"}},

	{records{support, promoted}, `{'action':'retract_fact','value':'f1','note':'bad probe'}`, []string{"fact f1 retracted withdrawn … bad probe"}},
	{records{support, promoted}, `{'action':'keep_fact','value':'f1'}`, []string{"fact f1 established … review=kept by a person"}},
	{nil, `{'action':'register_term','entry':{'id':'tank','label':'Tank'}}`, []string{"concept tank … by=user"}},
	{nil, `{'action':'register_predicate','entry':{'id':'holds','functional':true}}`, []string{"predicate holds … functional:true by=user"}},
	{records{pump}, `{'action':'revise_term','entry':{'id':'pump','label':'泵'}}`, []string{"concept pump admitted 泵"}},
	{records{pump, mass}, `{'action':'deprecate_entry','entry':{'id':'mass'}}`, []string{"predicate mass deprecated"}},
	{records{fork}, `{'action':'adopt_branch','fork':'k1','branch':'b2'}`, []string{"fork k1 [exploring] … decision=A person chose Crane"}},
	{records{fork}, `{'action':'abandon_fork','fork':'k1'}`, []string{"fork k1 [exploring] … decision=A person chose to abandon"}},
	{records{fork, converged, merged}, `{'action':'confirm_provisional','fork':'k1'}`, []string{"fork k1 [settled] open:false … confirmed-by=user"}},
}

// catalogue is every kind of mutation that ClearAI has written.
const catalogue = `goal/set goal/closed criteria/revised hypothesis/superseded level/skipped plan/created plan/confirmed plan/amended
	plan/refined step/expected plan/voided step/advanced plan/closed block/counted plan/blocked block/cleared continuation/set
	observation/recorded admission/checked audit/dispatched audit/settled audit/reused audit/notified audit/copy evidence/recorded
	human/released fact/promoted fact/reviewed fact/bounded fact/questioned ontology/term_added ontology/predicate_added
	ontology/term_revised ontology/predicate_revised ontology/term_deprecated ontology/predicate_deprecated entity/registered
	entity/asserted workspace/synced anomaly/opened anomaly/resolved lesson/recorded integrity/recorded host/inactive fork/created
	worldline/prepared worldline/executing worldline/executed branch/delivered fork/recommended fork/arbitration_dispatched
	fork/arbitrated fork/undecidable fork/converged fork/merged fork/merge_conflict fork/merge_skipped fork/abandoned
	worldline/removed scout/dispatched scout/settled git/committed git/snapshot git/restored`

func TestEveryMutationHasItsEffect(t *testing.T) {
	untested := strings.Fields(catalogue)
	for _, c := range effects {
		kind := gjson.GetBytes(raw(c.record), "t").Str + gjson.GetBytes(raw(c.record), "action").Str
		untested = slices.DeleteFunc(untested, func(k string) bool { return k == kind })
		t.Run(kind, func(t *testing.T) {
			log := session("a", 1).with(goal, plan).with(c.before...)
			join(t, log).want("!" + c.want[0])
			join(t, log.with(c.record)).want(c.want...)
		})
	}
	if len(untested) > 0 {
		t.Errorf("no test of %v", untested)
	}
}

func TestRecordsThatChangeNothing(t *testing.T) {
	closed := `{'t':'plan/closed','plan':'p1'}`
	resolved := `{'t':'anomaly/resolved','id':'u1','outcome':'escalated'}`
	deprecated := `{'t':'ontology/term_deprecated','id':'pump'}`
	for name, c := range map[string]struct {
		before records
		record string
	}{
		"not an object":             {nil, `7,null,'text',{'t':3},{'t':'brain/candidates'}`},
		"another goal's closing":    {nil, `{'t':'goal/closed','id':'g9','status':'achieved'}`},
		"a repeated plan":           {nil, `{'t':'plan/created','id':'p1','steps':[{'id':'s9'}]}`},
		"amending a closed plan":    {records{closed}, `{'t':'plan/amended','plan':'p1','step':{'id':'s3'}}`},
		"refining a void step":      {records{voided}, `{'t':'plan/refined','plan':'p1','step':'s1','new_criteria':'x'}`},
		"a second confirmation":     {records{`{'t':'plan/confirmed','plan':'p1','by':'progress'}`}, `{'t':'plan/confirmed','plan':'p1','by':'user'}`},
		"superseding a fact":        {records{support, promoted}, `{'t':'hypothesis/superseded','id':'h1'}`},
		"a gate after a review":     {records{support, promoted, retracted}, `{'action':'keep_fact','value':'f1'}`},
		"an unknown fact":           {nil, retracted},
		"an unknown fork":           {nil, converged},
		"a second fork of one step": {records{fork}, strings.Replace(fork, "k1", "k2", 1)},
		"a repeated anomaly":        {records{anomaly, resolved}, anomaly},
		"a second resolution":       {records{anomaly, resolved}, strings.Replace(resolved, "escalated", "explained", 1)},
		"a taken id":                {records{pump}, `{'action':'register_term','entry':{'id':'pump','label':'Other'}}`},
		"revising a deprecated one": {records{pump, deprecated}, `{'t':'ontology/term_revised','id':'pump','label':'Other'}`},
	} {
		log := session("a", 1).with(goal, plan).with(c.before...)
		if before, after := join(t, log).text, join(t, log.with(c.record)).text; before != after {
			t.Errorf("%s changed\n%s\nto\n%s", name, before, after)
		}
	}
}

func TestFieldsOfTheWrongTypeFailNothing(t *testing.T) {
	for _, junk := range []string{`null`, `""`, `-1e400`, `true`, `[null,[],{}]`, `{"":{}}`} {
		log := session("a", 1).with(goal, plan, fork, audit, scout, pump, mass, support, promoted)
		for _, c := range effects {
			text := string(raw(c.record))
			gjson.Parse(text).ForEach(func(key, value gjson.Result) bool {
				if key.Str != "t" && key.Str != "action" {
					log.with(text[:value.Index] + junk + text[value.Index+len(value.Raw):])
				}
				return true
			})
		}
		o, keys := answer(t, nil, log), map[string]bool{}
		o.want("goal g1", "hypothesis h1")
		for _, item := range o.Items {
			if keys[item.Key] || item.Title == "" {
				t.Errorf("with %s: bad item %+v", junk, item)
			}
			keys[item.Key] = true
		}
	}
}

// FuzzRecords feeds any text as a batch of mutations and as each kind of file.
func FuzzRecords(f *testing.F) {
	for _, c := range effects {
		f.Add(c.record)
	}
	for _, seed := range []string{goalSheet, factSheet, massFile, entityFile("P", "pump", ""), weighs("f2", "p1", "1e400", "kg/m^3", "")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		log := session("a", 1).with(goal, plan, fork, audit, scout, pump, mass, support, promoted, weighs("f3", "p1", "2", "kg", "")).with(text, text)
		files := []string{"ontology/concepts/pump.json", pumpFile}
		for _, name := range []string{"ontology/concepts/aa.json", "ontology/relations/bb.json", "ontology/entities/c.json", "goals/g.md",
			"knowledge/facts/f1.json", "knowledge/facts/g.md", "knowledge/lessons/l.json", "knowledge/negatives/n.json", "evidence/audits/s/judge.json"} {
			files = append(files, name, text)
		}
		project := arrange(t, defaults, log, folder(files...))
		project.Questions()
		keys := map[string]bool{}
		l := project.Join(noAnswers)
		for _, c := range l.Claims {
			if keys[c.Key] || c.Key == "" || c.Standing == "" || slices.Contains(c.Evidence, "") {
				t.Errorf("bad claim %+v", c)
			}
			keys[c.Key] = true
		}
	})
}
