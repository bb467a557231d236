package verify

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
)

// sample is one of the samples in one namespace, or in none if its kind has none.
type sample struct {
	source          *object.Object
	resource        kinds.Resource
	namespace, name string
	// refusal is why the API server did not take it, or nil.
	refusal error
	// isJudged is set if it must draw a reaction.
	isJudged bool
	// before are the controller's counts of reconciles before there were samples. isCounted is set once they rose.
	before    map[string]float64
	isCounted bool
}

// applySamples creates them once every webhook that they reach has answered. Until then it records which did not.
func (w *watch) applySamples(ctx context.Context) error {
	faults, err := w.tryWebhooks(ctx)
	if err != nil {
		return err
	}
	if w.webhooks = faults; len(faults) > 0 {
		return nil
	}
	if w.webhooks, err = w.tryWebhooksOutside(ctx); err != nil {
		return err
	}
	before := w.metrics.reconciles(ctx, w.container)
	if err := w.read(ctx); err != nil { // what it has done so far is no reaction
		return err
	}
	w.hasSamples = true
	if err := w.applyPostponed(ctx); err != nil {
		return err
	}

	// What the service's resources refer to comes before them.
	for _, isOwn := range []bool{false, true} {
		for _, source := range w.Samples {
			if w.isOwn(source) == isOwn {
				w.createEverywhere(ctx, source, before)
			}
		}
	}
	if !slices.ContainsFunc(w.Samples, w.isOwn) {
		w.note(untried.At(w.Plan.Config.Pos("verify.samples"),
			"no sample is of the service's own kinds, "+
				"so no reconcile was tested").Advise("list some under verify.samples"))
	}
	w.webhooks = append(w.webhooks, w.tryConversions(ctx)...)
	w.enter("waiting for it to settle")
	w.tell("the samples were applied")
	return ctx.Err()
}

func (w *watch) isOwn(o *object.Object) bool { return w.installed.Catalog.Defines(o.ID().GroupKind) }

// applyPostponed applies the resources of the service's own kinds that are no samples.
func (w *watch) applyPostponed(ctx context.Context) error {
	for _, o := range w.postponed {
		if err := w.apply(ctx, w.plane.Client, o, o.Namespace()); err != nil {
			w.refusals = append(w.refusals, refusal{object: o, cause: err})
		}
	}
	for _, o := range w.Manifests {
		if !w.isOwn(o) {
			continue
		}
		if err := w.applyManifest(ctx, o); err != nil {
			return err
		}
	}
	return nil
}

func (w *watch) createEverywhere(ctx context.Context, source *object.Object, before map[string]float64) {
	for _, namespace := range distinct(append([]string{w.elsewhere}, w.watched...)) {
		s := w.create(ctx, source, namespace, nil)
		if apierrors.IsAlreadyExists(s.refusal) { // samples are often variants of one resource
			s = w.create(ctx, source.Renamed(w.freeName(source)), namespace, nil)
			s.source = source
			if s.refusal != nil { // a kind that allows only one name
				f := untried.At(source.Pos, "the sample %s was left out, since its name is taken", source.ID().Label())
				w.note(f.On(source.ID().Label()))
				return
			}
		}
		s.before = before
		switch {
		case s.namespace != "" && s.namespace == w.elsewhere: // it may need a webhook's defaults, which it does not get
		case isWebhookFailure(s.refusal):
			w.webhooks = append(w.webhooks, faultOf(s.refusal))
		default:
			// In namespace scope, a controller may well leave cluster-scoped resources alone.
			s.isJudged = s.refusal == nil && w.isOwn(source) && (s.namespace != "" || !w.hasTenant())
			w.samples = append(w.samples, s)
		}
		if s.namespace == "" {
			return
		}
	}
}

func (w *watch) freeName(source *object.Object) string {
	return fmt.Sprintf("%s-%d", source.Name(), slices.Index(w.Samples, source)+1)
}

// create creates a sample, or only asks whether that would work.
func (w *watch) create(ctx context.Context, source *object.Object, namespace string, dryRun []string) *sample {
	s := &sample{source: source, namespace: namespace}
	resource, err := toUnstructured(source, namespace)
	var mapping kubeapi.Mapping
	if err == nil {
		mapping, err = w.plane.Find(ctx, resource.GroupVersionKind())
	}
	if s.refusal = err; err != nil {
		return s
	}
	s.resource = kinds.Resource{Group: mapping.Group, Plural: mapping.Resource}
	if !mapping.Namespaced {
		s.namespace = ""
		resource.SetNamespace("")
	}
	options := metav1.CreateOptions{
		DryRun:          dryRun,
		FieldManager:    kubeapi.FieldManager,
		FieldValidation: metav1.FieldValidationStrict,
	}
	created, err := w.plane.In(mapping, namespace).Create(ctx, resource, options)
	if s.refusal = err; err == nil {
		s.name = created.GetName()
	}
	return s
}

// scrape marks the samples whose kind's controller has run since they came.
func (w *watch) scrape(ctx context.Context) {
	counts := w.metrics.reconciles(ctx, w.container)
	for _, s := range w.samples {
		s.isCounted = s.isCounted || hasRisen(s.before, counts, s.source.ID().Kind)
	}
}

// hasRisen looks at the controller that is named after the kind, as most are, or else at all.
func hasRisen(before, now map[string]float64, kind string) bool {
	own := strings.ToLower(kind)
	if count, isNamed := now[own]; isNamed {
		return count > before[own]
	}
	for name, count := range now {
		if count > before[name] {
			return true
		}
	}
	return false
}

// isPassedOver reports whether a sample drew no reaction though it must.
func (o *observation) isPassedOver(s *sample) bool {
	if !s.isJudged {
		return false
	}
	// A count says nothing of namespaces, so the controller must also be in a position to know of the sample.
	return !o.sees(s) || !s.isCounted && !o.asked(s.isAnsweredBy)
}

func (o *observation) sees(s *sample) bool {
	return o.asked(func(r request) bool {
		isInReach := r.Namespace == "" || r.Namespace == s.namespace
		isForIt := r.reads() && r.name == "" || r.name == s.name
		return r.succeeded() && r.resource() == s.resource && isInReach && isForIt
	})
}

// isAnsweredBy reports whether a request is a write that the sample may have drawn. Those of leader election and of a scrape are not.
func (s *sample) isAnsweredBy(r request) bool {
	if !r.afterSamples || !r.writes() {
		return false
	}
	switch plural := r.resource().Plural; {
	case plural == "events":
		return strings.HasPrefix(r.name, s.name+".")
	case plural == "leases", rbac.IsReview(r.resource()):
		return false
	}
	return s.namespace == "" || r.Namespace == s.namespace
}

var unknownField = regexp.MustCompile(`unknown field "([^"]+)"|\.([\w.]+): field not declared`)

// posOfRefusal returns the line of the field that the API server names, or else the object's.
func posOfRefusal(o *object.Object, err error) diag.Pos {
	field := ""
	if match := unknownField.FindStringSubmatch(err.Error()); match != nil {
		field = match[1] + match[2]
	}
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if ok && status.ErrStatus.Details != nil && len(status.ErrStatus.Details.Causes) > 0 {
		field = status.ErrStatus.Details.Causes[0].Field
	}
	return o.PosOf(strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(".[]", r) })...)
}
