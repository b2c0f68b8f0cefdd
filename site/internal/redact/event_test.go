package redact

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"clearai/ingest/event"
)

// eachText calls visit for every string and every raw JSON value below v,
// making pointers and lists as it goes.
func eachText(v reflect.Value, path string, visit func(path string, v reflect.Value)) {
	switch kind := v.Kind(); {
	case kind == reflect.String, v.Type() == reflect.TypeFor[json.RawMessage]():
		visit(path, v)
	case kind == reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		eachText(v.Elem(), path, visit)
	case kind == reflect.Slice:
		if v.Len() == 0 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		eachText(v.Index(0), path, visit)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			eachText(v.Field(i), path+"."+v.Type().Field(i).Name, visit)
		}
	case kind == reflect.Map, kind == reflect.Interface:
		panic(path + ": teach this test, and the gate, about " + kind.String())
	}
}

// A field that is added to the event fails this test until the gate covers it.
func TestEveryStringOfAnEventPasses(t *testing.T) {
	var e event.Event
	eachText(reflect.ValueOf(&e), "", func(_ string, v reflect.Value) {
		v.Set(reflect.ValueOf(quote(deepSeek)).Convert(v.Type()))
	})
	newGate(t).Event(&e)
	var left []string
	eachText(reflect.ValueOf(&e), "", func(path string, v reflect.Value) {
		if strings.Contains(v.Convert(reflect.TypeFor[string]()).String(), deepSeek) {
			left = append(left, path)
		}
	})
	constantsAndSeals := []string{
		".Kind", ".Claim.Rule", ".Claim.Kinds", ".Header.Content", ".Header.Shares", ".Call.Action", ".Call.Edits.How", ".Result.Outcome",
		".Record.Producer", ".Record.Carrier", ".Seals.Name", ".Seals.Want", ".Seals.Got",
	}
	if !slices.Equal(left, constantsAndSeals) {
		t.Errorf("not redacted: %v\nwant only:    %v", left, constantsAndSeals)
	}
}

func TestRecordKeepsItsOtherBytes(t *testing.T) {
	const frame = `{ "z": 1.50, "a":"\u00e9\/\ud800", "/home/WHO/x": ["KEY", "token"], "password" : "PW" }`
	data := strings.NewReplacer("WHO", "ana", "KEY", `\u0073`+deepSeek[1:], "PW", `a\"b c`[:4]+"1").Replace(frame)
	e := event.Event{Record: &event.Record{Data: []byte(data)}}
	newGate(t).Event(&e)
	want := strings.NewReplacer("WHO", "user", "KEY", "REDACTED_API_KEY", "PW", "REDACTED_PASSWORD").Replace(frame)
	if string(e.Record.Data) != want {
		t.Errorf("got  %s\nwant %s", e.Record.Data, want)
	}
}

func TestDirectoryStaysAPrefixOfPaths(t *testing.T) {
	for dir, folder := range map[string]string{
		"/home/ana-maria": "--home-ana-maria--", "/Users/ana.maria/shop": "-Users-ana-maria-shop", "/home/ana@corp.example/x": "",
		`C:\Users\ana maria`: "C--Users-ana-maria", `C:\Users\ana玛丽`: "", `C:\Users\ana.o'maria\x`: "", "/mnt/c/Users/Ana Maria/x": "",
	} {
		g := newGate(t)
		header := event.Event{Header: &event.Header{Dir: dir}}
		call := event.Event{Call: &event.Call{Paths: []string{dir + "/a.go"}}, Text: "in " + dir + " and " + folder}
		g.Event(&header)
		g.Event(&call)
		if call.Call.Paths[0] != header.Header.Dir+"/a.go" {
			t.Errorf("%q is not under %q", call.Call.Paths[0], header.Header.Dir)
		}
		if all := header.Header.Dir + call.Text; containsFold(all, "ana") || containsFold(all, "maria") {
			t.Errorf("the account of %q is still in %q", dir, all)
		}
	}
}

// shape lists the statements, calls, words and redirections of a command.
func shape(t *testing.T, command string) (nodes []string) {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		t.Fatalf("%s: %v", command, err)
	}
	syntax.Walk(file, func(n syntax.Node) bool {
		if n != nil {
			nodes = append(nodes, reflect.TypeOf(n).String())
		}
		return true
	})
	return nodes
}

func TestCommandsKeepTheirShape(t *testing.T) {
	for _, command := range []string{
		"TOKEN=abc123xyz;make", "TOKEN=abc123xyz&make", "API_KEY=" + deepSeek + " go test ./...|tail",
		"(PASSWORD=hunter2)&&npm test", `curl -H "Authorization: Bearer ` + hex32 + `" x>out||true`,
		"cat >k <<EOF\n" + keyBegin + "\n" + keyLine + "\n" + keyEnd + "\nEOF\ngo test", "cd /home/ana&&pytest",
		`A_TOKEN="x$(make)" B_TOKEN='` + hex32 + `' make`, "git config user.email ana@example.com;make",
		`echo "token=";make;echo "x" /home/ana`, "psql postgres://a:hunter2@db/x<in",
	} {
		e := event.Event{Call: &event.Call{Command: command}}
		newGate(t).Event(&e)
		if e.Call.Command == command || !slices.Equal(shape(t, command), shape(t, e.Call.Command)) {
			t.Errorf("%q became %q", command, e.Call.Command)
		}
	}
}

func TestValueReachesEverything(t *testing.T) {
	type inner struct{ Text string }
	v := struct {
		List []inner
		Map  map[string]inner
		Any  any
		Nil  *inner
	}{[]inner{{deepSeek}}, map[string]inner{"/home/ana": {deepSeek}}, inner{deepSeek}, nil}
	newGate(t).Value(&v)
	want := inner{"REDACTED_API_KEY"}
	if v.List[0] != want || v.Map["/home/ana"] != want || v.Any != want {
		t.Errorf("got %+v", v)
	}
}

// A witness may keep what it is shown, so each of the two JSON strings is unescaped into memory of its own.
func TestCleanEventsAllocateOnlyToUnescape(t *testing.T) {
	text := strings.Join(kept[:len(kept)-1], "\n")
	e := event.Event{Text: text, Call: &event.Call{Args: quote(text), Command: text}, Record: &event.Record{Data: []byte(quote(text))}}
	g := newGate(t)
	if n := testing.AllocsPerRun(10, func() { g.Event(&e) }); n > 2 || len(g.Counts) > 0 {
		t.Errorf("%v allocations, counts %v", n, g.Counts)
	}
}
