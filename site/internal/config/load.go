package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/parser"

	"clearai/ingest/plaintext"
	"clearai/site/internal/safefile"
)

// maxSize is far above any real settings file.
const maxSize = 1 << 20

// Load reads the settings of the project in dir. A project with no settings
// file has the zero Config. Rules names the rules that may be configured.
func Load(dir string, rules []string) (*Config, error) {
	return load(os.DirFS(dir), func(name string) ([]byte, error) { return safefile.ReadInside(dir, name) }, rules)
}

// LoadFS is Load for the project's folder at a git revision.
func LoadFS(files fs.FS, rules []string) (*Config, error) {
	return load(files, func(name string) ([]byte, error) { return fs.ReadFile(files, name) }, rules)
}

func load(files fs.FS, read func(name string) ([]byte, error), rules []string) (*Config, error) {
	entries, err := fs.ReadDir(files, ".")
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return nil, err
	}
	var names []string
	for _, e := range entries {
		if name := strings.ToLower(e.Name()); name == FileName || name == "clearai.yml" {
			names = append(names, e.Name())
		}
	}
	switch len(names) {
	case 0:
		return &Config{}, nil
	case 1:
		data, err := read(names[0])
		if err != nil {
			return nil, fmt.Errorf("%s must be a file inside the project: %w", names[0], err)
		}
		return Parse(names[0], data, rules)
	}
	return nil, fmt.Errorf("%s: the project has more than one settings file; keep only %s", strings.Join(names, " and "), FileName)
}

// Parse reads settings as people save them: with any line ends, a byte order
// mark, in UTF-16, and with keys and fixed words in any case.
func Parse(name string, data []byte, rules []string) (*Config, error) {
	text, err := decodeText(data)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", name, err)
	}
	file, err := parser.ParseBytes([]byte(text), 0)
	if err != nil {
		var syntax yaml.Error
		if errors.As(err, &syntax) && syntax.GetToken() != nil {
			err = &lineError{syntax.GetToken().Position.Line, "not valid YAML: " + syntax.GetMessage()}
			return nil, fmt.Errorf("%s:%w", name, err)
		}
		return nil, fmt.Errorf("%s: not valid YAML: %w", name, err)
	}
	var c Config
	d := newDecoder()
	for _, doc := range file.Docs {
		if err := d.decode(doc.Body, reflect.ValueOf(&c).Elem(), ""); err != nil {
			return nil, fmt.Errorf("%s:%w", name, err)
		}
	}
	if err := c.validate(d.lines, rules); err != nil {
		return nil, fmt.Errorf("%s:%w", name, err)
	}
	return &c, nil
}

// lineError is a fault at a line of the file.
type lineError struct {
	line    int
	message string
}

func (e *lineError) Error() string { return fmt.Sprintf("%d: %s", e.line, e.message) }

func decodeText(data []byte) (string, error) {
	if len(data) > maxSize {
		return "", &lineError{1, "the file is larger than the limit of 1 MiB"}
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(plaintext.Decode(data)))
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return "", &lineError{i + 1, "the text is not UTF-8; save the file as UTF-8"}
		}
	}
	return text, nil
}
