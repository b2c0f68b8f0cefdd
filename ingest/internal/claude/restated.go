package claude

import (
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
)

// restatement follows a log that may write a stretch of its own history again
// under new uuids, as editors do on a resume. The copy branches off at an
// earlier record and keeps the ids of responses and calls.
type restatement struct {
	last, response uint64 // the hashes of the latest uuid and response id
	searched       bool
	copies         map[int]bool // by line
}

// isRestated reports whether a record is such a copy. A prompt is known for one
// only by the response after it, so the first sign starts a pass of its own.
func (r *reader) isRestated(v jsonl.Value, uuid uint64) bool {
	s := &r.restatement
	message := v.Get("message")
	previous := s.last
	s.last = uuid
	if s.searched {
		return s.copies[r.Line]
	}
	sign := false
	switch kind := v.Get("type"); {
	case kind.Is("assistant"):
		id := hash(message.Get("id").Word())
		_, known := r.usages[id]
		sign = known && id != s.response
		s.response = id
	case kind.Is("user") && len(r.usages) > 0:
		sign = hash(v.Get("parentUuid").Word()) != previous && !message.Get("content").First().Get("tool_use_id").Exists()
	}
	if sign {
		s.searched = true
		s.copies = findCopies(r.in)
	}
	return s.copies[r.Line]
}

// copyFinder holds the state of the pass that finds restated lines.
type copyFinder struct {
	copies         map[int]bool
	first          map[uint64]int // the line that first held each response's content, or each result
	last, response uint64
	branch, start  int   // the lines at which the latest branch and the current response began
	heard          []int // the lines of the branch that were said to the model since its last response
	copying        bool  // the latest response was a copy
}

func findCopies(in format.Input) map[int]bool {
	f := copyFinder{copies: map[int]bool{}, first: map[uint64]int{}}
	jsonl.Head(in, 1<<31-1, func(line int, v jsonl.Value) bool {
		if uuid := v.Get("uuid"); uuid.IsString() && !v.Get("isSidechain").Bool() {
			if hash(v.Get("parentUuid").Word()) != f.last {
				f.branch, f.heard = line, nil
			}
			f.last = hash(uuid.Word())
			f.visit(line, v.Get("type"), v.Get("message"))
		}
		return true
	})
	return f.copies
}

func (f *copyFinder) visit(line int, kind, message jsonl.Value) {
	id, content := message.Get("id"), message.Get("content")
	switch call := content.First().Get("tool_use_id"); {
	case kind.Is("assistant") && id.IsString():
		if h := hash(id.Word()); h != f.response {
			f.response, f.start = h, line
		}
		f.copying = f.firstAt(contentKey(id, content), line) < min(f.branch, f.start)
		if f.copying {
			for _, copied := range append(f.heard, line) {
				f.copies[copied] = true
			}
		}
		f.heard = nil
	case kind.Is("user") && call.IsString():
		if f.firstAt(hash(call.Word()), line) < line && f.copying {
			f.copies[line] = true
		}
	case kind.Is("user"):
		f.heard = append(f.heard, line)
		f.response = 0
	}
}

// firstAt returns the first line that held a key.
func (f *copyFinder) firstAt(key uint64, line int) int {
	if _, ok := f.first[key]; !ok {
		f.first[key] = line
	}
	return f.first[key]
}

// contentKey is the same for a response's line and its copy, whose keys may be in another order.
func contentKey(id, content jsonl.Value) uint64 {
	text := append(append([]byte{}, id.Word()...), content.Word()...)
	for block := range content.Items {
		text = append(append(text, 0), block.Get("id").Or(block.Get("text")).Or(block.Get("thinking")).Word()...)
	}
	return hash(text)
}
