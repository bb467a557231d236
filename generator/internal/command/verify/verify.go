// Package verify is `verify`. It takes a service's installs, and tries each on a control plane of its
// own, with the real controller. It gives findings that name their cure, and the rights that were used.
//
// A trial only watches, and gives an observation. What that means is decided afterwards, for all modes together.
package verify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/internal/testbed/controlplane"
	"github.com/bundle-gen/bundle-gen/internal/testbed/tether"
)

// Request is what to try.
type Request struct {
	Plan *plan.Plan
	// Installs are the plan's, one for each mode.
	Installs []*install.Install
	Format   Format
	// Samples are to draw a reaction. Manifests are what the cluster holds first.
	Samples, Manifests []*object.Object
	// Binary takes the place of verify.main. Logs is a folder to keep each mode's logs in. Either may be "".
	Binary, Logs string
	NoIsolation  bool
	Strict       bool
	// Progress gets a line that says what is going on, from one goroutine at a time.
	Progress func(line string)
}

// Result is what the trials showed.
type Result struct {
	Findings []diag.Finding
	Modes    []Mode
}

// Mode is the outcome in one mode. Its keys are in the order of the alphabet, as all our JSON's are.
type Mode struct {
	Mode   string `json:"mode"`
	Passed bool   `json:"passed"`
	// Ran is false if the bundle was only installed.
	Ran bool `json:"ran"`
	// ReconcileError is set if the mode passed although its reconciles kept failing.
	ReconcileError string  `json:"reconcileError,omitempty"`
	Unused         []Right `json:"unused"`
	Used           []Right `json:"used"`
}

// run is what the trials share.
type run struct {
	Request
	judge    *judge
	tether   *tether.Tether
	binaries controlplane.Binaries
	// program is the controller's binary, or "".
	program  string
	progress *progress
}

// Run tries every install until the context's deadline. If one cannot be tried, it reports
// an error, and the result has what the others showed.
func Run(ctx context.Context, request Request, report *diag.Report) Result {
	r := &run{Request: request, progress: newProgress(request)}
	defer r.progress.end()
	var err error
	if r.judge, err = newJudge(request.Plan, report.Ignores()); err == nil {
		r.tether, err = tether.New("bundle-gen-verify")
	}
	if err != nil {
		report.Add(err)
		return Result{}
	}
	defer r.tether.Close()
	if kept, isKept := request.Format.(*Kept); isKept {
		r.judge.kept = kept.Chart
	}
	if r.prepare(ctx, report); report.Failed() {
		return Result{}
	}

	observations := r.tryAll(ctx, report)
	for _, o := range observations {
		report.Note(o.notes...)
	}
	report.Note(r.judge.uncalled(observations)...)
	result := r.judge.result(observations, request.Strict)
	report.Note(shallowPasses(result.Modes)...)
	return result
}

// prepare does the quick checks first, so that nobody waits for a build to learn of a missing program.
func (r *run) prepare(ctx context.Context, report *diag.Report) {
	cfg := r.Plan.Config
	runs := r.Plan.Controller != nil && (r.Binary != "" || cfg.Verify.Main != "")
	if runs {
		report.Add(r.checkIsolation())
		checkFiles(cfg, report)
	} else {
		report.Note(r.judge.whyNotRun())
	}
	if r.Logs != "" {
		if err := os.MkdirAll(r.Logs, 0o755); err != nil {
			report.Errorf(diag.Pos{}, "--logs: %w; name a folder that you can write", err)
		}
	}
	report.Add(r.Format.prepare(r.tether.Dir))
	if report.Failed() {
		return
	}

	var err error
	if r.binaries, err = controlplane.Find(ctx, r.progress.download); err != nil {
		report.Add(cut(ctx, "downloading the control plane", err))
		return
	}
	if runs {
		r.program, err = r.controller(ctx)
		report.Add(cut(ctx, "building the controller", err))
	}
}

// cut returns the error of a step, or the reason why the step was cut short.
func cut(ctx context.Context, step string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("the time ran out while %s; give it more with --timeout", step)
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return err
}

// modeLimit is the most that one mode gets of the time-out.
const modeLimit = 4 * time.Minute

// tryAll returns the observations of the installs that could be tried, in their order.
func (r *run) tryAll(ctx context.Context, report *diag.Report) []*observation {
	// A trial mostly waits, but starting its control plane keeps a core busy.
	atOnce := max(runtime.GOMAXPROCS(0), 2)
	if r.NoIsolation && r.program != "" {
		atOnce = 1 // they would want the same ports
	}
	trials, giveUp := context.WithCancel(ctx)
	defer giveUp()

	observations := make([]*observation, len(r.Installs))
	errs := make([]error, len(r.Installs))
	turns := make(chan struct{}, atOnce)
	var running sync.WaitGroup
	for i, in := range r.Installs {
		turns <- struct{}{}
		rounds := (len(r.Installs) - i + atOnce - 1) / atOnce
		running.Go(func() {
			defer func() { <-turns }()
			own, cancel := context.WithTimeout(trials, shareOf(ctx, rounds))
			defer cancel()
			observations[i], errs[i] = r.try(own, in)
			if observations[i] == nil { // bad input would stop the next mode just the same
				giveUp()
			}
		})
	}
	running.Wait()

	for _, err := range errs {
		if !errors.Is(err, context.Canceled) {
			report.Add(err)
		}
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		report.Add(ctx.Err())
	}
	return slices.DeleteFunc(observations, func(o *observation) bool { return o == nil })
}

// shareOf divides the time that is left, so that a mode that hangs leaves the later ones theirs.
func shareOf(ctx context.Context, rounds int) time.Duration {
	deadline, isSet := ctx.Deadline()
	if !isSet {
		return modeLimit
	}
	return min(time.Until(deadline)/time.Duration(rounds), modeLimit)
}
