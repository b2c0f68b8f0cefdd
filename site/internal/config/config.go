// Package config reads clearai.yaml.
package config

// FileName is the name of the settings file in a project's folder.
const FileName = "clearai.yaml"

// Config is a project's settings. docs/configuration.md describes each key.
type Config struct {
	Title      string `yaml:"title"`
	URL        string `yaml:"url"`
	Logo       string `yaml:"logo"`
	Stylesheet string `yaml:"stylesheet"`
	Lang       string `yaml:"lang"`
	Timezone   string `yaml:"timezone"`
	Output     string `yaml:"output"`

	Inputs      []string `yaml:"inputs"`
	TruthTables []string `yaml:"truthTables"`
	Folders     []string `yaml:"folders"`
	After       string   `yaml:"after"`
	Exclude     Exclude  `yaml:"exclude"`

	Transcripts   string `yaml:"transcripts"`
	Reasoning     bool   `yaml:"reasoning"`
	SystemPrompts bool   `yaml:"systemPrompts"`
	Images        bool   `yaml:"images"`
	Save          Save   `yaml:"save"`
	Redact        Redact `yaml:"redact"`

	Checks       []Check           `yaml:"checks"`
	NotSource    []string          `yaml:"notSource"`
	Tolerance    float64           `yaml:"tolerance"`
	SameEntities [][]string        `yaml:"sameEntities"`
	Rules        map[string]string `yaml:"rules"`
	Waivers      []Waiver          `yaml:"waivers"`
	Removed      []Removal         `yaml:"removed"`
	Renamed      []Rename          `yaml:"renamed"`
}

// Exclude lists what is kept out of builds and saves.
type Exclude struct {
	Sessions []string `yaml:"sessions"`
	Paths    []string `yaml:"paths"`
}

// Save holds the settings of `clearai save`.
type Save struct {
	Transcripts string `yaml:"transcripts"`
}

// Redact holds regular expressions for more secrets, and for values that are none.
type Redact struct {
	Patterns []string `yaml:"patterns"`
	Allow    []string `yaml:"allow"`
}

// Check is one of the project's own check commands.
type Check struct {
	Command string `yaml:"command"`
	Grade   string `yaml:"grade"`
}

// Waiver lets one finding pass the gate.
type Waiver struct {
	Finding string `yaml:"finding"`
	Reason  string `yaml:"reason"`
	Expires string `yaml:"expires"`
}

// Removal acknowledges that a row, claim or term is gone.
type Removal struct {
	ID     string `yaml:"id"`
	Reason string `yaml:"reason"`
}

// Rename declares that a row or a term changed its id.
type Rename struct {
	From   string `yaml:"from"`
	To     string `yaml:"to"`
	Reason string `yaml:"reason"`
}
