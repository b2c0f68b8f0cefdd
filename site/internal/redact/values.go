package redact

import "strings"

// assignment is a telling name and how a value is tied to it.
type assignment struct {
	name  string
	start int
	role  role
	form  form
}

// maxQuoted bounds the search for a closing quote.
const maxQuoted = 4096

// assigned judges the value at i. It removes the inside of a quoted value or a
// run with no shell operator in it, so a command keeps its shape.
func (sc *scanner) assigned(a assignment, i int, f form) {
	if f == noForm {
		return
	}
	s := sc.s
	a.form = f
	if wrapped := pastWrapper(s, i); wrapped > i && a.form != tight || wrapped == i+1 {
		i = wrapped
		if oneOf(s, i-1, "(") {
			a.form = literal
		}
	}
	start, end, quoted := quotedAt(s, i)
	sc.weighed = true
	switch {
	case a.role == headerName:
		sc.credentials(start)
	case a.role == cookieName:
		sc.cookies(start)
	case quoted:
		if !closesString(s, i, start) && a.isSecret(s[start:end]) {
			sc.add(start, end, a.role.kind())
		}
	case a.form != literal:
		end = sc.bareEnd(a, start)
		if a.isBareSecret(s, start, end) {
			sc.add(start, end, a.role.kind())
		}
	}
}

// pastWrapper returns the place of the quote in b"x", """x""", []byte("x") or
// SecretStr("x"), or i if the value at i is no such thing.
func pastWrapper(s string, i int) int {
	if strings.HasPrefix(s[i:], `"""`) || strings.HasPrefix(s[i:], "'''") {
		return i + 2
	}
	end := i
	if strings.HasPrefix(s[i:], "[]") {
		end += len("[]")
	}
	end = skipShort(s, end, word)
	switch {
	case oneOf(s, end, "("):
		end++
	case oneOf(s, i, "buN@"):
		end = i + 1
	default:
		return i
	}
	if _, _, quoted := quotedAt(s, end); quoted {
		return end
	}
	return i
}

// quotedAt returns the inside of the string that opens at i, whose quotes may be
// escaped to any depth. When it does not close, only start is set.
func quotedAt(s string, i int) (start, end int, ok bool) {
	depth := backslashes(s, i)
	if !oneOf(s, i+depth, "\"'`") {
		return i, i, false
	}
	quote := s[i+depth]
	start = i + depth + 1
	for j := start; j < min(len(s), start+maxQuoted) && s[j] != '\n'; j++ {
		n := backslashes(s, j)
		j += n
		if j == len(s) || s[j] != quote {
			continue
		}
		// At this depth a backslash of the value takes 2*(depth+1) of them.
		if extra := n % (2 * (depth + 1)); extra == depth {
			return start, j - depth, true
		} else if extra < depth {
			break
		}
	}
	return start, start, false
}

// closesString reports whether the quote at i ends a string that holds the
// name, as in "password=" + p + "&x", so that what follows is no value.
func closesString(s string, i, inside int) bool {
	return !is(s, inside, alnum) && strings.Count(lineBefore(s, i), s[inside-1:inside])%2 == 1 &&
		oneOf(s, inside, " +;,)|&.<>]}$\\")
}

// bareEnd returns the end of the unquoted value at i.
func (sc *scanner) bareEnd(a assignment, i int) int {
	s := sc.s
	end := skip(s[:min(len(s), i+maxQuoted)], i, bare)
	if a.form == tight && a.isVariable() && !sc.command && !oneOf(s, a.start-1, "{") && end > i && oneOf(s, end, "&(),;|<>[]{}") {
		// In an env file the value runs to the end of the line.
		last := end
		for last < i+maxRun && (is(s, last, bare) || oneOf(s, last, "&(),;|<>[]{}")) {
			last++
		}
		if endsLine(s, last) && is(s, last-1, bare) && !strings.ContainsAny(s[end:last], "=/") {
			return last
		}
	}
	return i + len(strings.TrimRight(s[i:end], ".:"))
}

