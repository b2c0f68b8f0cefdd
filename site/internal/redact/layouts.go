package redact

import "strings"

// This file finds the values that the layout of a text ties to a name further away.

// pairedValue returns the place of the value that belongs to a name which is
// itself a value, as in "name: DB_PASSWORD" with "value: X" below it, or
// <add key="Password" value="X"/>. The name ends at i.
func pairedValue(s string, i int) (value int, f form) {
	const reach = 120
	limit := min(i+reach, len(s))
	for range 5 {
		for i < limit && (!is(s, i, letter) || oneOf(s, i-1, `\`)) {
			i++
		}
		end := skip(s[:limit], i, letter)
		switch word := s[i:end]; {
		case hasSuffixFold(word, "value"), word == "default":
			return operator(s, s[skipBack(s, i, hyphen):end], end)
		case !betweenPairs.has(word):
			return 0, noForm
		}
		i = end
	}
	return 0, noForm
}

// betweenPairs may stand between such a name and its value.
var betweenPairs = words{"name", "key", "type", "string", "sensitive", "true"}

// column removes the cells below a name in a table or a CSV file.
func (sc *scanner) column(start, end int, r role) {
	s := sc.s
	before := strings.TrimRight(lineBefore(s, start), ` "*`)
	after := skipShort(s, end, blank)
	for oneOf(s, after, `"* `) {
		after++
	}
	for _, separator := range [...]string{"|", ",", "│", "\t"} {
		opens := strings.HasSuffix(before, separator)
		closes := strings.HasPrefix(s[after:], separator)
		if opens && (closes || endsLine(s, after)) {
			sc.cells(end, separator, strings.Count(before, separator), r)
			return
		}
	}
}

// cells removes the cell with the given number from the rows after the line
// that holds i. The table ends where the number of cells changes.
func (sc *scanner) cells(i int, separator string, number int, r role) {
	s := sc.s
	rest, _, ends := strings.Cut(s[i:min(i+maxRun, len(s))], "\n")
	width := number + strings.Count(rest, separator)
	if !ends || sc.table.holds(i) {
		return
	}
	i += len(rest) + 1
	sc.table.start = i
	for row := range strings.Lines(s[min(i, len(s)):]) {
		if strings.Count(row, separator) != width && !strings.Contains(row, "--") && !strings.Contains(row, "──") {
			break
		}
		start := 0
		for range number {
			start += strings.Index(row[start:], separator) + len(separator)
		}
		cell, _, _ := strings.Cut(row[min(start, len(row)):], separator)
		if v := strings.Trim(cell, " \r\n\"'`*"); isSaid(v, r) {
			start += i + strings.Index(cell, v)
			sc.add(start, start+len(v), r.kind())
		}
		i += len(row)
	}
	sc.table.end = i
}

// inserted removes a column's values from INSERT INTO t (a, password) VALUES (...).
func (sc *scanner) inserted(start, end int, r role) {
	s := sc.s
	line := lineBefore(s, start)
	open := strings.LastIndexByte(line, '(')
	if open < 0 || !containsFold(line[:open], "insert into") {
		return
	}
	values := indexFold(s[end:min(end+maxRun, len(s))], "values")
	if values < 0 || sc.table.holds(start) {
		return
	}
	number := strings.Count(line[open:], ",")
	depth := 0
	n := 0
	sc.table.start = end + values + len("values")
	for i := sc.table.start; i < len(s) && (depth > 0 || oneOf(s, i, "(, \t\r\n")); i++ {
		sc.table.end = i
		from, to, quoted := quotedAt(s, i)
		switch {
		case quoted:
			if n == number && couldBeSecret(s[from:to]) {
				sc.add(from, to, r.kind())
			}
			i = to + backslashes(s, i)
		case s[i] == '(':
			depth++
		case s[i] == ')':
			depth--
		case s[i] == ',' && depth == 0:
			n = 0
		case s[i] == ',' && depth == 1:
			n++
		case s[i] == ';':
			return
		}
	}
}

// identifiedBy looks at the password in SQL's IDENTIFIED [WITH plugin] BY 'X'.
func (sc *scanner) identifiedBy(at int) {
	s := sc.s
	by := indexFold(s[at:min(at+64, len(s))], " by ")
	if by < 0 {
		return
	}
	i := at + by + len(" by ")
	start, end, quoted := quotedAt(s, i)
	if !quoted {
		start = i
		end = skipShort(s, i, bare)
	}
	isSQL := s[at] == 'I' && s[at+1] == 'D' || containsFold(lineBefore(s, at), "user ") && oneOf(s, end+1, ";\"")
	if isSQL && (quoted && couldBeSecret(s[start:end]) || looksChosen(s[start:end])) {
		sc.add(start, end, password)
	}
}

// secretData removes the values under data: or stringData: in a Kubernetes
// Secret, whatever their names. The kind may come before or after them.
func (sc *scanner) secretData(at int) {
	const reach = 2048
	s := sc.s
	i := at + len("data:")
	if !oneOf(s, i, "\r\n") || !strings.Contains(s[max(at-reach, 0):min(at+reach, len(s))], "kind: Secret") {
		return
	}
	indent := len(lineBefore(s, skipBack(s, at, letter)))
	i += strings.IndexByte(s[i:], '\n') + 1
	for line := range strings.Lines(s[i:]) {
		name, value, found := strings.Cut(line, ": ")
		if !found || skipBack(name, len(name), urlSafe|dot) <= indent {
			return
		}
		if v := strings.Trim(value, " \r\n\"'"); len(v) >= 8 && couldBeSecret(v) {
			start := i + len(name) + strings.Index(line[len(name):], v)
			sc.add(start, start+len(v), secret)
		}
		i += len(line)
	}
}

// passwordCalls are the ends of the names of functions that take a password or a
// signing key among other arguments.
var passwordCalls = []string{
	"login(", "signin(", "authenticate(", "auth(", "auth=(", "credential(", "credentials(",
	"connect(", "getconnection(", "mysqli(", "new pdo(", "jwt.sign(", "jwt.encode(", "jwt.verify(", "jwt.decode(",
}

// passwordCall looks at the strings after the first argument of such a call,
// whose parenthesis ends at i.
func (sc *scanner) passwordCall(i int) {
	s := sc.s
	isFirst := true
	for limit := min(i+maxRun, len(s)); i < limit && !oneOf(s, i, ")\n"); i++ {
		start, end, quoted := quotedAt(s, i)
		if !quoted {
			isFirst = isFirst && s[i] != ','
			continue
		}
		isPositional := strings.HasSuffix(strings.TrimRight(s[:i], " "), ",")
		if v := s[start:end]; !isFirst && isPositional && looksChosen(v) && !strings.Contains(v, ":") {
			sc.add(start, end, password)
		}
		i = end + backslashes(s, i)
	}
}
