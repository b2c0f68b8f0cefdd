package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // one zone database on every machine

	"github.com/bmatcuk/doublestar/v4"
)

// Transcripts are the values of the transcripts settings.
var Transcripts = []string{"full", "evidence", "none"}

// Word returns value in lower case if it is one of the allowed words, or empty.
func Word(value string, allowed ...string) (string, error) {
	word := strings.ToLower(value)
	if word != "" && !slices.Contains(allowed, word) {
		return "", fmt.Errorf("%q is not one of %s", value, strings.Join(allowed, ", "))
	}
	return word, nil
}

// Language returns the language of a tag such as zh-CN: en, zh or empty.
func Language(tag string) (string, error) {
	if i := strings.IndexAny(tag, "-_"); i > 0 {
		tag = tag[:i]
	}
	return Word(tag, "en", "zh")
}

// Date returns a date as YYYY-MM-DD, or empty. Only forms that start with the
// year are taken, since the others can be read in two ways.
func Date(value string) (string, error) {
	if value == "" {
		return "", nil
	}
	for _, layout := range []string{"2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", time.RFC3339, time.DateTime} {
		if t, err := time.Parse(layout, value); err == nil {
			return t.Format(time.DateOnly), nil
		}
	}
	return "", fmt.Errorf("%q is not a date; write it as YYYY-MM-DD", value)
}

// Zone returns a time zone by its IANA name; UTC for none.
func Zone(name string) (*time.Location, error) {
	if name == "" || strings.EqualFold(name, "utc") {
		return time.UTC, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, fmt.Errorf("%q is not a time zone; write a name such as Asia/Shanghai", name)
	}
	return zone, nil
}

// validator keeps the first fault.
type validator struct {
	lines map[string]int
	err   error
}

func (v *validator) check(path string, err error) {
	if err != nil && v.err == nil {
		v.err = &lineError{max(v.lines[path], 1), path + ": " + err.Error()}
	}
}

func (v *validator) normalize(path string, value *string, read func(string) (string, error)) {
	normal, err := read(*value)
	v.check(path, err)
	*value = normal
}

func (v *validator) word(path string, value *string, allowed ...string) {
	v.normalize(path, value, func(s string) (string, error) { return Word(s, allowed...) })
}

// require takes pairs of a key and its value.
func (v *validator) require(path string, pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] == "" {
			v.check(path, fmt.Errorf("%s is missing", pairs[i]))
		}
	}
}

func (v *validator) each(path string, values []string, check func(string) error) {
	for i, value := range values {
		v.check(fmt.Sprintf("%s[%d]", path, i), check(value))
	}
}

func checkRegexp(pattern string) error {
	_, err := regexp.Compile(pattern)
	return err
}

func checkAddress(address string) error {
	if address != "" && !strings.HasPrefix(address, "https://") && !strings.HasPrefix(address, "http://") {
		return fmt.Errorf("%q does not begin with https:// or http://", address)
	}
	return nil
}

func checkGlob(pattern string) error {
	if !doublestar.ValidatePattern(pattern) {
		return fmt.Errorf("%q is not a valid pattern", pattern)
	}
	return nil
}

// validate checks the settings and puts their words and dates in normal form.
func (c *Config) validate(lines map[string]int, rules []string) error {
	v := validator{lines: lines}
	v.normalize("lang", &c.Lang, Language)
	v.check("url", checkAddress(c.URL))
	v.normalize("after", &c.After, Date)
	v.word("transcripts", &c.Transcripts, Transcripts...)
	v.word("save.transcripts", &c.Save.Transcripts, Transcripts...)
	_, err := Zone(c.Timezone)
	v.check("timezone", err)
	v.each("redact.patterns", c.Redact.Patterns, checkRegexp)
	v.each("redact.allow", c.Redact.Allow, checkRegexp)
	for _, paths := range [][]string{c.Inputs, c.TruthTables, c.Exclude.Paths, c.NotSource} {
		for i := range paths {
			paths[i] = strings.ReplaceAll(paths[i], `\`, "/")
		}
	}
	v.each("exclude.paths", c.Exclude.Paths, checkGlob)
	v.each("notSource", c.NotSource, checkGlob)
	v.each("exclude.sessions", c.Exclude.Sessions, checkGlob)
	if !(c.Tolerance >= 0 && c.Tolerance < 1) {
		v.check("tolerance", fmt.Errorf("%v is not a share from 0 up to 1, such as 0.01 or 1%%", c.Tolerance))
	}
	for i, names := range c.SameEntities {
		if len(names) < 2 {
			v.check(fmt.Sprintf("sameEntities[%d]", i), fmt.Errorf("a group needs two ids or more, as in [[%s, other]]", names[0]))
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(c.Rules)) {
		severity := c.Rules[rule]
		v.word("rules."+rule, &rule, rules...)
		v.word("rules."+rule, &severity, "error", "warning", "note", "off")
		c.Rules[rule] = severity
	}
	c.validateEntries(&v)
	return v.err
}

func (c *Config) validateEntries(v *validator) {
	for i := range c.Checks {
		path := fmt.Sprintf("checks[%d]", i)
		check := &c.Checks[i]
		v.require(path, "command", check.Command, "grade", check.Grade)
		v.word(path+".grade", &check.Grade, "test", "build", "lint", "types", "probe", "syntax")
	}
	for i := range c.Waivers {
		path := fmt.Sprintf("waivers[%d]", i)
		waiver := &c.Waivers[i]
		v.require(path, "finding", waiver.Finding, "reason", waiver.Reason)
		v.normalize(path+".expires", &waiver.Expires, Date)
		waiver.Finding = strings.ToLower(waiver.Finding)
	}
	for i, r := range c.Removed {
		v.require(fmt.Sprintf("removed[%d]", i), "id", r.ID, "reason", r.Reason)
	}
	for i, r := range c.Renamed {
		v.require(fmt.Sprintf("renamed[%d]", i), "from", r.From, "to", r.To, "reason", r.Reason)
	}
}
