package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"clearai/site/hook"
	"clearai/site/pipeline"
	"clearai/site/save"
)

// maxHookInput bounds what is read from the agent.
const maxHookInput = 64 << 20

func (a *app) hookCommand() *cobra.Command {
	var preCommit bool
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Tell an agent that is about to stop that its claim is not backed",
		Long: `Hook answers the Stop hook of Claude Code, Codex or DSH, whose JSON it reads from
standard input. If the last answer says that checks pass and the session's log
does not show that, it tells the agent what to run. Otherwise it prints nothing.
It always exits 0. "clearai init --hooks" installs it.`,
		Example: `  clearai hook < stop.json`,
		Run: func(cmd *cobra.Command, _ []string) {
			// Exit code 2 would hold the agent back, and a panic gives it.
			defer func() { a.hookFault(recover()) }()
			if preCommit {
				a.hookFault(a.saveForCommit(cmd.Context()))
			} else {
				a.hookFault(a.answerStop(cmd.Context()))
			}
		},
	}
	cmd.Flags().BoolVar(&preCommit, "pre-commit", false, "answer git's hook instead: save, and say nothing if there is no session")
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		a.hookFault(err)
		return nil
	})
	return cmd
}

func (a *app) hookFault(fault any) {
	if fault != nil {
		fmt.Fprintln(a.stderr, "clearai hook:", inertLines(fmt.Sprint(fault)))
	}
}

func (a *app) answerStop(ctx context.Context) error {
	input, err := io.ReadAll(io.LimitReader(a.options.Stdin, maxHookInput))
	if err != nil {
		return err
	}
	var stop hook.Stop
	if err := json.Unmarshal(bytes.TrimPrefix(input, []byte("\uFEFF")), &stop); err != nil {
		return fmt.Errorf("standard input is not the JSON of a Stop hook: %w", err)
	}
	reason, err := hook.Objection(ctx, a.options, stop)
	if reason == "" {
		return err
	}
	return json.NewEncoder(a.stdout).Encode(map[string]string{"decision": "block", "reason": reason})
}

// saveForCommit saves, and says in one line what the commit gains.
func (a *app) saveForCommit(ctx context.Context) error {
	saved, err := save.Save(ctx, save.Options{Options: a.options})
	switch {
	case errors.Is(err, pipeline.ErrNoInput):
		return nil
	case err != nil:
		return fmt.Errorf("the sessions were not saved, and the commit goes on: %w", err)
	case saved.Ignored:
		return errors.New("the logs are saved, but " + ignoredByGit)
	}
	changed := 0
	for _, log := range saved.Logs {
		if log.Change != "" {
			changed++
		}
	}
	if changed > 0 {
		a.printf(a.stderr, "clearai: saved %s in .clearai/; read that before you push", count(changed, "log"))
	}
	return nil
}
