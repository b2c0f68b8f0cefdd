package shell

import (
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// bashScript converts the syntax tree of one script.
type bashScript struct {
	source string
}

var bashParsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// These bound the parser's recursion, and the copying of words within words.
const (
	maxBrackets      = 20000
	maxSubstitutions = 1000
)

func parseBash(script string) *node {
	if strings.Count(script, "(")+strings.Count(script, "{") > maxBrackets || strings.Count(script, "$(")+strings.Count(script, "<(") > maxSubstitutions {
		return nil
	}
	script = strings.ReplaceAll(script, "\r\n", "\n")
	parser, _ := bashParsers.Get().(*syntax.Parser)
	defer bashParsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	return bashScript{script}.group(opList, file.Stmts)
}

func (b bashScript) group(kind op, statements []*syntax.Stmt) *node {
	n := &node{op: kind}
	for _, s := range statements {
		n.children = append(n.children, b.statement(s))
	}
	return n
}

func (b bashScript) statement(s *syntax.Stmt) *node {
	n := b.command(s.Cmd)
	b.redirect(n, s.Redirs)
	if len(n.children) > 0 && len(n.outputs) > 0 {
		// The redirection of a group stands as a command of its own before it.
		n = &node{op: opList, children: []*node{{words: []string{"echo"}, outputs: n.outputs, appends: n.appends, texts: n.texts}, n}}
	}
	if s.Background || s.Negated || s.Coprocess {
		return &node{op: opOpaque, children: []*node{n}}
	}
	return n
}

func (b bashScript) command(cmd syntax.Command) *node {
	switch c := cmd.(type) {
	case nil, *syntax.FuncDecl:
		return &node{}
	case *syntax.CallExpr:
		return b.call(c)
	case *syntax.DeclClause:
		return b.call(&syntax.CallExpr{Assigns: c.Args})
	case *syntax.BinaryCmd:
		return b.binary(c)
	case *syntax.Block:
		return b.group(opList, c.Stmts)
	case *syntax.Subshell:
		return b.group(opSubshell, c.Stmts)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return b.statement(c.Stmt)
		}
	}
	return &node{op: opOpaque, children: b.inner(cmd)}
}

// inner returns the statements that lie within a condition, a loop or a word.
func (b bashScript) inner(outer syntax.Node) []*node {
	var nodes []*node
	syntax.Walk(outer, func(n syntax.Node) bool {
		s, ok := n.(*syntax.Stmt)
		if ok {
			nodes = append(nodes, b.statement(s))
		}
		return !ok
	})
	return nodes
}

func (b bashScript) binary(c *syntax.BinaryCmd) *node {
	left, right := b.statement(c.X), b.statement(c.Y)
	switch {
	case c.Op == syntax.AndStmt:
		return &node{op: opAnd, children: []*node{left, right}}
	case c.Op == syntax.OrStmt:
		return &node{op: opOr, children: []*node{left, right}}
	case left.op == opPipe:
		left.children = append(left.children, right)
		return left
	}
	return &node{op: opPipe, children: []*node{left, right}}
}

func (b bashScript) call(c *syntax.CallExpr) *node {
	n := &node{}
	for _, a := range c.Assigns {
		if a.Name != nil && a.Value != nil {
			n.assigns = append(n.assigns, [2]string{a.Name.Value, b.word(n, a.Value)})
		}
	}
	for _, arg := range c.Args {
		n.words = append(n.words, b.word(n, arg))
	}
	if len(n.words) == 2 && n.words[0] == "exit" && n.words[1] == "$?" {
		return &node{op: opGuard}
	}
	if substituted := b.inner(c); len(substituted) > 0 {
		return &node{op: opList, children: []*node{{op: opOpaque, children: substituted}, n}}
	}
	return n
}

func (b bashScript) redirect(n *node, redirects []*syntax.Redirect) {
	for _, r := range redirects {
		switch r.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob:
			if r.N == nil || r.N.Value == "1" {
				n.outputs = append(n.outputs, b.word(&node{}, r.Word))
				n.appends = r.Op == syntax.AppOut || r.Op == syntax.AppAll
			}
		case syntax.Hdoc, syntax.DashHdoc:
			if r.Hdoc != nil {
				// The document's last position can lie past its delimiter.
				body := strings.TrimSuffix(b.text(r.Hdoc), b.word(&node{}, r.Word))
				n.input = strings.TrimRight(body, "\n\t")
				n.texts = append(n.texts, n.input)
			}
		case syntax.WordHdoc:
			n.input = b.word(n, r.Word)
		default:
		}
	}
}

// word returns a word without its quotes; expansions stay as they are written.
// It notes the quoted parts among the texts of n.
func (b bashScript) word(n *node, w *syntax.Word) string {
	var out strings.Builder
	for _, part := range w.Parts {
		switch p := part.(type) {
		case *syntax.Lit:
			out.WriteString(unescape(p.Value, " ()&;|<>'\"$\\"))
		case *syntax.SglQuoted:
			out.WriteString(p.Value)
			n.texts = append(n.texts, p.Value)
		case *syntax.DblQuoted:
			text := strings.TrimSuffix(strings.TrimPrefix(b.text(p), `"`), `"`)
			out.WriteString(unescape(text, "\"$`\\"))
			n.texts = append(n.texts, text)
		default:
			out.WriteString(b.text(p))
		}
	}
	return out.String()
}

func (b bashScript) text(n syntax.Node) string {
	end := min(n.End().Offset(), uint(len(b.source)))
	return b.source[min(n.Pos().Offset(), end):end]
}

// unescape drops the backslash before each of the special characters. Others
// stay, since they are more often the separators of a Windows path.
func unescape(s, special string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && strings.IndexByte(special, s[i+1]) >= 0 {
			i++
		}
		out.WriteByte(s[i])
	}
	return out.String()
}
