package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// scale lists the statuses from the best down.
var scale = []string{ledger.RowImplemented, ledger.RowPartial, ledger.RowDesignOnly, ledger.RowMissing}

// cells makes a row as a hand-written table gives it.
func cells(group, feature, finer, status string) ledger.Row {
	r := ledger.Row{Group: group, Title: feature, Status: status, Fields: []ledger.Field{{Name: "finer", Value: finer, Role: event.FieldQualifier}}}
	if finer != "" {
		r.Title, r.Feature = feature+" "+finer, feature
	}
	return r
}

// parse reads rows written as "group/feature/finer=status; ...".
func parse(text string) (list rows) {
	for item := range strings.SplitSeq(text, "; ") {
		name, status, _ := strings.Cut(item, "=")
		parts := append(strings.Split(name, "/"), "")
		list = append(list, cells(parts[0], parts[1], parts[2], scale[strings.Index("ipdm", status)]))
	}
	return list
}

func regressions(before, after rows) (ids []string) {
	for _, c := range compare(table("t", before), table("t", after), &producer.Options{}) {
		if c.Regression {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

func TestRestructuredRows(t *testing.T) {
	for name, c := range map[string][3]string{
		"letter case":            {"a/Ramp=i", "b/ramp=i", ""},
		"flags differ by case":   {"a/fire/-a=i; a/fire/-A=m", "a/fire/-A=i; a/fire/-a=m", "fire -a"},
		"one finer row replaced": {"a/fire/slow=i; a/fire/fast=i", "a/fire/fast=i; a/fire/wet=i", "fire slow"},
		"split":                  {"a/fire=i", "a/fire/wet=m; a/fire/slow=i", ""},
		"split and fallen":       {"a/fire=i", "a/fire/wet=m; a/fire/slow=p", "fire slow"},
		"split in words":         {"a/Export=i", "a/Export to CSV=i; a/Export to PDF=i", ""},
		"split under a heading":  {"a/Export=i", "Export/CSV=i; Export/PDF=d", ""},
		"a list split":           {"a/Export to CSV and PDF=i", "a/Export to CSV=i; a/Export to PDF=m", "Export to PDF"},
		"a list shortened":       {"a/fire/slow fast wet=i", "a/fire/slow fast=i", "fire slow fast wet"},
		"a list lengthened":      {"a/fire/slow=i", "a/fire/slow fast wet=i", ""},
		"merged":                 {"a/fire/slow=i; a/fire/fast=i", "a/fire=i", ""},
		"merged and fallen":      {"a/fire/slow=i; a/fire/fast=i", "a/fire=p", "fire"},
		"a longer word":          {"a/fire=i", "a/fire-door=i; a/fire-alarm=i", "fire"},
		"heading into column":    {"fire/slow=i", "a/fire/slow=i", ""},
		"namesake elsewhere":     {"Heat/fire=i; Heat/soak=i", "Wood/fire=i; Heating/soak=i; Heating/fire=m", "fire"},
		"headings reworded":      {"Gas/fire=i; Wood/fire=m", "Wood kilns/fire=i; Gas kilns/fire=m", "fire"},
		"twins reordered":        {"a/fire=i; a/fire=m", "a/fire=m; a/fire=i", ""},
		"a twin lost":            {"a/fire=i; a/fire=m", "a/fire=m", "fire"},
	} {
		if got := strings.Join(regressions(parse(c[0]), parse(c[1])), ", "); got != c[2] {
			t.Errorf("%s: got %q, want %q", name, got, c[2])
		}
	}
}

func TestRenumberedRowsAreKnownByTheirTitles(t *testing.T) {
	before := rows{{ID: "R1", Title: "Ramp", Status: scale[0]}, {ID: "R2", Title: "Soak", Status: scale[3]}}
	after := rows{{ID: "R1", Title: "Door", Status: scale[3]}, {ID: "R2", Title: "Ramp", Status: scale[0]}, {ID: "R3", Title: "Soak", Status: scale[3]}}
	if got := regressions(before, after); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestADescribingCellOutranksTheGroup(t *testing.T) {
	fuelled := func(group, fuel, status string) ledger.Row {
		return ledger.Row{Group: group, Title: "fire", Status: status, Fields: []ledger.Field{{Name: "fuel", Value: fuel, Role: event.FieldDescribing}}}
	}
	before := rows{fuelled("a", "gas", scale[0]), fuelled("b", "wood", scale[3])}
	if got := regressions(before, rows{fuelled("b", "gas", scale[0]), fuelled("a", "wood", scale[3])}); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestAGridIsMatchedColumnByColumn(t *testing.T) {
	grid := func(title string, columns ...string) (list rows) {
		for _, column := range columns {
			list = append(list, ledger.Row{Title: title + " (" + column + ")", Column: column, Status: scale[0]})
		}
		return list
	}
	const long = "The kiln holds its heat for one whole hour"
	for want, after := range map[int]rows{
		0: slices.Concat(grid(long+" or more", "Gas", "Wood"), grid("Ramp", "Gas", "Timber")),
		1: slices.Concat(grid(long+" or more", "Gas", "Oil"), grid("Ramp", "Gas", "Wood")),
	} {
		if got := regressions(slices.Concat(grid(long, "Gas", "Wood"), grid("Ramp", "Gas", "Wood")), after); len(got) != want {
			t.Errorf("got %q, want %d", got, want)
		}
	}
}

// randomRows makes rows of distinct names, many of which share a feature or words.
func randomRows(random *rand.Rand, n int) (list rows) {
	features := []string{"fire", "fire door", "soak", "soak timer", "cool", "glaze", "load the kiln", "load the shelf", "导出", "导出记录"}
	finer := []string{"", "--slow", "--fast", "--slow --wet", "v1", "v2"}
	for _, i := range random.Perm(len(features) * len(finer))[:n] {
		list = append(list, cells(fmt.Sprint("group ", random.IntN(4)), features[i/len(finer)], finer[i%len(finer)], scale[random.IntN(len(scale))]))
	}
	return list
}

func TestOnlyALoweredRowIsARegression(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 17))
		all := randomRows(random, 2+random.IntN(30))
		before, after := all[:1+random.IntN(len(all))], slices.Clone(all)
		for i := range after {
			switch seed % 3 {
			case 1:
				after[i].Group = "part " + after[i].Group
			case 2:
				after[i].Group = fmt.Sprint("group ", random.IntN(6))
			}
		}
		random.Shuffle(len(after), func(i, j int) { after[i], after[j] = after[j], after[i] })
		if got := regressions(before, after); got != nil {
			t.Fatalf("seed %d: reordering, regrouping and adding gave the regressions %q", seed, got)
		}
		for _, r := range before {
			lower := scale[slices.Index(scale, r.Status)+1:]
			if len(lower) == 0 {
				continue
			}
			lowered := slices.Clone(after)
			lowered[slices.IndexFunc(after, func(x ledger.Row) bool { return x.Title == r.Title })].Status = lower[random.IntN(len(lower))]
			if got := regressions(before, lowered); !slices.Equal(got, []string{r.Title}) {
				t.Fatalf("seed %d: lowering %q gave the regressions %q", seed, r.Title, got)
			}
		}
	}
}

// BenchmarkRewrittenTable is the worst case: no row keeps its name.
func BenchmarkRewrittenTable(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		var before, after rows
		for i := range n {
			before = append(before, cells("a", fmt.Sprint("fire the kiln ", i), "", scale[0]))
			after = append(after, cells("b", fmt.Sprint("load the kiln ", i), "slowly", scale[0]))
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				regressions(before, after)
			}
		})
	}
}
