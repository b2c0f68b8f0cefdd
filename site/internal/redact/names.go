package redact

import (
	"strings"
	"unicode/utf8"
)

// role is what a name says about the value that is assigned to it.
type role uint8

const (
	plainName    role = iota
	doubtfulName      // secret only when the value looks generated
	tokenName
	passwordName
	headerName // Authorization
	cookieName
)

func (r role) kind() kind {
	if r == passwordName {
		return password
	}
	return secret
}

// tellingWords are the parts of a name that make it worth a look.
var tellingWords = []string{
	"pass", "assword", "pwd", "_pw", "pw ", "pw:", "pw=", `pw"`, "psk", "_pin", "pin:", "pin ", "secret", "token", "key", "auth", "credential", "creds", "login",
	"salt", "cookie", "sig=", "signature=", "contribsys__com",
}

// IsSecretName reports whether a variable's name says that it holds a secret.
func IsSecretName(name string) bool { return roleOf(name) == passwordName || roleOf(name) == tokenName }

var (
	// Scripts that wait for a prompt leave out the first letter of "password".
	passwordEndings = words{"assword", "passwd", "passphrase", "passcode", "passw0rd", "requirepass", "masterauth", "sshpass"}
	tokenEndings    = words{"secret", "token", "secret_key_base", "contribsys__com"}
	doubtfulEndings = words{"auth", "credential", "credentials", "creds", "salt", "secrets", "passwords", "api_keys", "apikeys", "api-keys"}
	// shortPasswords are names of a password only as words of their own.
	shortPasswords = words{"pw", "psk", "pin"}
	// secretKeys are the words before "key" that make it a secret one.
	secretKeys = words{
		"api", "secret", "access", "private", "auth", "encryption", "signing", "master", "license",
		"account", "app", "client", "subscription", "service", "role", "admin", "shared", "jwt", "hmac", "aes",
	}
	// publicKeys and publicTokens are the words before those that are no secret.
	publicKeys   = words{"public", "pub", "cache", "primary", "foreign", "sort", "partition", "storage", "idempotency", "gpg"}
	publicTokens = words{"page", "next", "max", "eos", "bos", "pad", "unk", "publickey", "cancellation", "continuation"}
	// stages may follow the telling part of a name, as in API_KEY_PROD.
	stages = words{"production", "prod", "staging", "dev", "test", "live", "old", "new", "value", "base64", "b64", "hex", "data", "plain", "str", "confirmation", "confirm"}
	// passOwners are the words before "pass" or "pwd" that make it a password.
	passOwners = words{"db", "user", "admin", "root", "smtp", "mail", "sql", "pg", "redis", "mongo", "ftp", "ssh", "auth", "key", "store", "proxy", "login"}
	// pinOwners are the words before "pin" that make it no pin of a circuit or a version.
	pinOwners = words{"user", "admin", "card", "sim", "door", "login", "unlock", "device", "hsm"}
)

// roleOf classifies a name by its last words, in any style of spelling.
func roleOf(name string) role {
	name = strings.TrimRight(name, "0123456789_-")
	if n := stages.ending(name); n > 0 {
		name = strings.TrimRight(name[:len(name)-n], "_-")
	}
	before := func(n int) string { return strings.TrimRight(name[:len(name)-n], "_-.") }
	switch {
	case passwordEndings.ending(name) > 0:
		return passwordName
	case hasSuffixFold(name, "pwd"):
		isID := len(lastWord(name)) >= 20 && looksRandom(name) // it ends so by chance
		if name == "PWD" || name == "OLDPWD" || isID {
			return plainName
		}
		return passwordName
	case shortPasswords.has(lastWord(name)):
		if hasSuffixFold(name, "pin") && !pinOwners.has(lastWord(before(3))) {
			return plainName
		}
		return passwordName
	case name == "PASS": // a test's verdict
		return plainName
	case hasSuffixFold(name, "pass"):
		if passOwners.ending(before(4)) > 0 && !hasSuffixFold(name, "proxy_pass") {
			return passwordName
		}
		return doubtfulName
	case hasSuffixFold(name, "token") && publicTokens.ending(before(5)) > 0:
		return plainName
	case tokenEndings.ending(name) > 0, hasSuffixFold(name, "key") && secretKeys.ending(before(3)) > 0:
		return tokenName
	case hasSuffixFold(name, "key") && len(name) > 3 && publicKeys.ending(before(3)) == 0, doubtfulEndings.ending(name) > 0:
		return doubtfulName
	case hasSuffixFold(name, "authorization"):
		return headerName
	case hasSuffixFold(name, "cookie"):
		return cookieName
	case isQualified(name):
		return doubtfulName
	}
	return plainName
}

