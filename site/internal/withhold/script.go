package withhold

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// script is parsed shell code that starts at an offset of the line.
type script struct {
	*line
	offset int
}

func (s script) spanOf(n syntax.Node) span {
	return span{s.offset + int(n.Pos().Offset()), min(s.offset+int(n.End().Offset()), len(s.text))}
}

// word returns a word as it was written, without its quotes.
func (s script) word(w *syntax.Word) string {
	at := s.spanOf(w)
	return noQuotes.Replace(s.text[at.start:at.end])
}

var noQuotes = strings.NewReplacer(`"`, "", "'", "")

// walk looks at each statement below a node. What a substitution prints is
// captured, and so not shown.
func (s script) walk(root syntax.Node, captured bool) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CmdSubst:
			for _, stmt := range n.Stmts {
				s.walk(stmt, true)
			}
			return false
		case *syntax.Redirect:
			if n.Hdoc == nil {
				s.names(s.word(n.Word))
			}
			return false
		case *syntax.Word:
			if text := s.word(n); !strings.ContainsAny(text, " \n") {
				s.names(text)
			}
		case *syntax.Stmt:
			if s.writesPrivate(n) {
				s.blankContent(n)
			}
			if call, ok := n.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
				s.call(call.Args, n.Redirs, captured)
			}
		}
		return true
	})
}

// program finds the first known program among a command's words, so that sudo,
// xargs and docker exec need no rule. It returns the operands after it.
func (s script) program(words []*syntax.Word) (u use, operands []*syntax.Word) {
	for i, word := range words {
		name := strings.TrimSuffix(strings.ToLower(path.Base(s.word(word))), ".exe")
		u = programs[name]
		if name == "git" && slices.ContainsFunc(words, func(w *syntax.Word) bool { return slices.Contains(gitPrinters, w.Lit()) }) {
			u = prints
		} else if u == 0 || u == quiet && (i > 0 || name == "find") {
			continue
		}
		for _, operand := range words[i+1:] {
			if operand.Lit() == "-i" && name == "sed" {
				u |= stores
			}
			if !strings.HasPrefix(s.word(operand), "-") {
				operands = append(operands, operand)
			}
		}
		return u, operands
	}
	return 0, nil
}

// call looks at what one simple command shows.
func (s script) call(words []*syntax.Word, redirects []*syntax.Redirect, captured bool) {
	first := words[0].Lit()
	if first == "cd" && len(words) > 1 {
		s.dir = within(s.dir, s.word(words[len(words)-1]))
	}
	u, operands := s.program(words)
	if u&(interprets|runsShell) != 0 {
		s.inline(u, operands, redirects)
		s.runsMore = true
	}
	if captured {
		return
	}
	whole := s.spanOf(words[0])
	switch {
	case printsSecret(s.text[whole.start:]):
		s.printed = true
	case first == "printenv" || u == echoes:
		s.echo(words[1:], first == "printenv")
	case u&prints != 0:
		s.print(u, operands, redirects)
		s.printsVariable = s.printsVariable || first == "xargs" || first == "find"
		s.runsMore = s.runsMore || programs[first] == 0 // the printer's name may be an argument of it
	case u == 0:
		s.runsMore = true
	}
}

var variable = regexp.MustCompile(`\$\{?[A-Za-z_]\w*|\$\(`)

func (s script) echo(words []*syntax.Word, namesVariables bool) {
	for _, word := range words {
		text := s.word(word)
		if namesVariables {
			text = "$" + text
		}
		for _, name := range variable.FindAllString(text, -1) {
			s.printsVariable = true
			s.printed = s.printed || isSecretVariable(name)
		}
	}
}

func (s script) print(u use, operands []*syntax.Word, redirects []*syntax.Redirect) {
	if u&takesPattern != 0 && len(operands) > 0 {
		operands = operands[1:]
	}
	for _, r := range redirects {
		if r.Op == syntax.RdrIn {
			operands = append(operands, r.Word)
		}
	}
	for _, operand := range operands {
		file := s.word(operand)
		s.printed = s.names(file) || s.printed
		s.printsVariable = s.printsVariable || strings.HasPrefix(file, "$") && !strings.Contains(file, "/")
	}
}

// inline looks at the code that a shell or an interpreter is given.
func (s script) inline(u use, operands []*syntax.Word, redirects []*syntax.Redirect) {
	var stretches []span
	for _, operand := range operands {
		if at := s.spanOf(operand); unquoted(s.text, at) != at {
			stretches = append(stretches, unquoted(s.text, at))
		}
	}
	for _, r := range redirects {
		if r.Hdoc != nil {
			stretches = append(stretches, s.body(r))
		}
	}
	if u == runsShell && len(stretches) == 0 && len(operands) > 1 {
		s.call(operands[1:], nil, false) // ssh HOST cat FILE
	}
	for _, at := range stretches {
		if u == runsShell {
			s.read(at.start, at.end)
		} else {
			s.code(at, pathsInCode(s.text[at.start:at.end]))
		}
	}
}

// body returns the lines of a here-document, without its last line break and its delimiter.
func (s script) body(r *syntax.Redirect) span {
	at := s.spanOf(r.Hdoc)
	text := strings.TrimSuffix(s.text[at.start:at.end], strings.TrimPrefix(s.word(r.Word), `\`))
	return span{at.start, at.start + len(strings.TrimRight(text, "\t\r\n"))}
}

// writesPrivate reports whether a statement's output ends in a private file.
func (s script) writesPrivate(stmt *syntax.Stmt) bool {
	for _, r := range stmt.Redirs {
		if strings.Contains(r.Op.String(), ">") && s.names(s.word(r.Word)) {
			return true
		}
		if r.Hdoc != nil && s.patchesPrivate(s.body(r)) {
			return true
		}
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return cmd.Op == syntax.Pipe && s.writesPrivate(cmd.Y)
	case *syntax.CallExpr:
		u, operands := s.program(cmd.Args)
		return u&stores != 0 && slices.ContainsFunc(operands, func(w *syntax.Word) bool { return s.names(s.word(w)) })
	}
	return false
}

func (s script) patchesPrivate(body span) bool {
	text := s.text[body.start:body.end]
	isPatch := strings.HasPrefix(text, "*** Begin Patch") || strings.HasPrefix(text, "diff --git ") || strings.HasPrefix(text, "--- ")
	return isPatch && s.withoutSections(text) != text
}

// blankContent notes the text that a statement supplies: its here-documents and
// the arguments of echo and its like.
func (s script) blankContent(stmt *syntax.Stmt) {
	syntax.Walk(stmt, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Redirect:
			if n.Hdoc != nil {
				s.content = append(s.content, s.body(n))
			} else if n.Op == syntax.WordHdoc {
				s.content = append(s.content, s.spanOf(n.Word))
			}
		case *syntax.CallExpr:
			u, operands := s.program(n.Args)
			if len(n.Args) == 1 && n.Args[0].Lit() == "" {
				u, operands = echoes, n.Args // PowerShell writes out a string that stands alone
			}
			for _, operand := range operands {
				if u&echoes != 0 && !s.isPrivate(within(s.dir, s.word(operand))) || u == echoes {
					s.content = append(s.content, s.spanOf(operand))
				}
			}
		}
		return true
	})
}
