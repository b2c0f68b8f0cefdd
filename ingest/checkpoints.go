package ingest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/checkpointbranch"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/git"
	"clearai/ingest/internal/workdir"
	"clearai/ingest/plaintext"
)

// checkpointed is one session of the checkpoint branch. As content, it is the
// log that its copies make together.
type checkpointed struct {
	id          string
	checkpoints []event.Checkpoint      // oldest first
	copies      []checkpointbranch.Copy // those at hand, oldest first
	touched     []string
	folder      string // the project's, in the repository
	repo        *git.Repo
}

// searchCheckpoints finds the sessions on the checkpoint branch.
func (d *discovery) searchCheckpoints() {
	if d.repo == nil || d.NoCheckpoints {
		return
	}
	branches, err := d.repo.BranchFiles(checkpointbranch.Branch)
	if len(branches) == 0 {
		if holds(d.project, ".entire") {
			d.note("the branch "+checkpointbranch.Branch, "not in this clone; fetch it with `git fetch origin "+checkpointbranch.Branch+":"+checkpointbranch.Branch+"`")
		}
		return
	}
	if err != nil {
		d.add(faulty(branchSource("branch"), "the checkpoint branch cannot be read in full: "+err.Error()))
	}
	sessions, missing := d.checkpointedSessions(branches)
	sources := make([]*Source, len(sessions))
	for i, c := range sessions {
		sources[i] = c.source()
	}
	d.note("the branch "+checkpointbranch.Branch, summarise(sources))
	d.add(sources)
	if missing > 0 {
		d.add(faulty(branchSource("missing"), fmt.Sprintf(
			"the checkpoints lack %s, so sessions may be absent or end early; in a partial clone, `git fetch --refetch --no-filter` brings them",
			plaintext.Count(missing, "file"))))
	}
}

func branchSource(member string) *Source {
	name := checkpointbranch.Branch + "!" + member
	return &Source{
		Input: event.Input{Name: name, Workspace: event.ProjectWorkspace, From: event.FromCheckpoints, NeedsNoSave: true},
		place: name,
	}
}

// checkpointedSessions groups the branch's folders by session, and counts the
// files that are missing or make no sense.
func (d *discovery) checkpointedSessions(branches []map[string]string) (sessions []*checkpointed, missing int) {
	type described struct {
		checkpointbranch.Folder
		about checkpointbranch.Metadata
	}
	blobs := d.repo.Blobs()
	lost := map[string]bool{}
	var folders []described
	for _, files := range branches {
		for _, f := range checkpointbranch.Folders(files) {
			about, err := d.metadata(blobs, f.Metadata)
			if err != nil {
				lost[f.Metadata] = true
			} else if about.Session != "" {
				folders = append(folders, described{f, about})
			}
		}
	}
	slices.SortStableFunc(folders, func(a, b described) int { return cmp.Compare(a.about.Created, b.about.Created) })
	concerned := map[string]bool{} // a project in a subfolder has only the sessions that touched it
	for _, f := range folders {
		inProject := func(file string) bool { return strings.HasPrefix(file, d.repo.Folder()+"/") }
		if d.repo.Folder() == "" || slices.ContainsFunc(f.about.Touched, inProject) {
			concerned[f.about.Session] = true
		}
	}
	byID := map[string]*checkpointed{}
	for _, id := range slices.Sorted(maps.Keys(concerned)) {
		byID[id] = &checkpointed{id: id, folder: d.repo.Folder(), repo: d.repo}
		sessions = append(sessions, byID[id])
	}
	for _, f := range folders {
		c := byID[f.about.Session]
		if c == nil {
			continue
		}
		c.checkpoints = append(c.checkpoints, event.Checkpoint{ID: f.Checkpoint, Time: f.about.Created})
		c.touched = append(c.touched, f.about.Touched...)
		if len(f.Chunks) == 0 {
			lost[f.Metadata] = true
		}
		for _, object := range f.Chunks {
			size, err := recall(&d.mu, d.Memory.Sizes, &d.found.Memory.Sizes, object, func() (int64, error) { return d.repo.Size(object) })
			if err != nil {
				lost[object] = true
			} else if one := (checkpointbranch.Copy{Object: object, Size: size}); size > 0 && !slices.Contains(c.copies, one) {
				c.copies = append(c.copies, one)
			}
		}
	}
	return sessions, len(lost)
}

