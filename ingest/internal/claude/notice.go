package claude

import (
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/conversation"
	"clearai/ingest/internal/jsonl"
	"clearai/ingest/plaintext"
)

// noticeTags open the host's notices that a background task has ended.
var noticeTags = []string{"<task-notification>", "<bash-notification>"}

// queued reads a notice as it is put in the queue. Often that is the only record
// of it: the log does not always show the queue's delivery.
func (r *reader) queued(v jsonl.Value) {
	if len(r.jobs) == 0 || !v.Get("operation").Is("enqueue") {
		return
	}
	if text, _ := r.content(v.Get("content")); plaintext.HasAnyPrefix(text, noticeTags...) {
		r.notified(text)
	}
}

// notified reads notices. One text can hold several, and one notice several tasks.
func (r *reader) notified(text string) {
	for text != "" {
		var notice string
		closer := "</task-notification>"
		if i := strings.Index(text, "-notification>"); i >= 0 && strings.HasSuffix(text[:i], "<bash") {
			closer = "</bash-notification>"
		}
		notice, text, _ = strings.Cut(text, closer)
		// What follows the summary is an agent's or a program's, and could imitate the rest.
		head, _, _ := strings.Cut(notice, "<summary>")
		status := conversation.Tag(head, "status")
		exit := exitIn(conversation.Tag(notice, "summary"))
		for _, tag := range []string{"<task-id>", "<shell-id>"} {
			for _, rest := range strings.Split(head, tag)[1:] {
				job, _, _ := strings.Cut(rest, "<")
				r.noticed(strings.TrimSpace(job), status, exit)
			}
		}
	}
}

// exitIn returns the status in a summary, after the command's quoted description.
func exitIn(summary string) event.Int {
	summary = summary[strings.LastIndexByte(summary, '"')+1:]
	return conversation.NumberAfter(summary, "exit code ")
}

// noticed settles a job once, although its notice is both queued and delivered.
func (r *reader) noticed(job, status string, exit event.Int) {
	if c := r.calls[r.jobs[job]]; c != nil && c.noticed != status && r.settle(job, status, exit, "") {
		c.noticed = strings.Clone(status)
	}
}
