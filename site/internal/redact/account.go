package redact

import "strings"

// This file finds an account's name outside a home path.

// serviceAccounts name a role rather than a person, and are ordinary words elsewhere.
var serviceAccounts = words{
	"root", "user", "users", "staff", "wheel", "admin", "administrator", "nobody", "nogroup", "daemon", "git", "dev", "test", "app", "build",
	"node", "runner", "ubuntu", "vscode", "docker", "postgres", "www-data", "ec2-user", "developer", "codespace", "circleci", "sandbox",
	"workspace", "workspaces", "project", "projects", "runneradmin", "username",
}

func (sc *scanner) addName(start, end int) {
	if name := sc.s[start:end]; !serviceAccounts.has(name) && is(name, 0, letter) {
		sc.add(start, end, account)
	}
}

// listing looks at the owner and the group in a line of ls -l. The owner's
// permissions are at at.
func (sc *scanner) listing(at int) {
	const mode = len("rwxr-xr-x")
	s := sc.s
	if !oneOf(s, at-1, "-dlcbps") || is(s, at-2, urlSafe) && !afterEscape(s, at-1) || at+mode > len(s) || strings.Trim(s[at:at+mode], "rwxsStT-") != "" {
		return
	}
	i := at + mode
	if oneOf(s, i, "@+.") {
		i++
	}
	links := skipShort(s, i, blank)
	i = skipShort(s, links, digit)
	if i == links {
		return
	}
	for range 2 {
		start := skipShort(s, i, blank)
		i = skipShort(s, start, urlSafe|dot)
		sc.addName(start, i)
	}
}

// shellPrompt looks at an @ that may be that of ana@host:~/shop$, [ana@host shop]$
// or ana@host shop %.
func (sc *scanner) shellPrompt(at int) {
	s := sc.s
	host := skipShort(s, at+1, urlSafe|dot)
	if host == at+1 || !oneOf(s, host, ": ") {
		return
	}
	folder := skipShort(s, host+1, bare)
	isPrompt := oneOf(s, host, ":") && (oneOf(s, host+1, "~") || oneOf(s, host+1, "/") && oneOf(s, folder-1, "$#")) ||
		oneOf(s, folder, "]") && oneOf(s, folder+1, "$#") || strings.HasPrefix(s[folder:], " % ") || strings.HasPrefix(s[host:], " MINGW")
	if isPrompt {
		sc.addName(pastEscape(s, skipBack(s, at, urlSafe|dot), at), at)
	}
}

// tildes looks for ~name where a shell would expand it.
func (sc *scanner) tildes() {
	s := sc.s
	for i := 0; ; {
		n := strings.IndexByte(s[i:], '~')
		if n < 0 {
			return
		}
		start := i + n + 1
		i = start + len(strings.TrimRight(s[start:skipShort(s, start, urlSafe|dot)], "."))
		isPath := oneOf(s, i, "/") || strings.HasSuffix(s[:start], "cd ~") || strings.HasSuffix(s[:start], "ls ~")
		if sc.accounts[s[start:i]] || isPath && i > start+1 && (start == 1 || oneOf(s, start-2, " \n=`")) {
			sc.addName(start, i)
		}
	}
}

// ownersName looks for the name of the account that the session ran in. A long
// name goes wherever it is a word of its own. A short one could be any word, so
// it goes only where an account is expected. In a path or a module's name it
// stays, because that has to match the project's files.
func (sc *scanner) ownersName() {
	s, name := sc.s, sc.owner
	if name == "" || serviceAccounts.has(name) {
		return
	}
	for end := 0; ; {
		n := strings.Index(s[end:], name)
		if n < 0 {
			return
		}
		start := end + n
		end = start + len(name)
		isWord := startsWord(s, start) && !is(s, start-1, underscore|hyphen|dot) && !is(s, end, urlSafe)
		isInPath := oneOf(s, start-1, `/\`) || oneOf(s, end, "/") || oneOf(s, end, ".") && is(s, end+1, alnum)
		if isWord && !isInPath && (len(name) >= minKnown || expectsAccount(s, start, end)) {
			sc.add(start, end, account)
		}
	}
}

// expectsAccount recognises the places of a name in the output of whoami, id, ps
// and env, and in the arguments of ssh and chown.
func expectsAccount(s string, start, end int) bool {
	before := lineBefore(s, start)
	column := skipShort(s, end, blank)
	return before == "" && (endsLine(s, end) || column > end && is(s, column, digit)) ||
		oneOf(s, start-1, "(") && is(s, start-2, digit) ||
		oneOf(s, end, "@") || strings.Contains(before, "chown ") ||
		words{"user=", "username=", "logname="}.ending(before) > 0
}
