// Package jsonl picks fields out of JSON lines. One pass over a line checks
// its structure and indexes its values; nothing is decoded or copied until it
// is asked for. It is lenient: a field that is absent or of another type reads
// as the zero value.
package jsonl

import (
	"bytes"
	"errors"
	"fmt"
)

// Limits on one line, far above real use.
const (
	MaxDepth  = 512
	MaxValues = 4_000_000
)

// Why a line does not parse.
var (
	ErrCutShort = errors.New("the JSON is cut short")
	ErrTooDeep  = fmt.Errorf("the JSON passes the limit of %d levels of nesting", MaxDepth)
	ErrTooMany  = fmt.Errorf("the JSON passes the limit of %d values in one line", MaxValues)
)

// node is one value, or the key before it. Children follow their container.
type node struct {
	start, end uint32 // of its text
	next       uint32 // the first node after its children
}

// Parser indexes one JSON text at a time and reuses its memory. The zero
// value is ready to use.
type Parser struct {
	text  []byte
	nodes []node
	err   error
}

// Parse indexes a text on its own. Use a Parser for many.
func Parse(text []byte) (Value, error) { return new(Parser).Parse(text) }

// Parse indexes text. The result is valid until the next call, and for as long
// as text is unchanged.
func (p *Parser) Parse(text []byte) (Value, error) {
	p.text, p.nodes, p.err = text, p.nodes[:0], nil
	if i := p.value(p.space(0), 0); i >= 0 {
		i = p.space(i)
		if i < len(text) {
			p.fail(i)
		}
	}
	if p.err != nil {
		return Value{}, p.err
	}
	return Value{p: p}, nil
}

// fail records what is wrong at offset i and returns -1, which the scanning
// methods return in place of an offset.
func (p *Parser) fail(i int) int {
	p.err = ErrCutShort
	if i < len(p.text) {
		p.err = fmt.Errorf("invalid JSON at byte %d", i+1)
	}
	return -1
}

func (p *Parser) space(i int) int {
	for t := p.text; i < len(t) && t[i] <= ' ' && (t[i] == ' ' || t[i] == '\t' || t[i] == '\n' || t[i] == '\r'); {
		i++
	}
	return i
}

// at returns the byte at i, or 0 past the end.
func (p *Parser) at(i int) byte {
	if i < len(p.text) {
		return p.text[i]
	}
	return 0
}

func (p *Parser) leaf(start, end int) int {
	p.nodes = append(p.nodes, node{uint32(start), uint32(end), uint32(len(p.nodes) + 1)})
	return end
}

func (p *Parser) value(i, depth int) int {
	switch p.at(i) {
	case '"':
		return p.quoted(i)
	case '{':
		return p.container(i, depth, '}')
	case '[':
		return p.container(i, depth, ']')
	case 't':
		return p.word(i, "true")
	case 'f':
		return p.word(i, "false")
	case 'n':
		return p.word(i, "null")
	}
	return p.number(i)
}

func (p *Parser) container(start, depth int, closer byte) int {
	if depth >= MaxDepth {
		p.err = ErrTooDeep
		return -1
	}
	self := len(p.nodes)
	p.nodes = append(p.nodes, node{})
	i := p.space(start + 1)
	for more := p.at(i) != closer; more; {
		if closer == '}' {
			i = p.key(i)
			if i < 0 {
				return -1
			}
		}
		i = p.value(i, depth+1)
		if i < 0 {
			return -1
		}
		if len(p.nodes) > MaxValues {
			p.err = ErrTooMany
			return -1
		}
		i = p.space(i)
		more = p.at(i) == ','
		if more {
			i = p.space(i + 1)
		}
	}
	if p.at(i) != closer {
		return p.fail(i)
	}
	p.nodes[self] = node{uint32(start), uint32(i + 1), uint32(len(p.nodes))}
	return i + 1
}

// key scans a key and its colon, up to the value.
func (p *Parser) key(i int) int {
	if p.at(i) != '"' {
		return p.fail(i)
	}
	i = p.quoted(i)
	if i < 0 {
		return -1
	}
	i = p.space(i)
	if p.at(i) != ':' {
		return p.fail(i)
	}
	return p.space(i + 1)
}

// quoted finds the end of a string: the first quote after an even number of
// backslashes. Escapes are not checked, which is what makes it fast.
func (p *Parser) quoted(start int) int {
	t := p.text
	for i := start + 1; ; i++ {
		n := bytes.IndexByte(t[i:], '"')
		if n < 0 {
			return p.fail(len(t))
		}
		i += n
		j := i - 1
		for t[j] == '\\' {
			j--
		}
		if (i-j)%2 == 1 {
			return p.leaf(start, i+1)
		}
	}
}

func (p *Parser) word(start int, word string) int {
	for k := range len(word) {
		if p.at(start+k) != word[k] {
			return p.fail(start + k)
		}
	}
	return p.leaf(start, start+len(word))
}

func (p *Parser) number(start int) int {
	i := start
	if p.at(i) == '-' {
		i++
	}
	i = p.digits(i)
	if i >= 0 && p.at(i) == '.' {
		i = p.digits(i + 1)
	}
	if i >= 0 && p.at(i)|0x20 == 'e' {
		i++
		if p.at(i) == '+' || p.at(i) == '-' {
			i++
		}
		i = p.digits(i)
	}
	if i < 0 {
		return -1
	}
	return p.leaf(start, i)
}

func (p *Parser) digits(start int) int {
	i := start
	for p.at(i)-'0' <= 9 {
		i++
	}
	if i == start {
		return p.fail(i)
	}
	return i
}
