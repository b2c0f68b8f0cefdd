package codex

import (
	"slices"
	"strconv"

	"github.com/tdewolff/parse/v2/js"
)

// function is an arrow function, with the names that it can see.
type function struct {
	*js.ArrowFunc
	names map[string]value
}

// globals are the names whose methods neither print nor change what they are given.
var globals = []string{"tools", "JSON", "Promise", "Math", "Date"}

func (t *tracer) expression(node js.IExpr) value {
	t.nesting++
	defer func() { t.nesting-- }()
	text, token := literal(node)
	t.spend(1 + len(token))
	if t.lost || t.nesting > maxNesting {
		return t.giveUp()
	}
	switch e := node.(type) {
	case *js.Var:
		return t.names[nameOf(e)]
	case *js.LiteralExpr:
		if e.TokenType == js.IntegerToken {
			return value{form: formNumber, text: text}
		}
		if token != nil {
			return textValue(text)
		}
		return value{}
	case *js.TemplateExpr:
		if token != nil {
			return t.join(textValue(text))
		}
		return t.template(e)
	case *js.GroupExpr:
		return t.expression(e.X)
	case *js.ArrayExpr:
		list := value{form: formList}
		for _, element := range e.List {
			list.items = append(list.items, t.item(element.Value, element.Spread))
		}
		return list
	case *js.ObjectExpr:
		return t.object(e)
	case *js.DotExpr:
		object, name := methodOf(e)
		return t.expression(object).member(string(name))
	case *js.IndexExpr:
		return t.expression(e.X).member(t.expression(e.Y).text)
	case *js.CallExpr:
		return t.call(e)
	case *js.UnaryExpr:
		return t.unary(e.Op, t.expression(e.X))
	case *js.BinaryExpr:
		return t.binary(e)
	case *js.CondExpr:
		t.expression(e.Cond)
		t.perhaps(e.X)
		t.perhaps(e.Y)
		return value{}
	case *js.ArrowFunc:
		if !e.Async { // there is no telling in which order those run
			return value{form: formFunction, function: &function{e, t.names}}
		}
	}
	return t.giveUp()
}

// item follows an element of a list, or an argument. A spread one would move those after it.
func (t *tracer) item(e js.IExpr, isSpread bool) value {
	if isSpread {
		return t.giveUp()
	}
	return t.expression(e)
}

// perhaps follows an expression that runs only on some condition.
func (t *tracer) perhaps(e js.IExpr) value {
	t.guarded++
	defer func() { t.guarded-- }()
	return t.expression(e)
}

func (t *tracer) unary(operator js.TokenType, operand value) value {
	switch operator {
	case js.AwaitToken:
		return operand
	case js.NotToken, js.NegToken, js.TypeofToken:
		return value{}
	default:
		return t.giveUp()
	}
}

func (t *tracer) binary(e *js.BinaryExpr) value {
	left := t.expression(e.X)
	switch e.Op {
	case js.NullishToken, js.OrToken:
		return left.or(t.perhaps(e.Y))
	case js.AndToken:
		t.perhaps(e.Y)
	case js.AddToken:
		return t.add(left, t.expression(e.Y))
	case js.EqEqEqToken, js.NotEqEqToken, js.EqEqToken, js.NotEqToken, js.LtToken, js.GtToken, js.LtEqToken, js.GtEqToken, js.SubToken, js.MulToken:
		t.expression(e.Y)
	default:
		t.giveUp()
	}
	return value{}
}

func (t *tracer) add(v, w value) value {
	switch {
	case v.form == formNumber && w.form == formNumber:
		a, _ := strconv.Atoi(v.text)
		b, _ := strconv.Atoi(w.text)
		return numberValue(a + b)
	case isText(v) || isText(w):
		return t.join(v, w)
	}
	return value{}
}

func isText(v value) bool {
	return v.form == formText || v.form == formJoined || v.form == formOutput || v.form == formJSON
}

func (t *tracer) join(parts ...value) value {
	for _, part := range parts {
		t.spend(len(part.text))
		for _, piece := range part.items {
			t.spend(16 + len(piece.text))
		}
	}
	if t.lost {
		return value{}
	}
	return joined(parts...)
}

func (t *tracer) object(e *js.ObjectExpr) value {
	object := value{form: formObject}
	for _, field := range e.List {
		key := keyOf(field.Name)
		item := t.expression(field.Value)
		if field.Spread {
			key = spreadKey
		}
		if key == "" || slices.Contains(object.keys, key) || field.Spread && item.form != formResult ||
			resultFields[key] != formUnknown && slices.Contains(object.keys, spreadKey) {
			object.form = formUnknown // one field may hide another
		}
		t.spend(len(object.keys))
		if t.lost {
			break
		}
		object.keys, object.items = append(object.keys, key), append(object.items, item)
	}
	return object
}

