package codex

import (
	"maps"
	"strconv"

	"github.com/tdewolff/parse/v2/js"
)

const (
	// traceBudget bounds the work of following one script, in bytes and values.
	traceBudget = 1 << 20
	maxNesting  = 256
)

// printing is a call of text in a script.
type printing struct {
	value
	optional bool // it depends on a condition
}

// tracer follows a script, without running it, to learn whose result each thing
// that it prints is. It knows declarations, conditions and loops over lists, and
// gives up at anything else, since that might change which result is which.
type tracer struct {
	steps   []step
	called  map[int]bool
	names   map[string]value
	prints  []printing
	guarded int // how many conditions the current statement depends on
	nesting int
	budget  int
	lost    bool
}

// trace returns what a script prints, in order, and whether that can be told.
func trace(body []js.IStmt, steps []step) ([]printing, bool) {
	t := &tracer{steps: steps, called: map[int]bool{}, names: map[string]value{"text": {form: formPrinter}}, budget: traceBudget}
	t.statements(body...)
	return t.prints, !t.lost
}

func (t *tracer) giveUp() value {
	t.lost = true
	return value{}
}

func (t *tracer) spend(n int) {
	t.budget -= n
	if t.budget < 0 {
		t.giveUp()
	}
}

// scoped drops the names that are declared while it runs.
func (t *tracer) scoped(names map[string]value, run func()) {
	outer := t.names
	t.spend(1 + len(names))
	t.names = maps.Clone(names)
	run()
	t.names = outer
}

func (t *tracer) statements(list ...js.IStmt) {
	for _, statement := range list {
		t.spend(1)
		if t.lost {
			return
		}
		switch s := statement.(type) {
		case nil, *js.EmptyStmt, *js.Comment, *js.DirectivePrologueStmt:
		case *js.ExprStmt:
			t.expression(s.Value)
		case *js.VarDecl:
			for _, declared := range t.declarations(s) {
				t.bind(js.BindingElement{Binding: declared.Binding}, t.expression(declared.Default))
			}
		case *js.BlockStmt:
			t.scoped(t.names, func() { t.statements(s.List...) })
		case *js.IfStmt:
			t.expression(s.Cond)
			t.guarded++
			t.statements(s.Body, s.Else)
			t.guarded--
		case *js.ForOfStmt:
			t.loop(s.Init, t.expression(s.Value), s.Body)
		case *js.ForStmt:
			t.loop(s.Init, t.counted(s), s.Body)
		default:
			t.giveUp()
		}
	}
}

// declarations returns what a const or a let declares. It gives up at a var,
// which outlives its block.
func (t *tracer) declarations(e js.IExpr) []js.BindingElement {
	if declaration, ok := e.(*js.VarDecl); ok && declaration.TokenType != js.VarToken {
		return declaration.List
	}
	t.giveUp()
	return nil
}

// bind gives a value to the names of a pattern.
func (t *tracer) bind(pattern js.BindingElement, v value) {
	t.spend(1)
	if pattern.Default != nil {
		t.giveUp()
	}
	switch p := pattern.Binding.(type) {
	case *js.Var:
		t.names[nameOf(p)] = v
	case *js.BindingArray:
		for i, element := range p.List {
			t.bind(element, v.member(strconv.Itoa(i)))
		}
		t.bind(js.BindingElement{Binding: p.Rest}, value{})
	case *js.BindingObject:
		for _, field := range p.List {
			t.bind(field.Value, v.member(keyOf(field.Key)))
		}
		if p.Rest != nil {
			t.names[nameOf(p.Rest)] = v
		}
	}
}

// loop follows a body once for each item of a list.
func (t *tracer) loop(declaration js.IExpr, over value, body *js.BlockStmt) {
	declared := t.declarations(declaration)
	if len(declared) != 1 || over.form != formList {
		t.giveUp()
		return
	}
	for _, item := range over.items {
		t.scoped(t.names, func() {
			t.bind(js.BindingElement{Binding: declared[0].Binding}, item)
			t.statements(body)
		})
	}
}

// counted returns the numbers that "for (let i = 0; i < n; i++)" goes through.
func (t *tracer) counted(loop *js.ForStmt) value {
	declared := t.declarations(loop.Init)
	test, isTest := loop.Cond.(*js.BinaryExpr)
	next, isNext := loop.Post.(*js.UnaryExpr)
	if len(declared) != 1 || !isTest || !isNext || test.Op != js.LtToken || next.Op != js.PostIncrToken {
		return value{}
	}
	counter := nameOf(declared[0].Binding)
	n, err := strconv.Atoi(t.expression(test.Y).text)
	if err != nil || n > maxSteps || t.expression(declared[0].Default).text != "0" || nameOf(test.X) != counter || nameOf(next.X) != counter {
		return value{}
	}
	numbers := value{form: formList}
	for i := range n {
		numbers.items = append(numbers.items, numberValue(i))
	}
	return numbers
}