// lastWord returns what follows the last separator in a name.
func lastWord(name string) string { return name[strings.LastIndexAny(name, "_-.")+1:] }

// attributes end a name that is about a secret and holds none, as API_KEY_ID does.
var attributes = words{
	"id", "ids", "name", "file", "path", "url", "hash", "sha", "digest", "fingerprint", "commit", "arn", "ref", "address", "prefix",
	"dir", "host", "user", "database", "db", "image", "version", "region", "model", "bucket", "branch", "project",
}

// isQualified recognises a variable such as API_KEY_BILLING.
func isQualified(name string) bool {
	if !is(name, len(name)-1, upper) || attributes.ending(name) > 0 {
		return false
	}
	return strings.Contains(name, "API_KEY_") || strings.Contains(name, "SECRET_") || strings.Contains(name, "TOKEN_") || strings.Contains(name, "PASSWORD_")
}

// assignment looks at a name that holds a telling word, and at what follows it.
func (sc *scanner) assignment(at int) {
	s := sc.s
	if at < sc.judged {
		return
	}
	end := skip(s, at, urlSafe)
	sc.judged = end
	start := pastEscape(s, skipBack(s, at, urlSafe), at)
	name := s[start:end]
	r := roleAt(s, start, end)
	if r == plainName || strings.Contains(name, mark) {
		return
	}
	found := len(sc.hits)
	a := assignment{name: name, start: start, role: r}
	value, form := operator(s, name, end)
	sc.assigned(a, value, form)
	if len(sc.hits) == found && r <= passwordName {
		sc.furtherAway(a, value, form)
	}
}

// furtherAway looks for the value of a name that none was assigned to directly.
func (sc *scanner) furtherAway(a assignment, value int, f form) {
	s, end, found := sc.s, a.start+len(a.name), len(sc.hits)
	if f == noForm || f == literal {
		value, f := pairedValue(s, end)
		sc.assigned(a, value, f)
	}
	endsPath := oneOf(s, a.start-1, "/")
	goesOn := oneOf(s, end, " \t") || strings.HasPrefix(s[end:], "'s ") || end < len(s) && s[end] >= utf8.RuneSelf
	if f == noForm && goesOn && !endsPath || f == colon && (a.role == doubtfulName || !endsLine(s, skipShort(s, value, bare))) {
		sc.sentence(end, a.role)
	}
	if (f == noForm || f == literal || f == cell) && a.role != doubtfulName {
		sc.sentenceBefore(a.start, a.role)
		sc.column(a.start, end, a.role)
		sc.inserted(a.start, end, a.role)
	}
	isVague := strings.EqualFold(a.name, "token") || a.role == doubtfulName && !nearNames.has(a.name) && !hasSuffixFold(a.name, "keys")
	if len(sc.hits) == found && !endsPath && !isVague && !oneOf(s, end, "+/$") && !strings.HasPrefix(s[value:], mark) {
		sc.nearby(end, a.role)
	}
}

// nearNames are the doubtful names that make a value suspect by being near it.
var nearNames = words{"pass", "creds", "credentials", "secrets", "user-secrets", "passwords"}

// roleAt is roleOf for a name in a text, where what stands before it can tell more.
func roleAt(s string, start, end int) role {
	name := s[start:end]
	switch {
	case oneOf(s, start-1, "?&") && oneOf(s, end, "=") && queryNames.has(name):
		return doubtfulName
	case len(name) == len("key") && oneOf(s, start-1, " ") && hasPrefixFold(name, "key") && secretKeys.ending(s[:start-1]) > 0: // API key
		return tokenName
	case name == "PASS" && oneOf(s, end, "="):
		return passwordName
	case loginNames.has(name) && (oneOf(s, end, ": ") || end < len(s) && s[end] >= utf8.RuneSelf):
		return doubtfulName
	}
	return roleOf(name)
}

// loginNames are words that a secret can follow in prose.
var loginNames = words{"key", "login"}

// queryNames are secret in the query of a URL and nowhere else.
var queryNames = words{"key", "sig", "signature"}

