package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"clearai/site/query"
)

// How many results, and how many entries of a list, an answer has by default.
const (
	searchLimit = 20
	showLimit   = 8
)

func (a *app) searchCommand() *cobra.Command {
	q := query.Question{Limit: searchLimit}
	format := "text"
	var paths []string
	cmd := &cobra.Command{
		Use:   "search WORDS...",
		Short: "Find facts, claims, terms, files, commits and what was said",
		Long: `Search finds what the site's search finds: everything that holds all the words,
in any letter case. Give a result's key to clearai show to read more.`,
		Example: `  clearai search rounding
  clearai search '"tax rate"' cart --format json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			if format != "text" && format != "json" {
				return fmt.Errorf("--format: %q is not text or json", format)
			}
			q.Options = a.commonOptions(paths)
			q.Text = strings.Join(words, " ")
			answer, err := query.Search(cmd.Context(), q)
			if err != nil {
				return err
			}
			if format == "json" {
				return cmp.Or(json.NewEncoder(a.results()).Encode(answer.Found), a.diagnose(answer.Diagnostics))
			}
			return a.printAnswer(answer)
		},
	}
	choiceFlag(cmd, &format, "format", "print as text or json", "text", "json")
	cmd.Flags().IntVar(&q.Limit, "limit", q.Limit, "print at most `N` results; 0 prints all")
	cmd.Flags().StringArrayVar(&paths, "in", nil, inUsage)
	a.questionFlags(cmd)
	return cmd
}

const inUsage = "read only this log or folder `PATH` (repeatable)"

// questionFlags adds the flags that search, show and mcp share.
func (a *app) questionFlags(cmd *cobra.Command) {
	choiceFlag(cmd, &a.options.Lang, "lang", "the language of the answers: en or zh (default en)", "en", "zh")
	a.inputFlags(cmd)
	a.contentFlags(cmd, "full")
}

func (a *app) printAnswer(answer query.Answer) error {
	_, err := fmt.Fprint(a.results(), answer.Text)
	return cmp.Or(err, a.diagnose(answer.Diagnostics))
}