// isVariable reports whether the name is spelt like an environment variable.
func (a assignment) isVariable() bool { return a.name != "" && classesOf(a.name)&lower == 0 }

// isSecret judges a value whose ends are certain.
func (a assignment) isSecret(v string) bool {
	if !couldBeSecret(v) {
		return false
	}
	spaces := strings.Contains(v, " ")
	switch {
	case a.form == literal && only(v, upper|digit|underscore) && strings.Contains(v, "_"): // a list of names
		return false
	case a.role == doubtfulName:
		return a.isDoubtfulSecret(v)
	case a.form == cell, a.form == literal && !a.isVariable():
		return isSaid(v, a.role) && !containsFold(v, a.name)
	case spaces:
		return a.role == passwordName && only(v, alnum|blank) && is(v, 0, alnum) && is(v, len(v)-1, alnum) && !containsFold(v, "pass")
	case isCall(v), sameWords(v, a.name), v[0] >= 0x80:
		return false
	case a.role == passwordName:
		return true
	}
	return len(v) >= 12 || len(v) >= 6 && !only(v, digit) && (a.isVariable() || classesOf(v)&digit != 0)
}

// isDoubtfulSecret judges the value of a name that often holds something else.
// Outside the environment a key is mostly that of a map or a cache, so there a
// hash or an id stays.
func (a assignment) isDoubtfulSecret(v string) bool {
	if !only(v, bare) || !isGenerated(v) {
		return false
	}
	if hasSuffixFold(a.name, "key") && !a.isVariable() && a.form != tight {
		return isMixedKey(v)
	}
	return len(v) >= 12 && looksRandom(v) || a.isVariable() || !hasSuffixFold(a.name, "key") && looksChosen(v)
}

// isBareSecret judges an unquoted value, which may just as well be code.
func (a assignment) isBareSecret(s string, start, end int) bool {
	v := s[start:end]
	if oneOf(s, end, "([{") || oneOf(s, end, "<") && !oneOf(s, end+1, "/") || !a.isSecret(v) {
		return false
	}
	name := strings.TrimRight(strings.TrimLeft(v, "!*@-+"), "!?")
	switch isPath := strings.Contains(name, ".") && only(strings.ReplaceAll(name, "?.", "."), word|dot) && !is(name, 0, digit); {
	case looksRandom(v) && (!isPath || len(v) >= 32 && !isIdentifier(v)):
		return true
	case isPath && a.role == passwordName && a.form != spaced && (isGenerated(v) || is(v, strings.LastIndexByte(v, '.')+1, digit)):
		return true // Summer.2024, which is no member of an object
	case isPath, strings.Contains(v, "::"), oneOf(s, end, ">") && v[len(v)-1] == '-':
		return false
	case a.form == tight && a.isVariable(), strings.HasPrefix(a.name, "--") && a.form == tight:
		return true
	case !only(name, word):
		return a.form != spaced && !strings.ContainsAny(v, "=/") || endsLine(s, end) && classesOf(v)&digit != 0
	case classesOf(v)&digit != 0:
		return a.role == passwordName && (a.form != spaced || endsLine(s, end)) || len(v) >= 12 && a.form != spaced
	}
	// A plain word is a password in a settings file, and a variable in code.
	isLast := endsLine(s, end) || a.form == tight && !oneOf(s, end, ",)")
	return a.form != spaced && isLast && only(v, lower) && (a.role == passwordName || a.isVariable()) &&
		(len(v) >= 12 || !containsFold(v, "pass") && !containsFold(v, "pw"))
}

// sameWords reports whether a value only spells its name again, as in
// ACCESS_TOKEN = "access-token".
func sameWords(a, b string) bool {
	for {
		a, b = strings.TrimLeft(a, "_-"), strings.TrimLeft(b, "_-")
		if a == "" || b == "" || a[0]|0x20 != b[0]|0x20 {
			return a == b
		}
		a, b = a[1:], b[1:]
	}
}