// form is how a value is tied to its name.
type form uint8

const (
	noForm  form = iota
	tight        // name=value, --name value, <name>value
	colon        // name: value
	cell         // | name | value |
	spaced       // name = value, which is code more often than not
	literal      // in code, where only a string counts: f("NAME", "value"), NAME || "value", name == "value"
)

// defaultLinks stand between the name of a variable and its default in code, or
// the string that it is compared with. A longer one comes before its start.
var defaultLinks = []string{
	"===", "==", "!==", "!=", "||", "??", "?:", "or ", "{ ", ", default=", ", default:", ",", ".unwrap_or(", ".orElse(", ".default(", ".fill(",
}

// operator reads what lies between a name that ends at i and its value.
func operator(s, name string, i int) (value int, f form) {
	end := i
	if n := backslashes(s, i); oneOf(s, i+n, "\"'`") {
		i += n + 1
	}
	quoted := i > end
	for i < end+12 && (oneOf(s, i, "]*") || quoted && oneOf(s, i, ")")) {
		i++
	}
	op := skipShort(s, i, blank)
	rest := s[op:]
	for _, link := range defaultLinks {
		isSpaced := op > end && link[0] != ',' && link[0] != '{' // NAME==x assigns =x
		if strings.HasPrefix(rest, link) && (quoted || isSpaced || link[0] == '.' || link[0] == '?') {
			return skipShort(s, op+len(link), blank), literal
		}
	}
	switch {
	case strings.HasPrefix(rest, "::"):
	case strings.HasPrefix(s[max(skipBack(s, end, urlSafe|dot)-2, 0):], "${") && strings.HasPrefix(rest, ":"):
		return afterVariable(s, op+1)
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "?="), strings.HasPrefix(rest, "=>"):
		return skipShort(s, op+2, blank), spaced
	case strings.HasPrefix(rest, "="):
		if op == i {
			return op + 1, tight
		}
		return skipShort(s, op+1, blank), spaced
	case strings.HasPrefix(rest, ":"):
		return afterColon(s, op+1)
	case strings.HasPrefix(rest, "："):
		return afterColon(s, op+len("："))
	case strings.HasPrefix(rest, ">") && op == i && strings.HasPrefix(s[skipShort(s, op+1, bare):], "</") && !oneOf(s, end-len(name)-1, "/"):
		return op + 1, tight
	case strings.HasPrefix(rest, "(") && op == end: // setPassword("value")
		return op + 1, literal
	case isOption(name) && op > i && !quoted && !oneOf(s, op, "-"):
		return op, colon
	case strings.HasPrefix(rest, "| ") && op > i && strings.HasSuffix(strings.TrimRight(s[:end-len(name)], " `*"), "|"): // a row of a table
		return op + len("| "), cell
	}
	return 0, noForm
}

// isOption recognises --password and -storepass, but not MySQL's -p with a password joined on.
func isOption(name string) bool {
	return oneOf(name, 0, "-") && (!oneOf(name, 1, "p") || strings.HasPrefix(name, "-pass"))
}

// afterVariable reads the default in ${NAME:-value}, or in Spring's ${NAME:value}.
func afterVariable(s string, i int) (value int, f form) {
	switch {
	case oneOf(s, i, "-="):
		return i + 1, tight
	case oneOf(s, i, "?+ ") || oneOf(s, skipShort(s, i, digit), ":") || skipShort(s, i, bare) < i+4: // a message or a substring
		return 0, noForm
	}
	return i, tight
}

// afterColon steps over the end of bold type, and over the type in a
// declaration such as `token: string = "x"`.
func afterColon(s string, i int) (value int, f form) {
	if strings.HasPrefix(s[i:], "** ") {
		i += 2
	}
	i = skipShort(s, i, blank)
	if oneOf(s, i, "|>") && oneOf(s, skip(s, i+1, hyphen), "\n") { // a block in YAML
		return skipShort(s, skip(s, i+1, hyphen)+1, blank), colon
	}
	typeEnd := i
	for _, reference := range [...]string{"&", "'static "} {
		if strings.HasPrefix(s[typeEnd:], reference) {
			typeEnd += len(reference)
		}
	}
	typeEnd = skipShort(s, typeEnd, word)
	if strings.HasPrefix(s[typeEnd:], " = ") {
		return typeEnd + len(" = "), spaced
	}
	return i, colon
}
