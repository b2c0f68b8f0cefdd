package jsjson

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

var cases = map[string]string{
	`{ "b": [ ], "a": {"y": null, "X": true} }`:       `{"a":{"X":true,"y":null},"b":[]}`,
	`{"k":1,"\u006b":2}`:                              `{"k":2}`,
	`{"\ufb01":1,"\ud83d\udd25":2}`:                   `{"🔥":2,"ﬁ":1}`,
	`"\u003c\/\u2028\u000a\u0001\u0022\\u0041"`:       "\"</\u2028\\n\\u0001\\\"\\\\u0041\"",
	`"\uDD25\ud83d\u0041"`:                            `"\udd25\ud83dA"`,
	`[1.50,-0.0,1E3,2.5e-07,1e-10,1e21,123e18,1e999]`: `[1.5,0,1000,2.5e-7,1e-10,1e+21,123000000000000000000,null]`,
}

func canonical(text string) string { return string(Canonical(nil, gjson.Parse(text))) }

func TestCanonical(t *testing.T) {
	for text, want := range cases {
		if got := canonical(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestOnlyAHashIsKeptAsStated(t *testing.T) {
	hash := Hash(nil)
	for text, want := range map[string]string{`"` + hash + `"`: hash, `"sha256:my password"`: "malformed", `7`: "malformed", `null`: "absent"} {
		if got := Stated(gjson.Parse(text)); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestCorpusReceiptVectors(t *testing.T) {
	corpus := os.Getenv("CLEARAI_CORPUS")
	if corpus == "" {
		t.Skip("CLEARAI_CORPUS is not set")
	}
	data, err := os.ReadFile(filepath.Join(corpus, "governor", "receipt-vectors.json"))
	var vectors []struct{ Name, Kind, PayloadJSON, Canonical, Receipt string }
	if err != nil || json.Unmarshal(data, &vectors) != nil || len(vectors) == 0 {
		t.Fatal("no vectors", err)
	}
	for _, v := range vectors {
		if got := canonical(`{"payload":` + v.PayloadJSON + `,"kind":"` + v.Kind + `"}`); got != v.Canonical || Hash([]byte(got)) != v.Receipt {
			t.Errorf("%s gives %s", v.Name, got)
		}
	}
}

// FuzzCanonical wants the same value back, in a form that does not change again.
func FuzzCanonical(f *testing.F) {
	for text := range cases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		once := canonical(text)
		var before, after any
		if !utf8.ValidString(text) || json.Unmarshal([]byte(text), &before) != nil {
			return
		}
		if err := json.Unmarshal([]byte(once), &after); err != nil || canonical(once) != once {
			t.Fatalf("%s gives %s, and then %s: %v", text, once, canonical(once), err)
		}
		// Go decodes different lone surrogates alike, so their keys collide.
		if plain, _ := json.Marshal(before); !reflect.DeepEqual(before, after) && !bytes.ContainsRune(plain, utf8.RuneError) {
			t.Fatalf("%s gives the other value %s", text, once)
		}
	})
}
