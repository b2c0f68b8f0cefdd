package payload

import "testing"

func TestNumbersPrintAsInJavaScript(t *testing.T) {
	for n, want := range map[float64]string{1: "1", 0.1: "0.1", 1e21: "1e+21", 1e20: "100000000000000000000", 1e-6: "0.000001", -1.5e-7: "-1.5e-7", 1e-10: "1e-10"} {
		if got := Number(n); got != want {
			t.Errorf("Number(%v) = %s, want %s", n, got, want)
		}
	}
}

// The expected values come from JSON.stringify and charCodeAt in Node.js.
func TestFingerprints(t *testing.T) {
	for got, want := range map[string]string{
		ConceptPrint("a kiln", "", ""):                        "fnv:94e6d298",
		ConceptPrint("窑 <&> \"🔥\"\n\u2028\x01", "oven", "°C"): "fnv:7d79ebc3",
		PredicatePrints(Parse(`{"domain":"kiln","range":"fuel","functional":true,"gloss":"burns","shape":"peak"}`)): "fnv:2ae472af fnv:c07c6d53",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRelative(t *testing.T) {
	for _, c := range [][3]string{
		{"/ws", "/ws/lab/a.md", "lab/a.md"}, {`C:\ws`, `C:\ws\lab\a.md`, "lab/a.md"}, {"", "./a/../b.md", "b.md"},
		{"/ws", "/ws2/a.md", ""}, {"/ws", "a/../../b", ""}, {"/ws", "scout:s-1", ""}, {"/ws", "out/*.png", ""}, {"/ws", "/", ""}, {"/ws", "~/a", ""},
	} {
		if got := Relative(c[0], c[1]); got != c[2] {
			t.Errorf("Relative(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
