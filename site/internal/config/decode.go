package config

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

// decoder fills a Config from YAML nodes. Unlike the library's decoder it
// matches keys in any spelling, takes one value for a list of one, keeps the
// text of a scalar as typed (an id such as 007), and remembers each line.
type decoder struct {
	lines   map[string]int // by path, such as waivers[0].reason
	anchors map[string]ast.Node
}

func newDecoder() *decoder {
	return &decoder{lines: map[string]int{}, anchors: map[string]ast.Node{}}
}

func fault(n ast.Node, format string, args ...any) error {
	return &lineError{n.GetToken().Position.Line, fmt.Sprintf(format, args...)}
}

// resolve returns the node that holds n's value, or nil when it has none.
func (d *decoder) resolve(n ast.Node) (ast.Node, error) {
	switch n := n.(type) {
	case nil, *ast.NullNode, *ast.CommentGroupNode, *ast.DirectiveNode:
		return nil, nil
	case *ast.TagNode:
		return d.resolve(n.Value)
	case *ast.AnchorNode:
		value, err := d.resolve(n.Value)
		d.anchors[n.Name.GetToken().Value] = value
		return value, err
	case *ast.AliasNode:
		value, ok := d.anchors[n.Value.GetToken().Value]
		if !ok {
			return nil, fault(n, "*%s names no anchor; put a pattern that starts with * in quotes", n.Value.GetToken().Value)
		}
		return value, nil
	}
	return n, nil
}

func (d *decoder) decode(n ast.Node, v reflect.Value, path string) error {
	n, err := d.resolve(n)
	if n == nil {
		return err
	}
	d.lines[path] = n.GetToken().Position.Line
	switch v.Kind() {
	case reflect.Struct, reflect.Map:
		return d.mapping(n, v, path)
	case reflect.Slice:
		return d.list(n, v, path)
	default:
		return scalar(n, v, path)
	}
}

func (d *decoder) mapping(n ast.Node, v reflect.Value, path string) error {
	m, ok := n.(ast.MapNode)
	if !ok {
		return fault(n, "%s must be lines of `key: value`, with a space after the colon", describe(path))
	}
	seen := map[string]bool{}
	for entries := m.MapRange(); entries.Next(); {
		key := strings.TrimSpace(entries.Key().GetToken().Value)
		if seen[plain(key)] {
			return fault(entries.Key(), "%s is set twice", key)
		}
		seen[plain(key)] = true
		if v.Kind() == reflect.Map {
			if err := d.entry(entries.Value(), v, path, strings.ToLower(key)); err != nil {
				return err
			}
			continue
		}
		field, name := fieldFor(v, key)
		if !field.IsValid() {
			return fault(entries.Key(), "%s has no key %q; its keys are %s", describe(path), key, strings.Join(keysOf(v.Type()), ", "))
		}
		if err := d.decode(entries.Value(), field, strings.TrimPrefix(path+"."+name, ".")); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) entry(n ast.Node, m reflect.Value, path, key string) error {
	value := reflect.New(m.Type().Elem()).Elem()
	if err := d.decode(n, value, path+"."+key); err != nil || value.IsZero() {
		return err
	}
	if m.IsNil() {
		m.Set(reflect.MakeMap(m.Type()))
	}
	m.SetMapIndex(reflect.ValueOf(key), value)
	return nil
}

func (d *decoder) list(n ast.Node, v reflect.Value, path string) error {
	items := []ast.Node{n}
	if sequence, ok := n.(*ast.SequenceNode); ok {
		items = sequence.Values
	}
	for _, item := range items {
		value := reflect.New(v.Type().Elem()).Elem()
		if err := d.decode(item, value, fmt.Sprintf("%s[%d]", path, v.Len())); err != nil {
			return err
		}
		if !value.IsZero() {
			v.Set(reflect.Append(v, value))
		}
	}
	return nil
}

func scalar(n ast.Node, v reflect.Value, path string) error {
	text := n.GetToken().Value
	if literal, ok := n.(*ast.LiteralNode); ok {
		text = literal.Value.Value
	} else if _, ok := n.(ast.ScalarNode); !ok {
		return fault(n, "%s must be one value; put it in quotes if it holds [, { or a colon", path)
	}
	text = strings.TrimSpace(text)
	switch v.Kind() {
	case reflect.Bool:
		switch strings.ToLower(text) {
		case "true", "yes", "on":
			v.SetBool(true)
		case "false", "no", "off":
		default:
			return fault(n, "%s is %q; write true or false", path, text)
		}
	case reflect.Float64:
		digits, percent := strings.CutSuffix(text, "%")
		f, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
		if err != nil {
			return fault(n, "%s is %q; write a number such as 0.01 or 1%%", path, text)
		}
		if percent {
			f /= 100
		}
		v.SetFloat(f)
	default:
		v.SetString(text)
	}
	return nil
}

// plain drops what the spellings of one key differ in.
func plain(key string) string {
	return strings.ToLower(strings.NewReplacer("-", "", "_", "", " ", "").Replace(key))
}

func keysOf(t reflect.Type) []string {
	var keys []string
	for field := range t.Fields() {
		keys = append(keys, field.Tag.Get("yaml"))
	}
	return keys
}

func fieldFor(v reflect.Value, key string) (reflect.Value, string) {
	for i, name := range keysOf(v.Type()) {
		if plain(name) == plain(key) {
			return v.Field(i), name
		}
	}
	return reflect.Value{}, ""
}

func describe(path string) string {
	if path == "" {
		return "the file"
	}
	return path
}
