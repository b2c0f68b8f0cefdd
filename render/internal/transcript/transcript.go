// Package transcript writes each session's events as a conversation.
//
// It is the hot path of a build, and a session can be larger than memory, so
// events stream through a small window into pages that are cut by size. A
// transcript shows no standings: it changes only when its own log does.
package transcript

import (
	"context"
	"encoding/json"
	"fmt"

	"clearai/fold/ledger"
	"clearai/render/internal/layout"
	"clearai/render/internal/search"
	"clearai/render/internal/stamp"
	"clearai/render/internal/view"
)

// Written is what later stages need to know about the transcripts.
type Written struct {
	// PageStarts holds the first line of each page, by session key.
	PageStarts map[string][]int
	// Shards holds the search data of the prompts, answers and commands, latest session first.
	Shards []search.Shard
}

// note is one transcript's part of Written. It is kept with the transcript's files.
type note struct {
	Starts []int
	Search search.Part
}

// subject is all that a transcript shows beside its events. Nothing else of
// the ledger is read, so it makes a sound stamp.
type subject struct {
	Session  related
	Agent    string
	Source   string
	Dir      string
	Start    int64
	Repeated [][2]int
	// Withdrawn are the ranges of lines whose turns were rewound or rolled back.
	Withdrawn [][2]int
	// OutputTokens is how much the model wrote.
	OutputTokens int64
	Parent       related
	Children     []related
	// Cited are the lines that the ledger refers to, in order.
	Cited []int
}

// related is a session that a transcript names.
type related struct {
	Key, ID, Title string
	// Line is where in its parent's log it was started, or 0.
	Line int
}

func (r related) transcript(n int) string { return view.TranscriptPage(&ledger.Session{Key: r.Key}, n) }
func (r related) summary() string         { return view.SessionPage(&ledger.Session{Key: r.Key}) }

// Write writes the transcripts.
func Write(ctx context.Context, v *view.View, logs view.Logs, out view.Output) (Written, error) {
	if v.Transcripts == "none" {
		return Written{}, nil
	}
	subjects := subjectsOf(v)
	frame := layout.Of(v).Stamp()
	notes := make([]note, len(subjects))
	err := v.Each(ctx, len(subjects), func(ctx context.Context, i int) error {
		s := &v.Sessions[i]
		inputs := stamp.Lookups{}.Of(frame, logs.Stamp(s), &subjects[i])
		data, err := out.Unit("transcript/"+s.Key, inputs, func(out view.Output) ([]byte, error) {
			n, err := write(ctx, v, &subjects[i], logs.Events(s), out)
			if err != nil {
				return nil, err
			}
			return json.Marshal(n)
		})
		if err != nil {
			return fmt.Errorf("transcript of %s: %w", s.Source, err)
		}
		return json.Unmarshal(data, &notes[i])
	})
	if err != nil {
		return Written{}, err
	}
	written := Written{PageStarts: map[string][]int{}}
	parts := make([]search.Part, len(notes))
	for i, n := range notes {
		written.PageStarts[v.Sessions[i].Key] = n.Starts
		parts[i] = n.Search
	}
	written.Shards, err = search.Pool(parts, out)
	return written, err
}

func subjectsOf(v *view.View) []subject {
	relate := func(s *ledger.Session) related {
		return related{Key: s.Key, ID: s.ID, Title: v.SessionTitle(s), Line: s.StartedAt.Line}
	}
	children := map[string][]related{}
	for i := range v.Sessions {
		if s := &v.Sessions[i]; s.Parent != "" {
			children[s.Parent] = append(children[s.Parent], relate(s))
		}
	}
	cited := citedLines(v.Ledger)
	subjects := make([]subject, len(v.Sessions))
	for i := range v.Sessions {
		s := &v.Sessions[i]
		subjects[i] = subject{
			Session: relate(s), Agent: s.Agent, Source: s.Source, Dir: s.Dir, Start: s.Start,
			Repeated: s.Repeated, Withdrawn: withdrawnLines(s.History), OutputTokens: s.OutputTokens,
			Children: children[s.ID], Cited: cited[s.Source],
		}
		if parent := v.Session(s.Parent); parent != nil {
			subjects[i].Parent = relate(parent)
		}
	}
	return subjects
}

// withdrawnLines returns the lines of each run of withdrawn turns, both ends included.
func withdrawnLines(turns []ledger.Turn) [][2]int {
	var ranges [][2]int
	for i, t := range turns {
		if !t.Withdrawn {
			continue
		}
		if i == 0 || !turns[i-1].Withdrawn {
			ranges = append(ranges, [2]int{t.At.Line})
		}
		last := t.LastLine
		if i+1 < len(turns) {
			last = min(last, turns[i+1].At.Line-1) // one line can both rewind and ask anew
		}
		ranges[len(ranges)-1][1] = last
	}
	return ranges
}
