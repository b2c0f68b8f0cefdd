package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"clearai/site"
)

func (a *app) serveCommand() *cobra.Command {
	var o site.ServeOptions
	cmd := &cobra.Command{
		Use:   "serve [PATH...]",
		Short: "Build, serve on loopback, and rebuild as logs grow",
		Long: `Serve builds the site, serves it to this machine only, and rebuilds it whenever a
log, a setting or the checked-out commit changes. Open pages reload by themselves.`,
		Example: `  clearai serve
  clearai serve --port 0`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			o.Options = a.commonOptions(paths)
			serving := false
			o.Ready = func(url string) {
				serving = true
				fmt.Fprintf(a.results(), "Serving %s (Ctrl-C to stop)\n", url)
			}
			o.Built = func(built site.Built, err error) {
				switch {
				case err != nil:
					a.warnf("the previous site stays up: %s", inertLines(err.Error()))
				case serving:
					a.rowf("Rebuilt", "%s changed; %s", count(built.Written, "file"), describeClaims(built.Summary))
				default:
					_ = a.diagnose(built.Diagnostics) // a running session's torn tail must not stop the server
					a.summarize(built.Summary)
				}
			}
			return site.Serve(cmd.Context(), o)
		},
	}
	cmd.Flags().IntVarP(&o.Port, "port", "p", 4719, "listen on `PORT` of 127.0.0.1; 0 takes a free one")
	a.buildFlags(cmd, &o.BuildOptions)
	must(cmd.Flags().MarkHidden("strict"))
	return cmd
}
