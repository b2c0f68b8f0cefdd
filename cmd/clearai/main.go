// Command clearai turns what AI agents recorded into something that other
// people can check.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// Exit codes.
const (
	exitDone        = 0
	exitGateFailed  = 1
	exitFault       = 2
	exitInterrupted = 130
)

// gateError says that a command did its work and the result fails a gate.
type gateError string

func (e gateError) Error() string { return string(e) }

func main() {
	paceCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := newApp(stdin, stdout, stderr)
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	a.progress.clear()
	if err == nil {
		return exitDone
	}
	if ctx.Err() != nil {
		fmt.Fprintln(stderr, "clearai: interrupted")
		return exitInterrupted
	}
	if exit, ok := errors.AsType[commandExit](err); ok {
		if exit.err != nil {
			fmt.Fprintln(stderr, "clearai:", inertLines(exit.err.Error()))
		}
		return exit.code
	}
	fmt.Fprintln(stderr, "clearai:", inertLines(err.Error()))
	if _, failed := errors.AsType[gateError](err); failed {
		return exitGateFailed
	}
	if !a.started {
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	}
	return exitFault
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "clearai",
		Short: "Show what AI agents claimed, what backs it, and whether that still holds",
		Long: `clearai reads the session logs of DeepSeek Harness, Claude Code and Codex, with
the project's git history and truth tables, and shows what was claimed, what
backs it, and whether that still holds. It uses no model and no network.

Exit codes: 0 done, 1 a gate failed, 2 wrong usage, nothing readable or output
not written, 130 interrupted.`,
		Example: `  clearai build               build the site from this project's sessions
  clearai check               list what needs attention
  clearai review              see whether this branch is backed
  clearai save                store redacted logs, to commit them
  clearai diff v1.0 v1.1      see what a release took away`,
		Version:          toolVersion(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
	}
	root.SetVersionTemplate("clearai {{.Version}}\n")
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().StringVarP(&a.options.Project, "directory", "C", "", "run as if in the folder `DIR`; other paths are relative to it")
	root.PersistentFlags().BoolVarP(&a.quiet, "quiet", "q", false, "print no progress, warnings or summary")
	must(root.MarkPersistentFlagDirname("directory"))
	root.AddCommand(
		a.buildCommand(),
		a.foldCommand(),
		a.checkCommand(),
		a.reviewCommand(),
		a.diffCommand(),
		a.saveCommand(),
		a.runCommand(),
		a.verifyCommand(),
		a.serveCommand(),
		a.initCommand(),
		a.hookCommand(),
		a.wikiCommand(),
		a.searchCommand(),
		a.showCommand(),
		a.mcpCommand(),
	)
	return root
}
