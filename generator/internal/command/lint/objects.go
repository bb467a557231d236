package lint

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var podChecks = sync.OnceValue(func() policy.Evaluator {
	evaluator, _ := policy.NewEvaluator(policy.DefaultChecks(), nil) // its own checks are valid
	return evaluator
})

func podSecurity(p *pass) {
	for _, o := range p.Workloads() {
		kind := o.ID().GroupKind
		metadata, spec := object.As[metav1.ObjectMeta](o.Root, kinds.PodMetadata(kind)...), object.As[corev1.PodSpec](o.Root, kinds.PodSpec(kind)...)
		result := policy.AggregateCheckResults(podChecks().EvaluatePod(api.LevelVersion{Level: api.LevelRestricted, Version: api.LatestVersion()}, &metadata, &spec))
		if !result.Allowed {
			p.report(Warning, o, o.Source.PosOf(kinds.PodSpec(kind)...), strings.Join(slices.DeleteFunc(result.ForbiddenDetails, func(s string) bool { return s == "" }), "; "),
				"a namespace at the restricted level refuses its pods: %s", result.ForbiddenReason())
		}
	}
}

var floatingTag = regexp.MustCompile(`^(|latest|main|master|edge|nightly|stable|dev|devel|develop|canary|head|v?\d+)$`)

func floatingImage(p *pass) {
	for _, o := range p.Workloads() {
		for _, c := range bundle.Containers(o.Object) {
			// A long number is a date or a build, not a major version.
			if ref := image.Split(c.Image()); ref.Digest == "" && c.Image() != "" && floatingTag.MatchString(ref.Tag) && len(strings.Trim(ref.Tag, "0123456789")) > len(ref.Tag)-4 {
				p.report(Warning, o, o.Source.PosOf(c.Path.At("image")...), "pin it to a version or a digest; `image:` without a tag takes the release's version",
					"the image %s can change under a running install", c.Image())
			}
		}
	}
}

// removal is the end of an API version, for some kinds or for all.
type removal struct{ versions, kinds, release, successor string }

var removals = []removal{
	{"extensions/v1beta1", "Deployment DaemonSet ReplicaSet", "1.16", "apps/v1"},
	{"extensions/v1beta1", "NetworkPolicy", "1.16", "networking.k8s.io/v1"},
	{"extensions/v1beta1 policy/v1beta1", "PodSecurityPolicy", "1.25", "Pod Security admission"},
	{"apps/v1beta1 apps/v1beta2", "", "1.16", "apps/v1"},
	{"extensions/v1beta1 networking.k8s.io/v1beta1", "Ingress IngressClass", "1.22", "networking.k8s.io/v1"},
	{"admissionregistration.k8s.io/v1beta1", "MutatingWebhookConfiguration ValidatingWebhookConfiguration", "1.22", "admissionregistration.k8s.io/v1"},
	{"apiextensions.k8s.io/v1beta1", "", "1.22", "apiextensions.k8s.io/v1"},
	{"apiregistration.k8s.io/v1beta1", "", "1.22", "apiregistration.k8s.io/v1"},
	{"certificates.k8s.io/v1beta1", "CertificateSigningRequest", "1.22", "certificates.k8s.io/v1"},
	{"coordination.k8s.io/v1beta1", "Lease", "1.22", "coordination.k8s.io/v1"},
	{"rbac.authorization.k8s.io/v1alpha1 rbac.authorization.k8s.io/v1beta1", "", "1.22", "rbac.authorization.k8s.io/v1"},
	{"scheduling.k8s.io/v1beta1", "PriorityClass", "1.22", "scheduling.k8s.io/v1"},
	{"storage.k8s.io/v1beta1", "CSIDriver CSINode StorageClass VolumeAttachment", "1.22", "storage.k8s.io/v1"},
	{"batch/v1beta1", "", "1.25", "batch/v1"},
	{"discovery.k8s.io/v1beta1", "", "1.25", "discovery.k8s.io/v1"},
	{"events.k8s.io/v1beta1", "", "1.25", "events.k8s.io/v1"},
	{"node.k8s.io/v1beta1", "", "1.25", "node.k8s.io/v1"},
	{"policy/v1beta1", "PodDisruptionBudget", "1.25", "policy/v1"},
	{"autoscaling/v2beta1", "", "1.25", "autoscaling/v2"},
	{"autoscaling/v2beta2", "", "1.26", "autoscaling/v2"},
	{"flowcontrol.apiserver.k8s.io/v1beta1", "", "1.26", "flowcontrol.apiserver.k8s.io/v1"},
	{"storage.k8s.io/v1beta1", "CSIStorageCapacity", "1.27", "storage.k8s.io/v1"},
	{"flowcontrol.apiserver.k8s.io/v1beta2", "", "1.29", "flowcontrol.apiserver.k8s.io/v1"},
	{"flowcontrol.apiserver.k8s.io/v1beta3", "", "1.32", "flowcontrol.apiserver.k8s.io/v1"},
}

func removedAPI(p *pass) {
	for _, o := range p.Objects {
		version := object.Text(o.Root, "apiVersion")
		for _, r := range removals {
			if slices.Contains(strings.Fields(r.versions), version) && (r.kinds == "" || slices.Contains(strings.Fields(r.kinds), o.ID().Kind)) {
				p.report(Error, o, o.Source.PosOf("apiVersion"), "move it to "+r.successor, "Kubernetes has not served it as %s since %s", version, r.release)
			}
		}
	}
}

// servedVersion matches what a built-in group may serve. Only autoscaling has a v2.
var servedVersion = regexp.MustCompile(`^autoscaling/v2|(^|/)v1$|/v[12](alpha|beta)\d+$`)

func invalidObject(p *pass) {
	const remedy = "correct it; kubectl apply --dry-run=server checks every field"
	for _, o := range p.Objects {
		kind := o.ID().GroupKind
		if kind == kinds.CRD || object.Text(o.Root, "metadata", "generateName") != "" {
			continue
		}
		for _, err := range bundle.Problems(o.Object) {
			if placed, ok := errors.AsType[*diag.Placed](err); ok {
				p.report(Error, o, placed.Pos, remedy, "%s", strings.TrimPrefix(placed.Cause.Error(), o.ID().String()+": "))
			}
		}
		if version := object.Text(o.Root, "apiVersion"); kinds.IsBuiltin(kind) && !servedVersion.MatchString(version) {
			p.report(Error, o, o.Source.PosOf("apiVersion"), remedy, "Kubernetes has no %s", version)
		}
		if kind.Group == "apps" && kinds.PodSpec(kind) != nil {
			selector, err := metav1.LabelSelectorAsSelector(object.As[*metav1.LabelSelector](o.Root, "spec", "selector"))
			if err != nil || selector.Empty() || !selector.Matches(labels.Set(bundle.PodLabels(o.Object))) {
				p.report(Error, o, o.Source.PosOf("spec", "selector"), remedy, "its selector does not match its pods' labels")
			}
		}
	}
}
