package preview

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestServesOnlyTheSiteAndOnlyToLocalhost(t *testing.T) {
	dir := t.TempDir()
	page := `<head><meta content="connect-src 'none'"></head><body>connect-src 'none'`
	for name, content := range map[string]string{"index.html": page, ".hidden": "x"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	get := func(host, path string) *httptest.ResponseRecorder {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil)
		r.Host = host
		New(dir).ServeHTTP(w, r)
		return w
	}
	body := get("localhost:4719", "/").Body.String()
	for _, want := range []string{`content="connect-src 'self'"`, scriptPath, "<body>connect-src 'none'"} {
		if !strings.Contains(body, want) {
			t.Errorf("the page lacks %s: %s", want, body)
		}
	}
	for _, c := range []struct {
		host, path string
		want       int
	}{
		{"127.0.0.1:4719", "/index.html", http.StatusOK},
		{"example.org:4719", "/", http.StatusForbidden},
		{"localhost", "/.hidden", http.StatusNotFound},
		{"localhost", "/../" + filepath.Base(dir) + "/index.html", http.StatusNotFound},
	} {
		if got := get(c.host, c.path).Code; got != c.want {
			t.Errorf("%s%s: status %d, want %d", c.host, c.path, got, c.want)
		}
	}
}
