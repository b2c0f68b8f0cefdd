package main

import (
	"strings"

	"github.com/spf13/cobra"

	"clearai/site/query"
)

func (a *app) showCommand() *cobra.Command {
	q := query.Question{Limit: showLimit}
	var paths []string
	cmd := &cobra.Command{
		Use:   "show [KEY-OR-ID-OR-PATH]",
		Short: "Tell of one claim, fact, task, term, row or file, with its evidence",
		Long: `Show tells of the thing with a key, an id, a label or a path: its standing, its
scope and its evidence. With no argument it tells what the project knows.`,
		Example: `  clearai show
  clearai show internal/cart/total.go
  clearai show claim-3f9c2a71b0de`,
		RunE: func(cmd *cobra.Command, words []string) error {
			q.Options = a.commonOptions(paths)
			q.Text = strings.Join(words, " ")
			answer, err := query.Show(cmd.Context(), q)
			if err != nil {
				return err
			}
			return a.printAnswer(answer)
		},
	}
	cmd.Flags().IntVar(&q.Limit, "limit", q.Limit, "print at most `N` entries of each list; 0 prints all")
	cmd.Flags().StringArrayVar(&paths, "in", nil, inUsage)
	a.questionFlags(cmd)
	return cmd
}