func (t *tracer) template(e *js.TemplateExpr) value {
	if e.Tag != nil {
		return t.giveUp()
	}
	var parts []value
	for _, part := range e.List {
		before := part.Value[1 : len(part.Value)-len("${")]
		parts = append(parts, textValue(unescape(before)), t.expression(part.Expr))
	}
	return t.join(append(parts, textValue(unescape(e.Tail[1:len(e.Tail)-1])))...)
}

func (t *tracer) call(e *js.CallExpr) value {
	object, name := methodOf(e.X)
	if object == nil {
		object = e.X
	}
	callee := t.expression(object)
	var args []value
	for _, arg := range e.Args.List {
		args = append(args, t.item(arg.Value, arg.Rest))
	}
	switch {
	case name != nil && slices.Contains(globals, nameOf(object)):
		return t.builtin(e, nameOf(object), string(name), args)
	case name != nil:
		return t.method(callee, string(name), args)
	case callee.isCallable():
		return t.apply(callee, args...)
	case nameOf(object) == "String" && len(args) == 1:
		return t.join(args[0])
	case slices.Contains([]string{"image", "store", "load", "Number"}, nameOf(object)):
		return value{}
	}
	return t.giveUp()
}

func (v value) isCallable() bool { return v.form == formFunction || v.form == formPrinter }

// apply follows a function as if it were called with these arguments.
func (t *tracer) apply(callee value, args ...value) (returned value) {
	given := value{form: formList, items: args}
	if callee.form == formPrinter {
		t.prints = append(t.prints, printing{given.member("0"), t.guarded > 0})
		return value{}
	}
	f := callee.function
	t.scoped(f.names, func() {
		t.bind(js.BindingElement{Binding: &js.BindingArray{List: f.Params.List, Rest: f.Params.Rest}}, given)
		for _, statement := range f.Body.List {
			if last, ok := statement.(*js.ReturnStmt); ok {
				returned = t.expression(last.Value)
				return
			}
			t.statements(statement)
		}
	})
	return returned
}

// builtin follows a call of a method of one of the globals.
func (t *tracer) builtin(e *js.CallExpr, global, name string, args []value) value {
	switch {
	case len(args) == 0:
	case slices.ContainsFunc(args, value.isCallable):
		return t.giveUp()
	case global == "tools":
		return t.tool(e, args[0])
	case global == "JSON" && name == "stringify" && (len(args) == 1 || args[1].form == formUnknown):
		return value{form: formJSON, items: args[:1]}
	case global == "Promise" && name == "all":
		return args[0]
	case global == "Promise" && name == "allSettled" && args[0].form == formList:
		settled := value{form: formList}
		for _, item := range args[0].items {
			settled.items = append(settled.items, value{form: formObject, keys: []string{"value"}, items: []value{item}})
		}
		return settled
	}
	return value{}
}

// tool returns the result of the step that a call is.
func (t *tracer) tool(e *js.CallExpr, args value) value {
	i := slices.IndexFunc(t.steps, func(st step) bool { return st.node == e })
	if i < 0 || t.steps[i].tool == "apply_patch" {
		return value{}
	}
	if t.called[i] {
		return t.giveUp() // a step has one result
	}
	t.called[i] = true
	if session := args.member("session_id"); session.form == formSession {
		t.steps[i].follows = &t.steps[session.step]
	}
	return value{form: formResult, step: i}
}

func (t *tracer) method(of value, name string, args []value) value {
	switch {
	case of.form == formList:
		return t.listMethod(of.items, name, args)
	case len(args) == 1 && args[0].isCallable():
		// There is no telling how often it is called, so it must have no effect.
		before := len(t.prints) + len(t.called)
		t.apply(args[0])
		if len(t.prints)+len(t.called) != before {
			t.giveUp()
		}
	case slices.ContainsFunc(args, func(v value) bool { return v.isCallable() || v.form == formList || v.form == formResult }):
		t.giveUp() // it may print, or change what it is given
	case of.form == formOutput && (name == "trim" || name == "trimEnd"):
		return of
	}
	return value{}
}

func (t *tracer) listMethod(items []value, name string, args []value) value {
	made := value{form: formList}
	t.spend(len(items))
	switch {
	case (name == "map" || name == "forEach") && len(args) == 1 && args[0].isCallable():
		for i, item := range items {
			made.items = append(made.items, t.apply(args[0], item, numberValue(i)))
		}
	case name == "entries":
		for i, item := range items {
			made.items = append(made.items, value{form: formList, items: []value{numberValue(i), item}})
		}
	case name == "join" && len(args) == 1:
		for _, item := range items {
			made.items = append(made.items, args[0], item)
		}
		return t.join(made.items[min(1, len(made.items)):]...)
	default:
		return t.giveUp()
	}
	return made
}
