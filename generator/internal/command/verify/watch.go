package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/internal/testbed/addons"
	"github.com/bundle-gen/bundle-gen/internal/testbed/controlplane"
	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
	"github.com/bundle-gen/bundle-gen/internal/testbed/kubelet"
)

const (
	// quiet is how long no new kind of request must come. Healthy controllers pause for about a second as they start.
	quiet = 4 * time.Second
	// patience is how long a silent controller may take over its next step, before that counts as a fault.
	patience = 30 * time.Second
	// reserve is kept of a mode's time, to tell what was seen.
	reserve = time.Second

	pace     = 100 * time.Millisecond
	syncPace = time.Second
)

// watch follows the running controller. A probe and a lease prove little, since controllers with
// failing watches have both. So it waits for what must happen, and then for nothing new to happen.
type watch struct {
	*trial
	container *kubelet.Container
	pod       *corev1.Pod
	services  []corev1.Service
	audit     controlplane.Audit
	tail      logTail
	metrics   scraper
	lender    lender

	// seen has each kind of request, and news says what last came that was new, and when.
	seen     map[requestKind]bool
	known    map[request]bool
	news     []string
	lastNews time.Time
	lastSync time.Time
	// writes has when each object was last written, for as long as quiet lasts.
	writes map[request][]time.Time

	isReady, hasSamples bool
}

// requestKind is what makes a request a new one.
type requestKind struct {
	Right
	code int
}

func (t *trial) newWatch(ctx context.Context, pod *corev1.Pod) (*watch, error) {
	w := &watch{
		trial:  t,
		pod:    pod,
		audit:  controlplane.Audit{Path: t.plane.Path(controlplane.AuditLog), User: userOf(t.account)},
		tail:   logTail{path: t.plane.Path(controllerLog)},
		seen:   map[requestKind]bool{},
		known:  map[request]bool{},
		writes: map[request][]time.Time{},
	}
	var err error
	if w.services, err = kubeapi.Services.List(ctx, t.plane.Client, ""); err != nil {
		return nil, err
	}
	if err := w.dropOthersWebhooks(ctx); err != nil {
		return nil, err
	}
	w.metrics, err = w.newScraper(ctx)
	return w, err
}

// ports returns those that will be dialled.
func (w *watch) ports() []int {
	ports := slices.Clone(w.metrics.ports)
	for _, service := range w.services {
		for _, p := range service.Spec.Ports {
			if number, known := kubelet.PortOf(w.containerOf(w.pod), p.TargetPort); known && kubelet.Selects(&service, w.pod) {
				ports = append(ports, number)
			}
		}
	}
	return ports
}

func (w *watch) untilSettled(ctx context.Context) error {
	deadline, _ := ctx.Deadline()
	w.lastNews = time.Now()
	w.unready = "it had no time to start"
	for {
		done, err := w.look(ctx)
		switch {
		case err != nil && time.Until(deadline) > reserve:
			return err
		case done && err == nil:
			return w.conclude(ctx)
		case time.Until(deadline) <= reserve:
			return w.timeIsUp()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pace):
		}
	}
}

// look takes one step, and reports whether there is nothing more to wait for.
func (w *watch) look(ctx context.Context) (done bool, err error) {
	deadline, _ := ctx.Deadline()
	ctx, cancel := context.WithDeadline(ctx, deadline.Add(-reserve))
	defer cancel()

	code, exited := w.container.Exited() // first, so that the logs hold all that came before
	if err := w.read(ctx); err != nil {
		return false, err
	}
	if err := w.lend(ctx); err != nil {
		return false, err
	}
	if exited {
		restarted, err := w.restart(ctx)
		if !restarted {
			w.exit = &code
		}
		return !restarted, err
	}
	if err := w.advance(ctx); err != nil {
		return false, err
	}

	silence := time.Since(w.lastNews)
	switch {
	case silence < quiet:
		return false, nil
	case w.hasSucceeded(), w.judge.isDoomed(&w.observation):
		return true, nil
	}
	return silence > patience+w.startupBudget(), nil
}

