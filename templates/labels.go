package templates

import (
	"fmt"
	"io/fs"
	"strings"
	"sync"
)

// Labels returns the texts of a language, "en" or "zh", by key. Any other
// language gets English. The map is shared and must not be changed.
//
// Labels come from the files labels/*.txt. A line there is
//
//	key | English | Chinese
//
// so that neither language can be forgotten. Blank lines and lines that start
// with # are skipped, and a key is defined once across all files.
func Labels(lang string) map[string]string {
	all, err := loadLabels()
	if err != nil {
		panic(err) // The files are built in, and a test reads them.
	}
	if lang == "zh" {
		return all.zh
	}
	return all.en
}

type labels struct{ en, zh map[string]string }

var loadLabels = sync.OnceValues(func() (labels, error) { return readLabels(FS) })

func readLabels(files fs.FS) (labels, error) {
	all := labels{en: map[string]string{}, zh: map[string]string{}}
	names, err := fs.Glob(files, "labels/*.txt")
	if err != nil {
		return all, err
	}
	for _, name := range names {
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return all, err
		}
		for i, line := range strings.Split(string(data), "\n") {
			if err := all.add(strings.TrimSpace(line)); err != nil {
				return all, fmt.Errorf("%s:%d: %w", name, i+1, err)
			}
		}
	}
	return all, nil
}

func (l labels) add(line string) error {
	if line == "" || line[0] == '#' {
		return nil
	}
	cells := strings.Split(line, " | ")
	if len(cells) != 3 {
		return fmt.Errorf("%d cells, want key | English | Chinese", len(cells))
	}
	key := strings.TrimSpace(cells[0])
	if _, taken := l.en[key]; taken {
		return fmt.Errorf("the label %q is defined twice", key)
	}
	l.en[key], l.zh[key] = strings.TrimSpace(cells[1]), strings.TrimSpace(cells[2])
	return nil
}
