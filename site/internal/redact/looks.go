package redact

import "strings"

// looksRandom reports whether s reads as generated rather than as words: it
// keeps changing between digits, capitals and small letters.
func looksRandom(s string) bool {
	if len(s) < 12 {
		return false
	}
	changes := 0
	for i := 1; i < len(s); i++ {
		a, b := classes[s[i-1]]&alnum, classes[s[i]]&alnum
		if a != 0 && b != 0 && a != b && (a != upper || b != lower) {
			changes++
		}
	}
	if classesOf(s)&digit == 0 {
		return changes >= 5 && changes*5 >= len(s)
	}
	return changes >= 3 && changes*8 >= len(s)
}

// isGenerated reports whether a value is unlike the names that people give to
// things: it has eight letters and digits in a row, of both sorts, or a long
// run that looks random. So maple42lantern is, and us-east-1 is not.
func isGenerated(v string) bool {
	for i := 0; i < len(v); i++ {
		end := skip(v, i, alnum)
		run := v[i:end]
		mixed := classesOf(run)&digit != 0 && classesOf(run)&letter != 0
		if len(run) >= 8 && mixed && !isIdentifier(run) || len(run) >= 20 && looksRandom(run) && !isIdentifier(run) {
			return true
		}
		i = end
	}
	return len(v) >= 20 && classesOf(v)&digit != 0 && looksRandom(v) && !isIdentifier(v) && !strings.Contains(v, " ")
}

// isMixedKey recognises random capitals, small letters and digits, which no hash and few ids are.
func isMixedKey(v string) bool {
	return only(v, base64Std|urlSafe) && classesOf(v)&alnum == alnum && looksRandom(v) && isGenerated(v) &&
		!strings.Contains(v, "Key") && !strings.Contains(v, "Token") // Ed448PublicKey
}

// technicalTerms have digits in them and are no part of a secret.
var technicalTerms = words{
	"base64", "base32", "sha256", "sha512", "sha1", "md5", "utf8", "utf-8", "argon2", "pbkdf2", "oauth2", "oauth1", "aes256", "aes128", "aes-256",
	"sha-256", "int64", "int32", "ed25519", "x509", "pkcs", "hs256", "rs256", "http2", "i18n", "ipv4", "ipv6", "2fa", "e2e", "k8s",
}

// isIdentifier recognises a name in code: words in camel case, or a technical
// term with words around it.
func isIdentifier(v string) bool {
	for _, term := range technicalTerms {
		if i := indexFold(v, term); i >= 0 {
			return classesOf(v[:i]+v[i+len(term):])&digit == 0 && len(v) < 48
		}
	}
	capitals := 0
	for i := range len(v) {
		if is(v, i, upper) {
			capitals++
		}
	}
	return classesOf(v)&digit == 0 && capitals*4 <= len(v)
}

// units follow a number in ordinary text.
var units = words{"s", "ms", "us", "ns", "px", "em", "rem", "kb", "mb", "gb", "min", "bit", "bits", "byte", "bytes", "chars", "days", "th"}

// looksChosen reports whether a word looks like a password rather than like
// prose or code: it has digits or signs among its letters, or is a long number.
func looksChosen(v string) bool {
	if len(v) < 6 || !couldBeSecret(v) || strings.ContainsAny(v, " \t\\") || v[0] >= 0x80 {
		return false
	}
	number := skip(v, 0, digit)
	if number > 0 && (units.has(v[number:]) || oneOf(v, number, "-.:/") && classesOf(v)&upper == 0) {
		return false // 250ms, 12-character, a date
	}
	if classesOf(v)&digit != 0 {
		return !isIdentifier(v) && !strings.ContainsAny(v, "=(") && (classesOf(v)&letter != 0 || only(v, digit))
	}
	return strings.ContainsAny(strings.Trim(v, "*!@#"), "!@#$%^&") && !strings.Contains(v, ".") || looksRandom(v) && !isIdentifier(v)
}

