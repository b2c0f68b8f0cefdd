package main

import (
	"errors"

	"github.com/spf13/cobra"

	"clearai/site/manualrun"
)

// commandExit passes on the exit code of a person's command, and what went
// wrong around it, if anything did.
type commandExit struct {
	code int
	err  error
}

func (e commandExit) Error() string { return "the command failed" }

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run -- COMMAND...",
		Short: "Run a command of your own, and record it as evidence in .clearai/",
		Long: `Run runs a command, with its output and its exit code passed through. It records
the command, the redacted end of its output and the state of the project's files
in .clearai/runs/. The run backs the rows of a truth table that name the command,
until one of their files changes.

The command runs without a shell. For a pipe or several commands, use sh -c.`,
		Example: `  clearai run -- go test ./...
  clearai run -- sh -c 'npm run build && npm test'`,
		Args: func(_ *cobra.Command, words []string) error {
			if len(words) == 0 {
				return errors.New("give the command to run, as in `clearai run -- go test ./...`")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, words []string) error {
			ran, err := manualrun.Run(cmd.Context(), manualrun.Options{Options: a.options, Command: words, Stdout: a.stdout, Stderr: a.stderr})
			if ran.Ignored {
				a.warnf("%s", ignoredByGit)
			}
			if ran.Path != "" {
				a.printf(a.stderr, "clearai: recorded in %s", inert(ran.Path))
			}
			if ran.Exit != 0 {
				return commandExit{ran.Exit, err}
			}
			return err
		},
	}
	cmd.Flags().SetInterspersed(false) // the flags after the first word are the command's
	return cmd
}
