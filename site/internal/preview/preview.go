// Package preview serves a built site on loopback and reloads its pages when
// the site changes.
package preview

import (
	"bytes"
	_ "embed"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

const (
	scriptPath = "/_clearai/reload.js"
	buildPath  = "/_clearai/build"
)

// script asks for the build's number now and then. A connection that stayed open
// would be quicker, but a browser allows only six of them to one server.
//
//go:embed reload.js
var script string

// Server is the http.Handler for one site.
type Server struct {
	dir string

	// build names the site that is served. A page reloads when it changes.
	build atomic.Int64
}

// New returns the server for the site in dir.
func New(dir string) *Server {
	s := &Server{dir: dir}
	// Starting from the clock makes open pages reload after a restart too.
	s.build.Store(time.Now().UnixMilli())
	return s
}

// Reload makes every open page load again.
func (s *Server) Reload() { s.build.Add(1) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A web page could otherwise read the site through a name that it points here.
	if !isLoopback(r.Host) {
		http.Error(w, "clearai serve answers only to localhost", http.StatusForbidden)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	switch r.URL.Path {
	case scriptPath:
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, script)
	case buildPath:
		fmt.Fprint(w, s.build.Load())
	default:
		s.serveFile(w, r)
	}
}

func isLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path
	if strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	name = strings.TrimPrefix(path.Clean("/"+name), "/")
	build := s.build.Load() // before reading, so that a page is never newer on paper than in fact
	data, err := s.read(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	switch path.Ext(name) {
	case ".html":
		data = withReload(data, build)
	case ".md", ".dot", ".txt":
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}

// read opens the folder anew each time, since a build replaces it. It serves
// no hidden file, such as a .git that the folder keeps.
func (s *Server) read(name string) ([]byte, error) {
	if slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return strings.HasPrefix(part, ".") }) {
		return nil, fs.ErrNotExist
	}
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return fs.ReadFile(root.FS(), name)
}

// withReload adds the script to a page and lets its policy reach this server.
func withReload(page []byte, build int64) []byte {
	head, body, found := bytes.Cut(page, []byte("</head>"))
	if !found {
		return page
	}
	for _, quote := range []string{"'", "&#39;"} {
		head = bytes.Replace(head, []byte("connect-src "+quote+"none"+quote), []byte("connect-src 'self'"), 1)
	}
	return fmt.Appendf(head, `<script src="%s" data-build="%d" defer></script></head>%s`, scriptPath, build, body)
}
