package redact

import "strings"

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

var nameTriggers = []trigger{
	{"pass", 0, (*scanner).assignment},
	{"pwd", 0, (*scanner).assignment},
	{"secret", 1, (*scanner).assignment},
	{"token", 1, (*scanner).assignment},
	{"key", 0, (*scanner).assignment},
	{"auth", 1, (*scanner).assignment},
	{"credential", 2, (*scanner).assignment},
	{"cookie", 2, (*scanner).assignment},
	{"sig=", 1, (*scanner).assignment},
	{"signature=", 3, (*scanner).assignment},
	{"密码", 3, func(sc *scanner, at int) { sc.chineseLabel(at+len("密码"), passwordName) }},
	{"口令", 3, func(sc *scanner, at int) { sc.chineseLabel(at+len("口令"), passwordName) }},
	{"密钥", 3, func(sc *scanner, at int) { sc.chineseLabel(at+len("密钥"), doubtfulName) }},
	{"令牌", 3, func(sc *scanner, at int) { sc.chineseLabel(at+len("令牌"), doubtfulName) }},
}

var (
	passwordEndings = words{"password", "passwd", "passphrase", "passcode"}
	tokenEndings    = words{"secret", "token", "secret_key_base"}
	doubtfulEndings = words{"auth", "credential", "credentials"}
	// secretKeys are the words before "key" that make it a secret one.
	secretKeys = words{
		"api", "secret", "access", "private", "auth", "encryption", "signing", "master", "license",
		"account", "app", "client", "subscription", "service", "role", "admin", "shared", "jwt", "hmac", "aes",
	}
	// publicKeys and publicTokens are the words before those that are no secret.
	publicKeys   = words{"public", "pub", "cache", "primary", "foreign", "sort", "partition", "storage", "idempotency", "gpg"}
	publicTokens = words{"page", "next", "max", "eos", "bos", "pad", "unk", "publickey", "cancellation", "continuation"}
	// stages may follow the telling part of a name, as in API_KEY_PROD.
	stages = words{"production", "prod", "staging", "dev", "test", "live", "old", "new", "value", "base64", "b64", "hex"}
	// passOwners are the words before "pass" or "pwd" that make it a password.
	passOwners = words{"db", "user", "admin", "root", "smtp", "mail", "sql", "pg", "redis", "mongo", "ftp", "ssh", "auth", "key", "store", "proxy", "login"}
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
		if name == "PWD" || name == "OLDPWD" {
			return plainName
		}
		return passwordName
	case hasSuffixFold(name, "pass"):
		if passOwners.ending(before(4)) > 0 && !hasSuffixFold(name, "proxy_pass") {
			return passwordName
		}
		return doubtfulName
	case hasSuffixFold(name, "token") && publicTokens.ending(before(5)) > 0:
		return plainName
	case tokenEndings.ending(name) > 0, hasSuffixFold(name, "key") && secretKeys.ending(before(3)) > 0:
		return tokenName
	case strings.HasSuffix(name, "_KEY") && publicKeys.ending(before(3)) == 0, doubtfulEndings.ending(name) > 0:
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

// attributes end a name that is about a secret and holds none, as API_KEY_ID does.
var attributes = words{"id", "ids", "name", "file", "path", "url", "hash", "sha", "digest", "fingerprint", "commit", "arn", "ref", "address", "prefix"}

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
	value, form := operator(s, name, end)
	if form == noForm {
		return
	}
	r := roleOf(name)
	switch {
	case r == plainName && form == tight && oneOf(s, start-1, "?&") && queryNames.ending(name) > 0:
		r = doubtfulName
	case len(name) == len("key") && hasPrefixFold(name, "key") && oneOf(s, start-1, " ") && secretKeys.ending(s[:start-1]) > 0: // API key: x
		r = doubtfulName
	case form == listed, form == mention && r != passwordName:
		r = min(r, doubtfulName)
	}
	if r != plainName {
		sc.assigned(assignment{name: name, start: start, role: r, form: form}, value)
	}
}

// queryNames are secret in the query of a URL and nowhere else.
var queryNames = words{"key", "sig", "signature"}

// form is how a value is tied to its name.
type form uint8

const (
	noForm  form = iota
	tight        // name=value, --name value, <name>value
	colon        // name: value
	spaced       // name = value, which is code more often than not
	mention      // the name is value
	listed       // ("name", "value")
)

// operator reads what lies between a name that ends at i and its value.
func operator(s, name string, i int) (value int, f form) {
	end := i
	if n := backslashes(s, i); oneOf(s, i+n, "\"'`") {
		i += n + 1
	}
	quoted := i > end
	for i < end+12 && oneOf(s, i, "]*") {
		i++
	}
	op := skipShort(s, i, blank)
	rest := s[op:]
	switch {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"):
		return 0, noForm
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"):
		return skipShort(s, op+2, blank), spaced
	case strings.HasPrefix(rest, "="):
		if op == i {
			return op + 1, tight
		}
		return skipShort(s, op+1, blank), spaced
	case strings.HasPrefix(s[max(end-len(name)-2, 0):], "${") && strings.HasPrefix(rest, ":"):
		if strings.HasPrefix(rest, ":-") { // a default in a shell or a compose file
			return op + 2, tight
		}
	case strings.HasPrefix(rest, ":"):
		return afterColon(s, op+1)
	case strings.HasPrefix(rest, "："):
		return afterColon(s, op+len("："))
	case strings.HasPrefix(rest, ">") && op == end && oneOf(s, end-len(name)-1, "<") && strings.HasPrefix(s[skipShort(s, op+1, bare):], "</"):
		return op + 1, tight
	case strings.HasPrefix(name, "--") && op > i && !quoted && !oneOf(s, op, "-"):
		return op, colon
	case strings.HasPrefix(rest, "is ") && op > i:
		return op + len("is "), mention
	case strings.HasPrefix(rest, "是"):
		return skipShort(s, op+len("是"), blank), mention
	case strings.HasPrefix(rest, ",") && quoted:
		return skipShort(s, op+1, blank), listed
	}
	return 0, noForm
}

// afterColon steps over the end of bold type, and over the type in a
// declaration such as `token: string = "x"`.
func afterColon(s string, i int) (value int, f form) {
	if strings.HasPrefix(s[i:], "** ") {
		i += 2
	}
	i = skipShort(s, i, blank)
	typeEnd := i
	if oneOf(s, i, "&") {
		typeEnd++
	}
	if typeEnd = skipShort(s, typeEnd, word); strings.HasPrefix(s[typeEnd:], " = ") {
		return typeEnd + len(" = "), spaced
	}
	return i, colon
}

// chineseLabel looks at what follows a Chinese word for a password or a key.
func (sc *scanner) chineseLabel(i int, r role) {
	s := sc.s
	for _, link := range [...]string{"**", " ", "是", "为", "：", ":", "=", "**", " "} {
		if strings.HasPrefix(s[i:], link) {
			i += len(link)
		}
	}
	sc.assigned(assignment{start: i, role: r, form: mention}, i)
}
