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
	end = credentialEnd(s, i)
	if isCredential(s[i:end]) {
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
