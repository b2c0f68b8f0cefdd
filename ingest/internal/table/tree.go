package table

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/tidwall/gjson"
)

const (
	maxNesting = 32
	maxValues  = 2_000_000 // with every YAML alias expanded
)

// node is a JSON or YAML value that knows its line. A null is a node with no text.
type node struct {
	name, key     string // in its parent: as written, and as keyOf spells it
	line          int
	text          string
	isList, isMap bool
	children      []node
}

func (n node) get(key string) (node, bool) {
	i := slices.IndexFunc(n.children, func(c node) bool { return c.key == key })
	if i < 0 {
		return node{}, false
	}
	return n.children[i], true
}

// String gives a value as text: a list with an item on each line, a map with
// its keys in order.
func (n node) String() string {
	if !n.isList && !n.isMap {
		return n.text
	}
	var parts []string
	for _, c := range n.children {
		if text := c.String(); text != "" && n.isMap {
			parts = append(parts, c.key+": "+text)
		} else if text != "" {
			parts = append(parts, text)
		}
	}
	if n.isMap {
		slices.Sort(parts)
		return strings.Join(parts, ", ")
	}
	return strings.Join(parts, "\n")
}

// problem is something that could not be read, and where.
type problem struct {
	line int
	text string
}

func (p *problem) Error() string { return fmt.Sprintf("line %d: %s", p.line, p.text) }

func tooDeep(line int) error {
	return &problem{line, fmt.Sprintf("values are nested more than %d deep", maxNesting)}
}

// parseJSON returns the one document that a JSON file holds.
func parseJSON(text string) ([]node, error) {
	var ends []int
	for i := range len(text) {
		if text[i] == '\n' {
			ends = append(ends, i)
		}
	}
	lineAt := func(offset int) int { return sort.SearchInts(ends, offset) + 1 }
	var syntax *json.SyntaxError
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); errors.As(err, &syntax) {
		at := max(0, min(int(syntax.Offset), len(text))-1)
		return nil, &problem{lineAt(at), "not valid JSON: " + syntax.Error() + jsonHint(text, at)}
	}
	var convert func(v gjson.Result, depth int) (node, error)
	convert = func(v gjson.Result, depth int) (n node, err error) {
		n = node{line: lineAt(v.Index), isList: v.IsArray(), isMap: v.IsObject()}
		if depth > maxNesting {
			return n, tooDeep(n.line)
		}
		if !n.isList && !n.isMap {
			n.text = strings.TrimSpace(strings.ToValidUTF8(v.String(), "\uFFFD"))
			return n, nil
		}
		v.ForEach(func(key, value gjson.Result) bool {
			var child node
			child, err = convert(value, depth+1)
			if n.isMap {
				child.name = strings.TrimSpace(strings.ToValidUTF8(key.Str, "\uFFFD"))
				child.key = keyOf(child.name)
			}
			n.children = append(n.children, child)
			return err == nil
		})
		return n, err
	}
	root, err := convert(gjson.Parse(text), 0)
	return []node{root}, err
}

// jsonHint names the usual slips of JSON that is edited by hand.
func jsonHint(text string, at int) string {
	before := strings.TrimSpace(text[:at])
	rest := text[at:]
	switch {
	case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"), strings.HasPrefix(rest, "#"):
		return "; JSON has no comments or headings"
	case before == "":
		return "; nothing may stand before the opening {"
	case strings.HasSuffix(before, ",") && strings.IndexAny(rest, "]}") == 0:
		return "; remove the comma before it"
	case strings.HasPrefix(rest, "'"), strings.HasPrefix(rest, "“"):
		return `; JSON needs straight double quotes`
	}
	return ""
}

