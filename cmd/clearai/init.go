package main

import (
	"github.com/spf13/cobra"

	"clearai/site/setup"
)

func (a *app) initCommand() *cobra.Command {
	var o setup.Options
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write clearai.yaml, and a CI workflow, hooks or a truth table to start from",
		Long: `Init writes a commented clearai.yaml. With --ci it adds a workflow, at the top of
the git repository, that gates pull requests on new findings and publishes the
site to Pages. With --hooks it adds a git hook that saves before each commit, and
"clearai hook" to the project's agent settings. It keeps all that a file holds.`,
		Example: `  clearai init
  clearai init --hooks
  clearai init --ci github --truth-table`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			o.Project = a.options.Project
			files, err := setup.Init(o)
			a.reportStarted(files)
			if err == nil && o.CI != "" {
				a.rowf("Next", "run clearai save, read what it stored, and commit .clearai/")
				a.warnf("Pages can be public even when the repository is private; check who can see it before you push")
			}
			return err
		},
	}
	choiceFlag(cmd, &o.CI, "ci", "also write a workflow for `HOST`: github or gitlab", "github", "gitlab")
	cmd.Flags().BoolVar(&o.TruthTable, "truth-table", false, "also write a truth-table.yaml to start from")
	cmd.Flags().BoolVar(&o.Hooks, "hooks", false, "also install the git hook that saves, and the agents' Stop hook")
	return cmd
}

func (a *app) reportStarted(files []setup.File) {
	for _, f := range files {
		switch path := inert(shortPath(f.Path)); {
		case f.Kept:
			a.rowf("Kept", "%s, which was there already", path)
		case f.Extended:
			a.rowf("Added", "the hook to %s", path)
		default:
			a.rowf("Wrote", "%s", path)
		}
	}
	for _, f := range files {
		if f.Todo != "" {
			a.rowf("Next", "%s", f.Todo)
		}
	}
}
