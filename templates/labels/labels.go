// Package labels holds every sentence and label that clearai translates.
//
// To add a sentence, write it in English in a call of Say, and give its Chinese
// in one of this folder's .txt files:
//
//	{0} lost {1} {1?line:lines}. | {0}少了{1}行。
//
// A label that a template or a script names, or whose name is computed, has a
// key before its English:
//
//	site.skip | Skip to content | 跳到正文
//
// {0} stands for the first argument, and {0?one:many} for one of two words, by
// whether that argument is 1. Chinese needs no spaces around an argument: they
// are put in where the script changes. Lines that start with # are comments.
package labels

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"
)

//go:embed *.txt
var files embed.FS

// label is one line of the files. A sentence's English is its key too.
type label struct{ english, chinese string }

var catalogue = sync.OnceValue(func() map[string]label {
	all, err := read(files)
	if err != nil {
		panic(err) // The files are built in, and a test reads them.
	}
	return all
})

func read(files fs.FS) (map[string]label, error) {
	all := map[string]label{}
	names, _ := fs.Glob(files, "*.txt") // the pattern is valid
	for _, name := range names {
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		for i, line := range strings.Split(string(data), "\n") {
			line = strings.TrimSpace(line)
			if line == "" || line[0] == '#' {
				continue
			}
			cells := strings.Split(line, " | ")
			if len(cells) != 2 && len(cells) != 3 {
				return nil, fmt.Errorf("%s:%d: want English | Chinese, or key | English | Chinese", name, i+1)
			}
			key := strings.TrimSpace(cells[0])
			if _, taken := all[key]; taken {
				return nil, fmt.Errorf("%s:%d: the label %q is defined twice", name, i+1, key)
			}
			all[key] = label{strings.TrimSpace(cells[len(cells)-2]), strings.TrimSpace(cells[len(cells)-1])}
		}
	}
	return all, nil
}
