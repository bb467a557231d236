// Command bundle-gen generates the install bundles of a Kubernetes controller,
// for cluster scope and for namespace scope.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// exitCode ends a command that has already said why.
type exitCode int

const (
	exitFine        exitCode = 0
	exitFinding     exitCode = 1
	exitBadInput    exitCode = 2
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// grace is how long an interrupted command has to remove its temporary files. Being cut off harms nothing.
var grace atomic.Int64

func main() {
	paceCollector()
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	grace.Store(int64(300 * time.Millisecond))
	context.AfterFunc(ctx, func() {
		time.Sleep(time.Duration(grace.Load()))
		os.Exit(int(exitInterrupted))
	})
	root := newRoot()
	root.SetErr(takeStderr())
	err := root.ExecuteContext(ctx)
	if ctx.Err() != nil {
		err = exitInterrupted
	}
	code, reported := errors.AsType[exitCode](err)
	if err != nil && !reported {
		printError(root.ErrOrStderr(), err)
		code = exitBadInput
	}
	os.Exit(int(code))
}

// takeStderr keeps standard error for our own messages. Kustomize prints a warning to os.Stderr for each
// deprecated field of a kustomization, without its file, and has no option against that.
func takeStderr() *os.File {
	stderr := os.Stderr
	if discard, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0); err == nil {
		os.Stderr = discard
	}
	return stderr
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "bundle-gen",
		Short: "Generate a Kubernetes controller's install bundles, for cluster scope and namespace scope",
		Long: `bundle-gen turns a controller's Go markers and manifests into a Helm chart, a
kustomize base with overlays, and plain YAML: the same install in every format.

Exit codes: 0 fine; 1 a finding, such as drift under --check; 2 bad input or usage.`,
		Example: `  bundle-gen init && bundle-gen generate
  bundle-gen render --install-scope namespace -n team-a | kubectl apply --server-side -f -`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		newInit(),
		newGenerate(),
		newRender(),
		newConfig(),
		newLint(),
		newVerify(),
		newExplain(),
		newDiff(),
		newInstallerRBAC(),
		newRelease(),
		newMigrate(),
		newSchema(),
		newVersion(),
	)
	for _, cmd := range root.Commands() {
		addCompletions(cmd)
	}
	addBuiltins(root)
	return root
}

// dirOf returns the service's folder, which defaults to the current one.
func dirOf(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}
