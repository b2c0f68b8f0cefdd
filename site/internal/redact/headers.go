package redact

import "strings"

var schemes = words{"bearer", "basic", "token", "bot", "apikey", "api-key", "key", "negotiate", "ntlm"}

// credentialEnd returns the end of the credential at i.
func credentialEnd(s string, i int) int {
	return i + len(strings.TrimRight(s[i:skip(s[:min(len(s), i+maxQuoted)], i, bare)], ".:"))
}

func isCredential(v string) bool {
	return len(v) >= 6 && !isReference(v) && !isMask(v) && !isConstantName(v) && (len(v) >= 16 || !only(v, lower) && !commonWords.has(v))
}

// credentials removes the value of an Authorization header and keeps its scheme.
func (sc *scanner) credentials(i int) {
	s := sc.s
	end := credentialEnd(s, i)
	if !schemes.has(s[i:end]) {
		if v := s[i:end]; looksRandom(v) && !oneOf(s, end, "([") && !isReference(v) {
			sc.add(i, end, authorization)
		}
		return
	}
	i = skipShort(s, end, blank)
	if end = credentialEnd(s, i); isCredential(s[i:end]) {
		sc.add(i, end, authorization)
	}
}

// bearer looks at a bearer token that stands without its header's name.
func (sc *scanner) bearer(at int) {
	s := sc.s
	i := at + len("bearer ")
	sc.weighed = true
	end := credentialEnd(s, i)
	if v := s[i:end]; isCredential(v) && (looksRandom(v) || len(v) >= 16 && classesOf(v)&digit != 0) {
		sc.add(i, end, authorization)
	}
}

// cookies removes the long values in a list of cookies.
func (sc *scanner) cookies(i int) {
	s := sc.s
	for range 64 {
		equals := skipShort(s, i, urlSafe|dot)
		if equals == i || !oneOf(s, equals, "=") {
			return
		}
		end := credentialEnd(s, equals+1)
		v := s[equals+1 : end]
		if len(v) >= 8 && isCredential(v) && !isLocation(v) && (len(v) >= 16 || classesOf(v)&digit != 0) && !hasSuffixFold(s[:equals], "domain") {
			sc.add(equals+1, end, authorization)
		}
		if !oneOf(s, end, ";") {
			return
		}
		i = skipShort(s, end+1, blank)
	}
}

// argument returns the place of the command-line argument at i, inside its quotes.
func argument(s string, i int) (start, end int) {
	start, end, quoted := quotedAt(s, i)
	if !quoted {
		end = skipShort(s, start, bare)
	}
	return start, end
}

func (sc *scanner) addPassword(start, end int) {
	if v := sc.s[start:end]; !isReference(v) && !isMask(v) && !strings.Contains(v, " ") {
		sc.add(start, end, password)
	}
}

// curlUser looks at the password in curl -u name:password.
func (sc *scanner) curlUser(at int) {
	s := sc.s
	if !strings.Contains(s[max(at-maxRun, 0):at], "curl") {
		return
	}
	start, end := argument(s, skipShort(s, skipShort(s, at+1, urlSafe), blank))
	if n := strings.IndexByte(s[start:end], ':'); n > 0 && !only(s[start:start+n], digit) && !isReference(s[start:end]) && !oneOf(s, start+n+1, "/") {
		sc.addPassword(start+n+1, end)
	}
}

// sshpass looks at the password in sshpass -p password.
func (sc *scanner) sshpass(at int) {
	sc.addPassword(argument(sc.s, skipShort(sc.s, at+len("sshpass -p"), blank)))
}

// mysql looks at the password in mysql -ppassword.
func (sc *scanner) mysql(at int) {
	s := sc.s
	i := skipShort(s, at, letter)
	if !oneOf(s, i, " ") {
		return
	}
	rest := s[i:skipShort(s, i, bare|blank)]
	if n := strings.Index(rest, " -p"); n >= 0 {
		if start, end := argument(s, i+n+len(" -p")); end-start >= 4 && !strings.Contains(s[start:end], ":") {
			sc.addPassword(start, end)
		}
	}
}
