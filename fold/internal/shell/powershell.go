package shell

import (
	"slices"
	"strings"
)

// windowsParser builds the tree of a PowerShell or cmd script. It knows
// statements, pipelines and brackets, and takes expressions as plain words.
type windowsParser struct {
	tokens tokenizer
	token  token
	depth  int
}

func parsePowerShell(script string) *node { return parseWindows(script, false) }

func parseCmd(script string) *node { return parseWindows(script, true) }

func parseWindows(script string, cmd bool) *node {
	p := &windowsParser{tokens: tokenizer{rest: strings.ReplaceAll(script, "\r\n", "\n"), cmd: cmd}}
	p.advance()
	tree := p.list()
	if p.token.kind != tokenEnd || p.depth > maxDepth {
		return nil
	}
	return tree
}

func (p *windowsParser) advance() token {
	t := p.token
	p.token = p.tokens.next()
	return t
}

// list reads statements up to a closing bracket or the end.
func (p *windowsParser) list() *node {
	n := &node{op: opList}
	for p.token.kind != tokenEnd && p.token.kind != tokenClose && p.depth <= maxDepth {
		if p.token.kind == tokenSeparator {
			p.advance()
			continue
		}
		n.children = append(n.children, p.chain())
	}
	return n
}

func (p *windowsParser) chain() *node {
	n := p.pipeline()
	for p.token.kind == tokenAnd || p.token.kind == tokenOr {
		kind := opAnd
		if p.token.kind == tokenOr {
			kind = opOr
		}
		p.operator()
		n = &node{op: kind, children: []*node{n, p.pipeline()}}
	}
	return n
}

// operator skips an operator, after which a statement goes on over line ends.
func (p *windowsParser) operator() {
	for p.advance(); p.token.text == "\n" && p.token.kind == tokenSeparator; {
		p.advance()
	}
}

func (p *windowsParser) pipeline() *node {
	only := p.statement()
	if p.token.kind != tokenPipe {
		return only
	}
	stages := append(make([]*node, 0, 4), only)
	for p.token.kind == tokenPipe {
		p.operator()
		stages = append(stages, p.statement())
	}
	return &node{op: opPipe, children: stages}
}

// parts is a statement as it was read.
type parts struct {
	node
	quoted   []bool  // for each word
	called   bool    // it began with &
	brackets []*node // what its brackets hold
	block    bool    // one of them is in braces
}

func (p *windowsParser) statement() *node {
	var s parts
	for {
		switch t := p.token; t.kind {
		case tokenWord, tokenString:
			p.advance()
			s.add(t)
		case tokenCall:
			p.advance()
			s.called = true
		case tokenRedirect:
			p.advance()
			if t.text != "&" && (p.token.kind == tokenWord || p.token.kind == tokenString) {
				target := p.advance().text
				if t.text == "" || t.text == "1" || t.text == "*" {
					s.outputs = append(s.outputs, target)
				}
			}
		case tokenOpen:
			p.bracket(&s)
		default:
			return s.tree(p.tokens.cmd)
		}
	}
}

func (s *parts) add(t token) {
	if s.words == nil {
		const usual = 6
		s.words, s.quoted = make([]string, 0, usual), make([]bool, 0, usual)
	}
	// In $name=command the command is a word of its own.
	if len(s.words) == 0 && t.kind == tokenWord && strings.HasPrefix(t.text, "$") && strings.Contains(t.text, "=") {
		name, value, _ := strings.Cut(t.text, "=")
		s.words, s.quoted = append(s.words, name, "="), append(s.quoted, false, false)
		t.text = value
		if value == "" {
			return
		}
		if t.raw != "" {
			t.kind = tokenString
		}
	}
	s.words, s.quoted = append(s.words, t.text), append(s.quoted, t.kind == tokenString)
	if t.raw != "" {
		s.texts = append(s.texts, t.raw)
	}
}

// bracket reads a bracketed list. Its place among the words is taken by its
// first word for a method's arguments, and else by a mark that no path has.
func (p *windowsParser) bracket(s *parts) {
	open := p.advance().text
	p.depth++
	if p.depth > maxDepth {
		p.tokens.rest, p.token = "", token{}
		return
	}
	inner := p.list()
	if p.depth <= maxDepth {
		p.depth--
	}
	p.advance()
	word := "$()"
	if len(inner.children) > 0 && len(s.words) > 0 && strings.Contains(s.words[len(s.words)-1], "::") {
		if args := inner.children[0].words; len(args) > 1 && args[0] == literal {
			word = args[1]
		}
	}
	s.words, s.quoted = append(s.words, word), append(s.quoted, true)
	s.brackets = append(s.brackets, inner)
	s.block = s.block || open == "{"
	if open == "@{" { // a table's keys are no commands
		s.brackets = s.brackets[:len(s.brackets)-1]
	}
}

var keywords = Words("if elseif else foreach for while do until switch try catch finally trap param return break continue")

func (s *parts) tree(cmd bool) *node {
	head := strings.ToLower(First(s.words))
	switch {
	case head == "function" || head == "rem" && cmd:
		return &node{}
	case s.isGuard(head):
		return &node{op: opGuard}
	case keywords.Has(head):
		return &node{op: opOpaque, children: s.brackets}
	case len(s.words) == 1 && len(s.brackets) == 1 && (!s.block || s.called):
		return s.brackets[0]
	}
	if !cmd {
		s.simplify()
	}
	n := s.node
	if len(s.brackets) == 0 {
		return &n
	}
	return &node{op: opList, children: []*node{{op: opOpaque, children: s.brackets}, &n}}
}

// isGuard recognises "exit $LASTEXITCODE" and "if ($LASTEXITCODE -ne 0) { exit 1 }".
func (s *parts) isGuard(head string) bool {
	if head == "exit" {
		return Words("$lastexitcode %errorlevel%").Has(strings.ToLower(s.words[len(s.words)-1]))
	}
	if head != "if" || len(s.brackets) != 2 || len(s.brackets[0].children) != 1 || !s.brackets[1].fails() {
		return false
	}
	condition := strings.ToLower(strings.Join(s.brackets[0].children[0].words, " "))
	return slices.Contains([]string{"$lastexitcode", "$lastexitcode -ne 0", "$lastexitcode -gt 0", "-not $?", "!$?"},
		strings.TrimPrefix(condition, literal+" "))
}

// simplify leaves the words of the command that an assignment runs, and turns
// an expression into the printing of it.
func (s *parts) simplify() {
	assigned := len(s.words) > 2 && (s.words[1] == "=" || s.words[1] == "+=") && !s.quoted[1]
	if assigned {
		name := strings.TrimPrefix(s.words[0], "$")
		s.words, s.quoted = s.words[2:], s.quoted[2:]
		s.assigns = [][2]string{{name, ""}}
		if len(s.words) == 1 && s.quoted[0] && !s.called {
			s.assigns[0][1], s.words = s.words[0], nil
		}
	}
	if len(s.words) == 0 || s.called {
		return
	}
	head := s.words[0]
	isMethod := strings.HasPrefix(head, "[") && strings.Contains(head, "]::")
	if s.quoted[0] || head == "" || !isMethod && strings.ContainsRune("$[-!+0123456789", rune(head[0])) {
		s.words = slices.Insert(s.words, 0, literal)
	}
}
