package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
	_ "github.com/bundle-gen/bundle-gen/generator/envtest" // the control plane
)

func newVerify() *cobra.Command {
	var options generator.VerifyOptions
	var verbose bool
	cmd := &cobra.Command{
		Use:   "verify [DIR]",
		Short: "Run the real controller in every mode, without a cluster",
		Long: `Install the service in DIR on a control plane of its own, in every mode that it
offers or the one that the flags choose. Then run its controller with just the
permissions that the install grants, apply the samples, and report what fails.

It needs no Docker and no cluster, and never reads your kubeconfig. It exits
with 0 if every mode passed, 1 if one failed, and 2 if it could not run.`,
		Example: `  bundle-gen verify
  bundle-gen verify --install-scope namespace --logs verify-logs
  bundle-gen verify --format helm --values production.yaml -o junit > verify.xml
  bundle-gen verify -f charts/widget --binary bin/manager`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			grace.Store(int64(5 * time.Second)) // to end its processes before it does
			options.Progress = newProgress(cmd.ErrOrStderr()).say
			if verbose {
				options.Progress = logSteps(cmd.ErrOrStderr())
			}
			result, err := generator.Verify(cmd.Context(), dirOf(args), options)
			if printed := printResult(cmd, result, nil); err == nil {
				return printed
			}
			return err
		},
	}
	addInstallFlags(cmd, &options.RenderOptions)
	addOutputFlag(cmd, &options.Output, "text", "json", "github", "junit")
	flags := cmd.Flags()
	flags.StringVar(&options.Format, "format", "", "what to install: render (the default), helm or kustomize")
	flags.StringVarP(&options.Chart, "filename", "f", "", "any `chart`, as a folder or .tgz, in place of the service's")
	addValuesFlag(cmd, &options.Values)
	flags.StringVar(&options.Binary, "binary", "", "the controller's built binary, in place of verify.main")
	flags.BoolVar(&options.NoIsolation, "no-isolation", false,
		"let the controller reach this machine's network and files")
	flags.StringVar(&options.Logs, "logs", "", "a `folder` to keep each mode's logs in")
	flags.DurationVar(&options.Timeout, "timeout", 15*time.Minute,
		"the time limit for the whole run, including the controller's build")
	flags.BoolVar(&options.Strict, "strict", false, "exit with 1 on a warning too")
	flags.BoolVar(&verbose, "verbose", false, "print each step on a line of its own, also without a terminal")
	complete(cmd, "format", "render", "helm", "kustomize")
	return cmd
}

// logSteps keeps every line of progress, so that CI's log shows where the time of a long run went.
func logSteps(w io.Writer) func(line string) {
	start := time.Now()
	return func(line string) {
		if line != "" {
			fmt.Fprintf(w, "%4.0fs %s\n", time.Since(start).Seconds(), strings.TrimSpace(line))
		}
	}
}
