package factsheet

import (
	"cmp"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// Index files the ledger's lists under the things that they are about.
type Index struct {
	*view.View
	// Terms and Files are in the ledger's order.
	Terms []*Term
	Files []*File

	spaces map[string]*space
	termOf map[string]*Term
	fileOf map[string]*File
	itemOf map[string]*ledger.Item

	claimsOf    map[string][]*ledger.Claim    // by task; those of no task by workspace
	itemsOf     map[string][]*ledger.Item     // by task
	itemsOn     map[string][]*ledger.Item     // by the claim that they name
	conflictsOf map[string][]*ledger.Conflict // by claim, entity or predicate
	statements  map[string][]statement        // by entity or predicate
	termsOf     map[string][]ledger.Tie       // by claim; each tie has the term's key
	below       map[string][]*Term            // the terms that point to a term
	sources     map[source]*ledger.Item
	commitsOf   map[string][]*ledger.Commit // by task
}

// source identifies a quoted source by its task and its id.
type source struct{ task, id string }

// Of returns the view's index.
func Of(v *view.View) *Index { return view.Once(v, newIndex) }

func newIndex(v *view.View) *Index {
	x := &Index{
		View: v, termOf: map[string]*Term{}, fileOf: map[string]*File{}, itemOf: map[string]*ledger.Item{},
		claimsOf: map[string][]*ledger.Claim{}, itemsOf: map[string][]*ledger.Item{}, itemsOn: map[string][]*ledger.Item{},
		conflictsOf: map[string][]*ledger.Conflict{}, statements: map[string][]statement{}, termsOf: map[string][]ledger.Tie{},
		below: map[string][]*Term{}, sources: map[source]*ledger.Item{}, commitsOf: map[string][]*ledger.Commit{},
	}
	x.addClaims()
	x.addItems()
	x.addTerms()
	x.addFiles()
	x.addSpaces()
	return x
}

func (x *Index) addClaims() {
	for i := range x.Claims {
		c := &x.Claims[i]
		if c.PromotedTo != "" {
			continue
		}
		owner := c.Task
		if x.TaskOf[owner] == nil {
			owner = c.Workspace
		}
		x.claimsOf[owner] = append(x.claimsOf[owner], c)
		x.addStatements(c, c.Assertions)
	}
	for i := range x.Conflicts {
		c := &x.Conflicts[i]
		for _, key := range append([]string{c.Subject, c.Predicate}, c.Claims...) {
			x.conflictsOf[key] = append(x.conflictsOf[key], c)
		}
	}
}

func (x *Index) addItems() {
	for i := range x.Items {
		item := &x.Items[i]
		x.itemOf[item.Key] = item
		x.itemsOf[item.Task] = append(x.itemsOf[item.Task], item)
		if item.Kind == ledger.ItemSource {
			x.sources[source{item.Task, item.ID}] = item
		}
		for _, key := range item.Claims {
			key = x.Current(key)
			if !slices.Contains(x.itemsOn[key], item) {
				x.itemsOn[key] = append(x.itemsOn[key], item)
			}
		}
	}
}

// Current returns the key of the fact that speaks for a promoted hypothesis, and
// any other key as it is.
func (x *Index) Current(key string) string {
	if c := x.ClaimOf[key]; c != nil {
		return cmp.Or(c.PromotedTo, key)
	}
	return key
}

// Name returns what a link calls the thing with a key, or "" for an unknown key.
// A claim goes by its id, since its words must not stand without its scope.
func (x *Index) Name(key string) string {
	switch {
	case x.ClaimOf[key] != nil:
		c := x.ClaimOf[x.Current(key)]
		if c.Inferred {
			return x.T("claim-kind." + c.Kind)
		}
		return markdown.Cut(x.T("claim-kind."+c.Kind)+" "+c.ID, maxName)
	case x.TaskOf[key] != nil:
		return markdown.Cut(cmp.Or(x.TaskOf[key].Title, x.TaskOf[key].ID, key), maxName)
	case x.termOf[key] != nil:
		return markdown.Cut(cmp.Or(x.termOf[key].Label, x.termOf[key].ID, key), maxName)
	case x.ConflictOf[key] != nil:
		return x.T("conflict")
	case x.fileOf[key] != nil:
		return tail(x.fileOf[key].Path, maxName)
	}
	return ""
}

// tail cuts a long path at its start, where it says least.
func tail(path string, n int) string {
	if letters := []rune(path); len(letters) > n {
		return "…" + string(letters[len(letters)-n+1:])
	}
	return path
}
