package jsonl

import (
	"bytes"
	"errors"
	"iter"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
)

// Each calls visit with every line that is a JSON object. It passes over blank
// lines, and emits a problem for each hole, bad line and torn tail. The value
// is valid only during the call.
func Each(in format.Input, emit format.Emit, visit func(line int, v Value) error) error {
	return EachUnless(in, emit, nil, visit)
}

// EachUnless is Each, but does not parse the lines that taken, if set, accepts.
func EachUnless(in format.Input, emit format.Emit, taken func(format.Line) bool, visit func(line int, v Value) error) error {
	lines, err := in.Open()
	if err != nil {
		return err
	}
	defer lines.Close()
	var p Parser
	for lines.Next() {
		line := lines.Line()
		if taken != nil && taken(line) {
			continue
		}
		for v, problem := range p.records(line) {
			if problem != "" {
				err = emit(Problem(line.Number, problem))
			} else {
				err = visit(line.Number, v)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// records yields each record of a line, or what is wrong with it. A line has
// several when two writers appended at once.
func (p *Parser) records(line format.Line) iter.Seq2[Value, string] {
	return func(yield func(Value, string) bool) {
		v, problem := p.Object(line)
		for problem != "" {
			first, rest := p.leading(line.Bytes)
			if !first.Exists() {
				break
			}
			if !yield(first, "") {
				return
			}
			line.Bytes = rest
			v, problem = p.Object(line)
		}
		if problem != "" {
			v = p.glued(line)
			if v.Exists() {
				problem = "a record is cut short and was skipped; the one written after it on the same line is kept"
			}
			if !yield(Value{}, problem) {
				return
			}
		}
		if v.Exists() {
			yield(v, "")
		}
	}
}

// leading returns the object that text begins with, if another begins after it.
func (p *Parser) leading(text []byte) (first Value, rest []byte) {
	p.text, p.nodes, p.err = text, p.nodes[:0], nil
	end := p.value(p.space(0), 0)
	if end < 0 {
		return Value{}, nil
	}
	first = Value{p: p}
	rest = bytes.TrimLeft(text[end:], " \t\r\ufeff")
	if !first.IsObject() || !bytes.HasPrefix(rest, []byte("{")) {
		return Value{}, nil
	}
	return first, rest
}

// glued returns the record that ends a bad line. A crash leaves a record with no
// line end, and the next one, which begins with the same key, is appended to it.
// A loss of power leaves zero bytes in the place of what was not written.
func (p *Parser) glued(line format.Line) Value {
	const maxTries = 8
	text := line.Bytes
	if zero := bytes.LastIndexByte(text, 0); zero >= 0 {
		if v, err := p.Parse(text[zero+1:]); err == nil && v.IsObject() {
			return v
		}
	}
	key := text[:bytes.IndexByte(text, ':')+1]
	if !bytes.HasPrefix(key, []byte(`{"`)) {
		return Value{}
	}
	for at, tries := 0, 0; tries < maxTries; tries++ {
		i := bytes.Index(text[at+1:], key)
		if i < 0 {
			break
		}
		at += i + 1
		before := bytes.TrimRight(text[:at], " ")
		if bytes.ContainsAny(before[len(before)-1:], ":[,") {
			continue // it may be a part of the record that was cut
		}
		if v, err := p.Parse(text[at:]); err == nil {
			return v
		}
	}
	return Value{}
}

// Head calls visit with the JSON objects among the first n lines that are not
// blank, until it returns false. It is for Sniff, and reports no problems.
func Head(in format.Input, n int, visit func(line int, v Value) bool) {
	lines, err := in.Open()
	if err != nil {
		return
	}
	defer lines.Close()
	var p Parser
	for n > 0 && lines.Next() {
		line := lines.Line()
		for v := range p.records(line) {
			if v.Exists() && !visit(line.Number, v) {
				return
			}
			n--
		}
	}
}

// Object parses a line as a JSON object, or says what is wrong with it. A
// blank line gives neither.
func (p *Parser) Object(line format.Line) (v Value, problem string) {
	if line.Problem != nil {
		return Value{}, line.Problem.String()
	}
	if len(bytes.TrimSpace(line.Bytes)) == 0 {
		return Value{}, ""
	}
	v, err := p.Parse(line.Bytes)
	switch {
	case err == nil && v.IsObject():
		return v, ""
	case err == nil:
		return Value{}, "bad line skipped: it is not a JSON object"
	case errors.Is(err, ErrTooDeep), errors.Is(err, ErrTooMany):
		return Value{}, "line skipped: " + err.Error()
	case line.Unterminated:
		return Value{}, "torn tail: the last line is cut short, as after a crash or during a write; the lines before it are kept"
	}
	return Value{}, "bad line skipped: " + err.Error()
}

// Problem makes the event that says what could not be read at a line.
func Problem(line int, text string) *event.Event {
	return &event.Event{Kind: event.KindProblem, Line: line, Text: text}
}