func parseYAML(text string) (documents []node, err error) {
	if line := deepYAML(text); line > 0 {
		return nil, tooDeep(line)
	}
	defer func() { // the parser panics on some malformed input
		if recover() != nil {
			err = &problem{1, "not valid YAML"}
		}
	}()
	file, err := parser.ParseBytes([]byte(text), 0)
	if err != nil {
		return nil, yamlProblem(text, err)
	}
	c := yamlConverter{anchors: map[string]ast.Node{}}
	for _, doc := range file.Docs {
		if root := c.convert(doc.Body, 0); root.isMap || root.isList {
			documents = append(documents, root)
		}
	}
	return documents, c.err
}

// deepYAML returns the first line that nests too deep for the parser to be
// given it, or 0.
func deepYAML(text string) int {
	open, number := 0, 0
	for line := range strings.Lines(text) {
		number++
		open = max(0, open+strings.Count(line, "[")+strings.Count(line, "{")-strings.Count(line, "]")-strings.Count(line, "}"))
		if open > 10*maxNesting || len(line)-len(strings.TrimLeft(line, " -?")) > 20*maxNesting || strings.Contains(line, strings.Repeat("[", maxNesting)) {
			return number
		}
	}
	return 0
}

func yamlProblem(text string, err error) error {
	var located yaml.Error
	if !errors.As(err, &located) || located.GetToken() == nil {
		return &problem{1, "not valid YAML"}
	}
	p := &problem{located.GetToken().Position.Line, "not valid YAML: " + located.GetMessage()}
	lines := strings.Split(text, "\n")
	switch line := lines[min(max(p.line, 1), len(lines))-1]; {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		p.text += "; indent with spaces, not tabs"
	case strings.Count(line, ": ") > 1, strings.Contains(line, ": `"):
		p.text += "; put quotes round a value that holds a colon or starts with a backtick"
	case !strings.Contains(line, ":") && line == strings.TrimLeft(line, " -"):
		p.text += "; start a heading with # or with title:"
	}
	return p
}

type yamlConverter struct {
	anchors map[string]ast.Node
	values  int
	err     error
}

func (c *yamlConverter) convert(v ast.Node, depth int) (n node) {
	if v == nil || c.err != nil {
		return n
	}
	n.line = v.GetToken().Position.Line
	c.values++
	if depth > maxNesting || c.values > maxValues {
		c.err = &problem{n.line, fmt.Sprintf("values are nested more than %d deep, or aliases expand to more than %d", maxNesting, maxValues)}
		return n
	}
	switch v := v.(type) {
	case *ast.NullNode:
	case *ast.AnchorNode:
		c.anchors[v.Name.GetToken().Value] = v.Value
		return c.convert(v.Value, depth+1)
	case *ast.AliasNode:
		return c.convert(c.anchors[v.Value.GetToken().Value], depth+1)
	case *ast.TagNode:
		return c.convert(v.Value, depth+1)
	case *ast.LiteralNode:
		n.text = strings.TrimSpace(v.Value.Value)
	case *ast.SequenceNode:
		n.isList = true
		for _, item := range v.Values {
			n.children = append(n.children, c.convert(item, depth+1))
		}
	case ast.MapNode:
		n.isMap = true
		n.children = c.members(v, depth)
	default: // as written, so that the id 1.10 stays 1.10
		n.text = strings.TrimSpace(strings.ToValidUTF8(v.GetToken().Value, "\uFFFD"))
	}
	return n
}

// members returns a map's own members, and then those merged in with <<.
func (c *yamlConverter) members(v ast.MapNode, depth int) []node {
	var own node
	var merged []node
	for it := v.MapRange(); it.Next(); {
		child := c.convert(it.Value(), depth+1)
		if it.Key().IsMergeKey() {
			merged = append(merged, child.children...)
			continue
		}
		key := it.Key().GetToken()
		child.name = strings.TrimSpace(strings.ToValidUTF8(key.Value, "\uFFFD"))
		child.key = keyOf(child.name)
		child.line = cmp.Or(key.Position.Line, child.line)
		own.children = append(own.children, child)
	}
	for _, m := range merged {
		if _, set := own.get(m.key); !set {
			own.children = append(own.children, m)
		}
	}
	return own.children
}
