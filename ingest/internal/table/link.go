package table

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"clearai/ingest/event"
	"clearai/ingest/filetype"
	"clearai/ingest/plaintext"
)

// The patterns of [label](target), [label][name] and "[name]: target".
var (
	inlineLink = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("`[^`]*`|(!?)\\[(?:[^][]|\\[[^][]*\\])*\\]\\(\\s*(<[^<>]*>|(?:[^()\\s]|\\([^()\\s]*\\))*)")
	})
	namedLink      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\]\[[^][\n]+\]`) })
	linkDefinition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ {0,3}\[([^][\n]+)\]: *(\S+)`) })
)

// withInlineLinks writes each link that a page defines by name where it is used.
func withInlineLinks(text string) string {
	if !strings.Contains(text, "][") {
		return text
	}
	targets := map[string]string{}
	for _, match := range linkDefinition().FindAllStringSubmatch(text, -1) {
		targets[strings.ToLower(match[1])] = match[2]
	}
	return namedLink().ReplaceAllStringFunc(text, func(use string) string {
		if target := targets[strings.ToLower(strings.Trim(use, "[]"))]; linkedPath(target) != "" && len(target) < 300 {
			return "](" + target + ")"
		}
		return use
	})
}

// linkedPath returns the path that a link's target names, or "" for one that
// leads to a web address or a place in the same page.
func linkedPath(target string) string {
	u, err := url.Parse(strings.Trim(target, "<>"))
	if err != nil || u.Scheme != "" || u.Host != "" {
		return ""
	}
	return strings.ToValidUTF8(u.Path, "\uFFFD")
}

// withLinks makes an anchor of each relative link in inline Markdown. Anchors
// are those that were read from the same text, where a link is only its path.
func withLinks(anchors []event.Anchor, markdown string) []event.Anchor {
	if !strings.Contains(markdown, "](") {
		return anchors
	}
	const mostLinks = 200
	for _, match := range inlineLink().FindAllStringSubmatch(markdown, mostLinks) {
		target := linkedPath(match[2])
		if isImage := match[1] != ""; isImage || target == "" {
			continue
		}
		file := path.Clean(strings.TrimLeft(target, "/"))
		link := event.Anchor{
			Kind: kindOfPath(file), Text: file, Path: file, Link: target[0] != '/',
			// These may be addresses of a site that is built from the page.
			Passing: plaintext.Words("html htm").Has(filetype.Extension(file)) || path.Ext(file) == "",
		}
		i := slices.IndexFunc(anchors, func(a event.Anchor) bool { return a.Path == file || a.Path == withoutParents(file) && !a.Link })
		if i < 0 {
			anchors = append(anchors, link)
			continue
		}
		a := &anchors[i]
		a.Path, a.Link, a.Passing, a.Short, a.Unsure = link.Path, link.Link, link.Passing, false, false
	}
	return anchors
}

func withoutParents(file string) string {
	for strings.HasPrefix(file, "../") {
		file = file[len("../"):]
	}
	return file
}