func (d *discovery) metadata(blobs git.Blobs, object string) (checkpointbranch.Metadata, error) {
	return recall(&d.mu, d.Memory.Metadata, &d.found.Memory.Metadata, object, func() (checkpointbranch.Metadata, error) {
		data, err := blobs.Read(object)
		if err != nil {
			return checkpointbranch.Metadata{}, err
		}
		return checkpointbranch.ReadMetadata(data)
	})
}

// source describes the session by its metadata alone. Git cannot give the start
// of a log for less than the whole, so its format is recognised as it is read.
func (c *checkpointed) source() *Source {
	s := branchSource(c.id)
	s.Checkpoints = c.checkpoints
	s.Header = event.Header{Content: event.ContentSession, ID: c.id}
	if len(c.copies) == 0 {
		s.Skipped = "its log is not at hand"
		return s
	}
	for _, one := range c.copies {
		s.Size = max(s.Size, one.Size)
	}
	s.Stamp = plaintext.SHA256(fmt.Append(nil, c.id, c.copies, c.touched))
	s.content = c
	return s
}

func (c *checkpointed) read(ctx context.Context, want Want, emit format.Emit) (string, error) {
	log, err := checkpointbranch.Join(c.copies, c.repo.Blobs().Read)
	if err != nil {
		return "", err
	}
	whole := &stream{open: openSection(bytes.NewReader(log), int64(len(log))), input: format.Input{Path: c.id + ".jsonl"}}
	var header event.Header
	whole.format, header = sessionFormat(ctx, whole)
	if whole.format == nil {
		unread := &event.Header{Content: event.ContentSession, ID: c.id, Ignored: cmp.Or(header.Ignored, event.UnreadAgent)}
		return plaintext.SHA256(log), emit(&event.Event{Kind: event.KindHeader, Line: 1, Header: unread})
	}
	worktrees := c.worktreesOf(append([]string{header.Dir}, whole.moves(ctx, header.Dir)...), log)
	tops := &topMarker{scope: worktrees, fallback: worktrees.roots[0].dir, emit: emit}
	return whole.read(ctx, want, func(e *event.Event) error {
		if e.Header != nil {
			e.Header.ID = c.id // by which trailers and exclusions know it
		}
		return tops.mark(e)
	})
}

// sessionFormat returns the format of an agent's log, or nil if it is not read.
func sessionFormat(ctx context.Context, log *stream) (*format.Format, event.Header) {
	in := log.input
	in.Open = log.open.lines(ctx)
	for i := range formats {
		h, ok := formats[i].Sniff(in)
		if !ok {
			continue
		}
		if h.Content != event.ContentSession || h.Saved != nil || h.Unsupported != "" || h.Ignored != "" {
			return nil, h
		}
		return &formats[i], h
	}
	return nil, event.Header{}
}

// worktreesOf returns the scope of a session on a machine of which nothing is
// known. Each of its directories lies in some worktree of the repository.
func (c *checkpointed) worktreesOf(dirs []string, log []byte) *scope {
	s := &scope{}
	var tops scope
	for _, dir := range dirs {
		if at, ok := tops.find(dir); ok && !strings.Contains(at.rel, "worktree") {
			continue
		}
		top := c.topOf(workdir.Clean(dir), log)
		tops.roots = append(tops.roots, root{dir: top})
		s.roots = append(s.roots, root{dir: workdir.Resolve(top, cmp.Or(c.folder, "."))})
		s.roots = append(s.roots, usualRoots([]string{top}, c.folder, "")...)
	}
	return s
}

// topOf returns the top of the worktree that a session's directory lies in: the
// nearest folder, from dir up, under which the log names a file that it touched.
func (c *checkpointed) topOf(dir string, log []byte) string {
	const tried = 8
	for top := dir; strings.Contains(strings.TrimPrefix(top, "/"), "/"); top = path.Dir(top) {
		for _, file := range c.touched[:min(len(c.touched), tried)] {
			written := top + "/" + file + `"`
			if top[0] != '/' {
				written = strings.ReplaceAll(written, "/", `\\`) // a Windows path, in JSON
			}
			if bytes.Contains(log, []byte(written)) {
				return top
			}
		}
	}
	return dir
}

func (c *checkpointed) digest() (string, error) {
	log, err := checkpointbranch.Join(c.copies, c.repo.Blobs().Read)
	return plaintext.SHA256(log), err
}
