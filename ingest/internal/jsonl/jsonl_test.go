package jsonl

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"clearai/ingest/event"
	"clearai/ingest/internal/lines"
)

func parse(t *testing.T, text string) Value {
	t.Helper()
	v, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func TestPicking(t *testing.T) {
	v := parse(t, ` {"a": {"x": [1, {"n": 9}], "n": 12}, "s": "\\", "list": ["p", [], "q"], "none": null, "yes": true} `)
	if got := v.Get("a").Get("n").Int(); got != 12 {
		t.Errorf("a.n = %d", got)
	}
	if got := v.Get("a").Get("x").Text(); got != `[1, {"n": 9}]` {
		t.Errorf("a.x = %s", got)
	}
	var items []string
	for item := range v.Get("list").Items {
		items = append(items, item.Str())
	}
	if !slices.Equal(items, []string{"p", "", "q"}) {
		t.Errorf("list = %q", items)
	}
	if v.Get("none").Exists() || v.Get("n").Exists() || v.Get("s").Get("a").First().Exists() {
		t.Error("an absent value exists")
	}
	if !v.Get("none").Or(v.Get("yes")).Bool() || !v.Get("s").Is(`\`) {
		t.Error("a value is misread")
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]event.Int{
		`0`: event.Some(0), `-7`: event.Some(-7), `1790000000000`: event.Some(1790000000000), `2.9`: event.Some(2),
		`1e3`: event.Some(1000), `1e400`: {}, `99999999999999999999`: {}, `"3"`: {}, `null`: {},
	} {
		if got := parse(t, text).Number(); got != want {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
	}
}

func TestStrings(t *testing.T) {
	for text, want := range map[string]string{
		`"a\n\"b\"\/"`: "a\n\"b\"/", `"\u5E97\u94fa"`: "店铺", `"\ud83d\ude00"`: "😀",
		`"\ud83d!"`: "\ufffd!", `"\ude00\ud83d\u0041"`: "\ufffd\ufffdA", `"C:\users\q"`: `C:\users\q`,
	} {
		if got := parse(t, text).Str(); got != want {
			t.Errorf("%s = %q, want %q", text, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	if _, err := Parse([]byte(strings.Repeat("[", 1_000_000))); !errors.Is(err, ErrTooDeep) {
		t.Errorf("nesting: %v", err)
	}
	if _, err := Parse([]byte("[" + strings.Repeat("0,", MaxValues) + "0]")); !errors.Is(err, ErrTooMany) {
		t.Errorf("values: %v", err)
	}
}

func TestEachTellsABadLineFromATornTail(t *testing.T) {
	var got []string
	in := lines.FromBytes("log", []byte("{\"n\":1}\n \n{\"n\":2,}\n[3]\n{\"n\":4}\n{\"n\":"))
	err := Each(in, func(e *event.Event) error {
		kind, _, _ := strings.Cut(e.Text, ":")
		got = append(got, fmt.Sprint(e.Line, " ", kind))
		return nil
	}, func(line int, v Value) error {
		got = append(got, fmt.Sprint(line, " ", v.Get("n").Int()))
		return nil
	})
	want := []string{"1 1", "3 bad line skipped", "4 bad line skipped", "5 4", "6 torn tail"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEachKeepsTheRecordAfterLostBytes(t *testing.T) {
	var got []int64
	problems := 0
	in := lines.FromBytes("log", []byte("{\"n\":1}\n\x00\x00{\"n\":2}\n{\"n\":\x00\x00{\"n\":3}\n{\"n\":9{\"n\":4}\n"))
	err := Each(in, func(*event.Event) error {
		problems++
		return nil
	}, func(_ int, v Value) error {
		got = append(got, v.Get("n").Int())
		return nil
	})
	if err != nil || problems != 3 || !slices.Equal(got, []int64{1, 2, 3, 4}) {
		t.Errorf("got %v with %d problems, %v", got, problems, err)
	}
}

// FuzzParse holds the parser to encoding/json on all that is valid.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,true,null],"b":{"c":"\u00e9\ud83d\ude00\\"}}`, `"\ud800\u"`, `[[`, `{"a"}`, ``} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		v, err := Parse(text)
		valid := json.Valid(text) && utf8.Valid(text)
		if valid && err != nil && !errors.Is(err, ErrTooDeep) {
			t.Fatal(err)
		}
		var check func(Value)
		check = func(v Value) {
			var want string
			if got := v.Str(); valid && v.IsString() && (json.Unmarshal(v.Raw(), &want) != nil || got != want) {
				t.Fatalf("%s = %q, want %q", v.Raw(), got, want)
			}
			v.Number()
			for item := range v.Items {
				check(item)
			}
			for key, value := range v.Fields {
				check(key)
				check(value)
			}
		}
		check(v)
	})
}

func TestEachReadsEveryRecordOfALine(t *testing.T) {
	var got []string
	in := lines.FromBytes("log", []byte(`{"n":1,"s":"}{"}{"n":2} {"n":3}`+"\n"+`{"n":4}{"n":`+"\n"+`{"n":5}x`+"\n"))
	err := Each(in, func(e *event.Event) error {
		got = append(got, fmt.Sprint(e.Line, " problem"))
		return nil
	}, func(line int, v Value) error {
		got = append(got, fmt.Sprint(line, " ", v.Get("n").Int()))
		return nil
	})
	if want := []string{"1 1", "1 2", "1 3", "2 4", "2 problem", "3 problem"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
