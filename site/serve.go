package site

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"clearai/ingest"
	"clearai/site/internal/digest"
	"clearai/site/internal/preview"
	"clearai/site/settings"
)

// pollInterval is the shortest pause between two looks at the inputs. Polling
// discovery, unlike watching folders, also sees new homes, new projects in a
// home and network drives.
const pollInterval = 400 * time.Millisecond

// ServeOptions say what to serve.
type ServeOptions struct {
	BuildOptions
	// Port is the port on loopback; 0 takes a free one.
	Port int
	// Ready is told the site's address once it is served.
	Ready func(url string)
	// Built is told of each build. A failed one leaves the previous site up.
	Built func(Built, error)
}

// Serve builds the site, serves it on loopback, and rebuilds it whenever an
// input changes, until the context ends.
func Serve(ctx context.Context, o ServeOptions) error {
	if slices.Contains(o.Paths, "-") {
		return errors.New("serve cannot watch standard input; give a file or a folder")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(o.Port)))
	if err != nil {
		return fmt.Errorf("%w; choose another port with --port", err)
	}
	defer listener.Close()
	var memory ingest.Memory
	seen := inputsStamp(ctx, o.Options, &memory)
	built, err := Build(ctx, o.BuildOptions)
	if err != nil {
		return err
	}
	o.Built(built, nil)

	pages := preview.New(built.Dir)
	server := &http.Server{Handler: pages, ReadHeaderTimeout: 10 * time.Second}
	defer server.Close()
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(listener) }()
	o.Ready("http://" + listener.Addr().String() + "/")

	for pause := pollInterval; ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-stopped:
			return err
		case <-time.After(pause):
		}
		start := time.Now()
		stamp := inputsStamp(ctx, o.Options, &memory)
		pause = max(pollInterval, 10*time.Since(start)) // looking takes a tenth of a core at most
		if stamp == seen {
			continue
		}
		seen = stamp
		built, err := Build(ctx, o.BuildOptions)
		if ctx.Err() == nil {
			o.Built(built, err)
		}
		if err == nil && built.Written > 0 {
			pages.Reload()
		}
	}
}

// inputsStamp changes when an input, a setting or the repository does.
// A fault is a part of the stamp, so that the next build reports it, once.
func inputsStamp(ctx context.Context, o settings.Options, memory *ingest.Memory) string {
	set, err := settings.Load(o)
	if err != nil {
		return err.Error()
	}
	search := set.IngestOptions("")
	search.Memory = *memory
	found, err := ingest.Discover(ctx, search)
	if err != nil {
		return err.Error()
	}
	defer found.Close()
	*memory = found.Memory
	look, _ := appearance(set)
	return digest.Of(set.Stamp(), lookStamp(look), found.Stamp(), ingest.RepositoryStamp(set.Project))
}
