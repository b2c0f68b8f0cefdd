package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

const barWidth = 24

// progress shows how far a long run has come: as a bar on a terminal, and as
// plain lines elsewhere. A short run shows nothing.
type progress struct {
	w        io.Writer
	terminal bool
	now      func() time.Time

	mu    sync.Mutex
	next  time.Time // nothing is shown before; zero between runs
	drawn bool
}

func newProgress(w io.Writer) *progress {
	return &progress{w: w, terminal: isTerminal(w), now: time.Now}
}

func (p *progress) update(stage string, done, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.now()
	delay := 2 * time.Second
	interval := 5 * time.Second
	if p.terminal {
		delay, interval = 300*time.Millisecond, 100*time.Millisecond
	}
	if p.next.IsZero() {
		p.next = now.Add(delay)
	}
	// A stage that counts nothing is announced at once: it will not call again.
	if now.Before(p.next) && done > 0 {
		return
	}
	p.next = now.Add(interval)
	if p.terminal {
		fmt.Fprintf(p.w, "\r%s\x1b[K", p.line(stage, done, total))
		p.drawn = true
	} else {
		fmt.Fprintln(p.w, "clearai:", p.line(stage, done, total))
	}
}

func (p *progress) line(stage string, done, total int64) string {
	switch {
	case done == 0:
		return stage
	case total == 0:
		return fmt.Sprintf("%s, %d done", stage, done)
	}
	done = min(done, total)
	filled := int(done * barWidth / total)
	if p.terminal {
		stage += " [" + strings.Repeat("#", filled) + strings.Repeat("-", barWidth-filled) + "]"
	}
	return fmt.Sprintf("%s %d%% of %s", stage, done*100/total, size(total))
}

// clear removes the bar, so that other output can follow.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		fmt.Fprint(p.w, "\r\x1b[K")
	}
	p.drawn, p.next = false, time.Time{}
}

// clearing clears the bar before each write.
type clearing struct {
	progress *progress
	w        io.Writer
}

func (c clearing) Write(data []byte) (int, error) {
	c.progress.clear()
	return c.w.Write(data)
}
