package review

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"clearai/ingest/projectinfo"
)

// forms are the ways in which git and the hosts word a merged change. Each may
// give the groups number, branch and title; the first that fits the subject is taken.
var forms = sync.OnceValue(func() []*regexp.Regexp {
	var list []*regexp.Regexp
	for _, form := range []string{
		`^Merge pull request #(?<number>\d+) from [^/\s]+/(?<branch>\S+)`,            // GitHub
		`^Merge pull request '(?<title>.*)' \(#(?<number>\d+)\) from (?<branch>\S+)`, // Gitea
		`^Merged in (?<branch>\S+) \(pull request #(?<number>\d+)\)`,                 // Bitbucket
		`^Merged PR (?<number>\d+): (?<title>.*)`,                                    // Azure DevOps
		`^Merge (?:remote-tracking )?branch '(?:origin/)?(?<branch>[^']+)'`,          // git, GitLab
		`^(?<title>.*\S) \([#!](?<number>\d+)\)$`,                                    // a squash
	} {
		list = append(list, regexp.MustCompile(form))
	}
	return list
})

// mergeRequest is the line of the body in which GitLab gives the number.
var mergeRequest = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^See merge request \S*!(\d+)\s*$`) })

// naming is what a commit's message says of the change that it merges.
type naming struct {
	number        int
	title, branch string
}

func namingOf(c projectinfo.Commit) naming {
	groups := map[string]string{}
	for _, form := range forms() {
		if found := form.FindStringSubmatch(c.Subject); found != nil {
			for i, name := range form.SubexpNames() {
				groups[name] = found[i]
			}
			break
		}
	}
	if found := mergeRequest().FindStringSubmatch(c.Body); found != nil {
		groups["number"] = found[1]
	}
	n := naming{title: groups["title"], branch: groups["branch"]}
	n.number, _ = strconv.Atoi(groups["number"]) // 0 for none
	// A host puts the pull request's title in the body of its merge commit.
	if n.title == "" && n.branch != "" && n.number != 0 {
		n.title, _, _ = strings.Cut(strings.TrimSpace(mergeRequest().ReplaceAllString(c.Body, "")), "\n")
	}
	n.title = cmp.Or(n.title, n.branch, c.Subject)
	return n
}

// IsMerge reports whether a commit is a merge or a squashed pull request.
func IsMerge(c projectinfo.Commit) bool { return len(c.Parents) > 1 || namingOf(c).number != 0 }
