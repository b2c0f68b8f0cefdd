package ingest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/entire"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/git"
	"clearai/ingest/internal/lines"
	"clearai/ingest/internal/workdir"
)

// checkpointed is one session of the checkpoint branch. As content, it is the
// log that its copies make together.
type checkpointed struct {
	id          string
	checkpoints []event.Checkpoint // oldest first
	copies      []entire.Copy      // those at hand, oldest first
	touched     []string
	folder      string // the project's, in the repository
	blobs       git.Blobs
	format      *format.Format
}

// searchCheckpoints finds the sessions on the checkpoint branch.
func (d *discovery) searchCheckpoints() {
	if d.repo == nil || d.NoCheckpoints {
		return
	}
	branches, err := d.repo.BranchFiles(entire.Branch)
	if len(branches) == 0 {
		return
	}
	if err != nil {
		d.add(faulty(branchSource("branch"), "the checkpoint branch cannot be read in full: "+err.Error()))
	}
	sessions, missing := d.checkpointedSessions(branches)
	var sources []*Source
	others := 0
	for _, c := range sessions {
		s, err := d.checkpointSource(c)
		switch {
		case err != nil:
			faulty(s, "it cannot be read: "+err.Error())
		case len(c.copies) == 0:
			s.Skipped = "its log is not at hand"
		case c.format == nil:
			s.Skipped = "its agent's format is not read"
			others++
		}
		sources = append(sources, s)
	}
	d.note("the branch "+entire.Branch, summarise(sources))
	d.add(sources)
	if missing > 0 {
		d.add(faulty(branchSource("missing"), fmt.Sprintf(
			"the checkpoints lack %s, so sessions may be absent or end early; in a partial clone, `git fetch --refetch --no-filter` brings them",
			count(missing, "file"))))
	}
	if others > 0 {
		d.add(faulty(branchSource("other-agents"), fmt.Sprintf(
			"the checkpoints hold %s of an agent whose format is not read; commits are still tied to them", count(others, "session"))))
	}
}

func branchSource(member string) *Source {
	name := entire.Branch + "!" + member
	return &Source{
		Input: event.Input{Name: name, Workspace: event.ProjectWorkspace, From: event.FromCheckpoints, NeedsNoSave: true},
		place: name,
	}
}

// checkpointedSessions groups the branch's folders by session, and counts the
// files that are missing or make no sense.
func (d *discovery) checkpointedSessions(branches []map[string]string) (sessions []*checkpointed, missing int) {
	type described struct {
		entire.Folder
		about entire.Metadata
	}
	blobs, lost := d.repo.Blobs(), map[string]bool{}
	var folders []described
	for _, files := range branches {
		for _, f := range entire.Folders(files) {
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
		byID[id] = &checkpointed{id: id, folder: d.repo.Folder(), blobs: blobs}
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
			size, err := recall(&d.mu, d.Memory.Sizes, &d.found.Memory.Sizes, object, func() (int64, error) { return blobs.Size(object) })
			if err != nil {
				lost[object] = true
			} else if one := (entire.Copy{Object: object, Size: size}); size > 0 && !slices.Contains(c.copies, one) {
				c.copies = append(c.copies, one)
			}
		}
	}
	return sessions, len(lost)
}

func (d *discovery) metadata(blobs git.Blobs, object string) (entire.Metadata, error) {
	return recall(&d.mu, d.Memory.Metadata, &d.found.Memory.Metadata, object, func() (entire.Metadata, error) {
		stored, err := blobs.Open(object)
		if err != nil {
			return entire.Metadata{}, err
		}
		defer stored.Close()
		return entire.ReadMetadata(stored)
	})
}

// checkpointSource recognises a session by its longest copy, since git stores
// that one whole and the others as differences from it.
func (d *discovery) checkpointSource(c *checkpointed) (*Source, error) {
	s := branchSource(c.id)
	s.Checkpoints, s.Header = c.checkpoints, logIdentity{ID: c.id}.header()
	if len(c.copies) == 0 {
		return s, nil
	}
	longest := slices.MaxFunc(c.copies, func(a, b entire.Copy) int { return cmp.Compare(a.Size, b.Size) })
	identity, err := recall(&d.mu, d.Memory.Logs, &d.found.Memory.Logs, longest.Object, func() (logIdentity, error) {
		return c.identify(d.ctx, longest)
	})
	known := slices.IndexFunc(formats, func(f format.Format) bool { return f.Name == identity.Format })
	if err != nil || known < 0 {
		return s, err
	}
	c.format = &formats[known]
	s.Header, s.Size, s.content = identity.header(), longest.Size, c
	s.Stamp = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, c.id, c.copies, c.touched)))
	return s, nil
}

// input presents the log under the name that its agent gave it.
func (c *checkpointed) input() format.Input { return format.Input{Path: c.id + ".jsonl"} }

func (c *checkpointed) identify(ctx context.Context, one entire.Copy) (logIdentity, error) {
	var failure error
	in := c.input()
	in.Open = lines.RememberFirst(opener(func() (io.ReadCloser, error) {
		stored, err := c.blobs.Open(one.Object)
		failure = cmp.Or(failure, err)
		return stored, err
	}).lines(ctx))
	for _, f := range formats {
		h, ok := f.Sniff(in)
		if ok && h.Content == event.ContentSession && h.Saved == nil && h.Unsupported == "" {
			return logIdentity{f.Name, h.Agent, cmp.Or(h.ID, c.id), h.Parent, h.Origin}, nil
		}
		if ok {
			break
		}
	}
	return logIdentity{}, cmp.Or(failure, ctx.Err())
}

// maxCopy bounds one file of a checkpoint, which is held in memory. Entire
// starts a new one at 50 MB.
const maxCopy = 1 << 30

func (c *checkpointed) joined() ([]byte, error) {
	return entire.Join(c.copies, func(one entire.Copy) ([]byte, error) {
		if one.Size > maxCopy {
			return nil, fmt.Errorf("a file of it passes the limit of %d MiB", maxCopy>>20)
		}
		stored, err := c.blobs.Open(one.Object)
		if err != nil {
			return nil, err
		}
		defer stored.Close()
		data := make([]byte, one.Size)
		_, err = io.ReadFull(stored, data)
		return data, err
	})
}

func (c *checkpointed) read(ctx context.Context, want Want, emit format.Emit) (string, error) {
	log, err := c.joined()
	if err != nil {
		return "", err
	}
	var tops *topMarker
	whole := &stream{open: openSection(bytes.NewReader(log), int64(len(log))), format: c.format, input: c.input()}
	return whole.read(ctx, want, func(e *event.Event) error {
		if e.Header != nil {
			top := c.topOf(workdir.Clean(e.Header.Dir), log)
			project := workdir.Resolve(top, cmp.Or(c.folder, "."))
			roots := append(usualRoots([]string{top}, c.folder, ""), root{dir: project})
			tops = &topMarker{scope: &scope{roots: roots}, fallback: project, emit: emit}
		}
		return tops.mark(e)
	})
}

// topOf returns the top of the worktree in which a session started in dir: the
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
	log, err := c.joined()
	return fmt.Sprintf("%x", sha256.Sum256(log)), err
}
