package workdir

import "testing"

func TestWithin(t *testing.T) {
	for _, c := range []struct{ root, dir, want string }{
		{"/home/dev/shop", "/home/dev/shop/", "."},
		{"/home/dev/shop/", "/home/dev/shop/src/店铺", "src/店铺"},
		{"/home/dev/shop", "/home/dev/shop-2", ""},
		{"/home/dev/shop", "/home/dev/shop/../other", ""},
		{"/", "/srv", "srv"},
		{`C:\Work\Shop`, `c:/work/SHOP/Src`, "Src"},
		{`C:\`, `C:\Work`, "Work"},
		{`C:\Work`, `\\?\C:\Work\a\b`, "a/b"},
		{`C:\Work`, `D:\Work`, ""},
		{`\\server\share`, `\\?\UNC\Server\share\x`, "x"},
		{"/home/caf\u00e9", "/home/cafe\u0301/x", "x"},
		{"/home/dev", "", ""},
	} {
		if got, ok := Within(c.root, c.dir); got != c.want || ok != (c.want != "") {
			t.Errorf("Within(%q, %q) = %q, %v", c.root, c.dir, got, ok)
		}
	}
}
