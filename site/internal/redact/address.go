package redact

import "strings"

// userinfo looks at an @ that may end the user and password of a URL. It
// reports whether it does, so that they are not also taken for a mail address.
func (sc *scanner) userinfo(at int) bool {
	s := sc.s
	start := at
	for start > at-maxRun && (is(s, start-1, bare) || oneOf(s, start-1, ";&|(){}[],")) && !strings.HasSuffix(s[:start], "://") {
		start--
	}
	if !strings.HasSuffix(s[:start], "://") && !strings.HasSuffix(s[:start], `:\/\`) {
		return false
	}
	if oneOf(s, start-1, `\`) {
		start++
	}
	sc.weighed = true
	user, pass, found := strings.Cut(s[min(start, at):at], ":")
	if !found {
		isToken := strings.HasPrefix(user, mark) || len(user) >= 20 && only(user, urlSafe) && looksRandom(user)
		if isToken {
			sc.add(start, at, urlPassword)
		}
		return isToken
	}
	port := skip(pass, 0, digit)
	if strings.ContainsAny(user, "/[,") || port > 0 && oneOf(pass, port, "/?#,;&|)") || strings.HasPrefix(pass, "/") {
		return false
	}
	if len(user) >= 20 && looksRandom(user) {
		sc.add(start, start+len(user), urlPassword)
	}
	if !isReference(pass) && !isMask(pass) {
		sc.add(at-len(pass), at, urlPassword)
	}
	return true
}

// dataSource looks at an @ that may end the password of a connection string with
// no scheme: root:X@tcp(db:3306), app:X@db:5432 or Oracle's thin:app/X@db.
func (sc *scanner) dataSource(at int) bool {
	s := sc.s
	host := skipShort(s, at+1, urlSafe|dot)
	isDriver := oneOf(s, host, "(") && words{"tcp", "unix", ""}.has(s[at+1:host])
	hasPort := oneOf(s, host, ":") && is(s, host+1, digit) && !is(s, skipShort(s, host+1, digit), letter)
	if !isDriver && !hasPort && !oneOf(s, host, "/") {
		return false
	}
	login := s[skipBack(s, at, bare):at]
	_, pass, found := strings.Cut(login, ":")
	if strings.HasPrefix(login, "jdbc:oracle:") {
		_, pass, found = strings.Cut(login, "/")
	}
	if !found || !couldBeSecret(pass) || !isDriver && (!looksChosen(pass) || strings.Contains(pass, "/")) {
		return false
	}
	sc.weighed = true
	sc.add(at-len(pass), at, urlPassword)
	return true
}

var (
	// notMailboxes stand before an @ in remotes and in Kotlin.
	notMailboxes = words{"git", "hg", "this", "super", "return"}
	// fileEndings follow an @ in names such as icon@2x.png and getty@tty1.service.
	fileEndings = words{
		"png", "jpg", "jpeg", "gif", "svg", "webp", "ico", "js", "mjs", "ts", "css", "json", "html", "txt", "log",
		"md", "yml", "yaml", "tgz", "gz", "zip", "patch", "service", "socket", "timer", "slice",
	}
)

// mail looks at an @, or its escape, that lies between at and domain.
func (sc *scanner) mail(at, domain int) {
	s := sc.s
	start := pastEscape(s, skipBack(s, at, urlSafe|dot|localSign), at)
	for start < at && !is(s, start, alnum) {
		start++
	}
	if start == at || notMailboxes.has(s[start:at]) {
		return
	}
	// A sentence may go on with no space, so the longest domain that exists wins.
	host := s[domain:skipShort(s, domain, alnum|hyphen|dot)]
	if isVersion(host) {
		return
	}
	for {
		host = strings.TrimRight(host, ".-")
		last := strings.LastIndexByte(host, '.')
		if last <= 0 {
			return
		}
		if end := domain + len(host); isTopLevel(host[last+1:]) && !oneOf(s, end, "(") {
			sc.add(start, end, email)
			sc.loginPair(end)
			return
		}
		host = host[:last]
	}
}

// isVersion recognises what follows the @ in pkg@1.2.3 and mod@v0.4.zip.
func isVersion(host string) bool {
	host = strings.TrimPrefix(host, "v")
	n := skip(host, 0, digit)
	return n > 0 && oneOf(host, n, ".") && is(host, n+1, digit)
}

func isTopLevel(label string) bool {
	return len(label) >= 2 && (only(label, lower) || only(label, upper)) && !fileEndings.has(label)
}