// startupBudget is the time that the pod asks for to start in, while it is not ready.
func (w *watch) startupBudget() time.Duration {
	var seconds int32
	if probe := w.container.Spec.StartupProbe; probe != nil {
		seconds += probe.InitialDelaySeconds + probe.PeriodSeconds*probe.FailureThreshold
	}
	if probe := w.container.Spec.ReadinessProbe; probe != nil {
		seconds += probe.InitialDelaySeconds
	}
	if w.isReady {
		return 0
	}
	return time.Duration(seconds) * time.Second
}

func (w *watch) hasSucceeded() bool {
	return w.hasSamples && !slices.ContainsFunc(w.samples, w.isPassedOver)
}

func (w *watch) tell(news string) {
	w.news = append(w.news, news)
	w.lastNews = time.Now()
}

// read takes in what the logs have gained.
func (w *watch) read(ctx context.Context) error {
	events, err := w.audit.Next()
	if err != nil {
		return err
	}
	for _, event := range events {
		r := requestOf(event)
		r.afterSamples = w.hasSamples
		if err := w.learnScope(ctx, event); err != nil {
			return err
		}
		w.record(r)
	}
	w.log, err = w.tail.appendTo(w.log)
	return err
}

func (w *watch) record(r request) {
	if !w.known[r] {
		w.known[r] = true
		w.requests = append(w.requests, r)
	}
	if kind := (requestKind{r.Right, r.code}); !w.seen[kind] {
		w.seen[kind] = true
		w.tell(w.describe(r))
	}
	if r.writes() && r.succeeded() {
		isOld := func(at time.Time) bool { return time.Since(at) > quiet }
		w.writes[r] = append(slices.DeleteFunc(w.writes[r], isOld), time.Now())
	}
}

// advance does what is next: the probe, then the samples, and then the scrapes that show their reconciles.
func (w *watch) advance(ctx context.Context) error {
	isDue := time.Since(w.lastSync) > syncPace
	if isDue {
		if err := w.sync(ctx); err != nil {
			return err
		}
		w.lastSync = time.Now()
	}
	if !w.isReady {
		if w.probe(ctx); !w.isReady {
			return nil
		}
		isDue = true
	}
	switch {
	case !isDue:
	case w.hasSamples:
		w.scrape(ctx)
	default:
		return w.applySamples(ctx)
	}
	return nil
}

func (w *watch) sync(ctx context.Context) error {
	if err := addons.CertManager(ctx, w.plane.Client); err != nil {
		return err
	}
	return w.container.Sync(ctx)
}

func (w *watch) probe(ctx context.Context) {
	switch err := w.container.Ready(ctx); {
	case ctx.Err() != nil:
	case err != nil:
		w.unready = "its readiness probe never passed: " + printable(err.Error())
	case len(w.requests) == 0:
		w.unready = "it made no request to the API server"
	default:
		w.unready = ""
		w.isReady = true
		w.enter("applying the samples")
		w.tell("it became ready")
	}
}

// conclude notes what a controller that has settled leaves open.
func (w *watch) conclude(ctx context.Context) error {
	// A controller that is content writes no object more than a few times in a second.
	const tooOften = 10 * int(quiet/time.Second)
	for _, r := range w.requests {
		if times := w.writes[r]; len(times) >= tooOften && time.Since(times[len(times)-1]) < time.Second {
			w.busy = &r
		}
	}
	if !w.hasSamples || w.exit != nil {
		return nil
	}
	return w.noteUncalledWebhooks(ctx)
}

// timeIsUp ends a trial that is still going on. If the controller has been silent for a
// while, what it has not done is a finding. Otherwise nobody can tell.
func (w *watch) timeIsUp() error {
	isOurTurn := w.isReady && !w.hasSamples && len(w.webhooks) == 0
	if time.Since(w.lastNews) >= quiet && !isOurTurn {
		return nil
	}
	w.unfinished = true
	if !w.hasSamples {
		return fmt.Errorf("the time ran out while %s; give it more with --timeout", w.step)
	}
	const shown = 3
	last := w.news[max(len(w.news)-shown, 0):]
	return fmt.Errorf("in %s, the controller had not settled when the time ran out: it went on doing new things, "+
		"last %s; give it more with --timeout, or switch that work off with verify.args or verify.env",
		w.planned.Mode, strings.Join(last, ", then "))
}