// couldBeSecret rules out what stands for a secret, or says where one is.
func couldBeSecret(v string) bool {
	return len(v) >= 4 && classesOf(v)&alnum != 0 && !isReference(v) && !isMask(v) && !commonWords.has(v) &&
		!isLocation(v) && !isFileName(v) && !isVersion(strings.TrimLeft(v, "^~>=")) && !isConstantName(v) && !isColour(v)
}

func isColour(v string) bool { return len(v) == len("#rrggbb") && v[0] == '#' && only(v[1:], hexDigit) }

// sourceEndings are those of files that are named in sentences about passwords.
var sourceEndings = words{"go", "py", "rs", "rb", "java", "kt", "cs", "php", "tsx", "jsx", "vue", "sh", "sql", "toml", "pem", "c", "h", "cpp"}

// isFileName recognises auth2.go, also with a line's number.
func isFileName(v string) bool {
	name, _, _ := strings.Cut(v, ":")
	dot := strings.LastIndexByte(name, '.')
	return dot > 0 && (fileEndings.has(name[dot+1:]) || sourceEndings.has(name[dot+1:]))
}

// commonWords are types, constants and prose that follow a telling name.
var commonWords = words{
	"true", "false", "null", "none", "nil", "undefined", "yes", "off", "empty", "unset", "required", "optional",
	"string", "str", "text", "bool", "boolean", "number", "int", "integer", "any", "bytes", "object", "unknown", "never",
	"varchar", "uint8array", "uint32", "uint64", "int32", "int64", "utf8", "utf-8", "base64", "sha256", "argon2", "argon2id", "bcrypt",
	"password", "secret", "token", "redacted", "hidden", "missing", "invalid", "await", "value", "input", "default",
	"write", "read", "inherit", "bearer", "same-origin", "include",
}

// isReference recognises a value that only says where the secret is.
func isReference(v string) bool {
	switch {
	case v == "":
		return false
	case strings.Contains(v, "$("), strings.Contains(v, "${"), strings.Contains(v, "{{"), strings.Contains(v, "`"):
		return true
	case v[0] == '$':
		return len(v) == 1 || is(v, 1, letter|underscore) && !looksRandom(v) || len(v) == 2
	case v[0] == '%':
		return len(v) <= 3 || v[len(v)-1] == '%' || v[1] == '('
	}
	return oneOf(v, 0, "<{[") && oneOf(v, len(v)-1, ">}]")
}

// isMask recognises a value that was hidden already, or is to be filled in.
func isMask(v string) bool {
	return strings.Trim(v, "xX*.-_•…") == "" || strings.Contains(v, "***") || strings.HasSuffix(v, "...") ||
		hasPrefixFold(v, "your-") || hasPrefixFold(v, "your_")
}

// isLocation recognises a path or an address.
func isLocation(v string) bool {
	for _, prefix := range [...]string{"./", "../", "~/", "http://", "https://"} {
		if strings.HasPrefix(v, prefix) {
			return true
		}
	}
	if strings.Contains(v, "/") && (pageEndings.ending(v) > 0 || fileEndings.has(v[strings.LastIndexByte(v, '.')+1:])) {
		return true
	}
	return v[0] == '/' && (len(v) < 32 || !only(v, base64Std) || !looksRandom(v)) || oneOf(v, 1, ":") && oneOf(v, 2, `/\`)
}

// isCall recognises quoted code such as reset(request).
func isCall(v string) bool {
	open := skip(v, 0, letter|underscore|dot)
	return open > 0 && oneOf(v, open, "(") && skip(v, open+1, letter|underscore) == len(v)-1 && v[len(v)-1] == ')'
}

// isConstantName recognises a name such as OPENAI_API_KEY given as a value.
func isConstantName(v string) bool {
	return only(v, upper|digit|underscore) && strings.Contains(v, "_") && roleOf(v) != plainName
}
