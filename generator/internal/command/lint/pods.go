package lint

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
)

var _ = define(podSecurity, diag.Kind{
	ID:       "pod-security",
	Severity: diag.Warning,
	Summary:  "A pod is below the restricted Pod Security level.",
	Remedy:   "give it the securityContext that the level asks for",
})

var podChecks = sync.OnceValue(func() policy.Evaluator {
	evaluator, _ := policy.NewEvaluator(policy.DefaultChecks(), nil) // its own checks are valid
	return evaluator
})

func podSecurity(p *pass) {
	restricted := api.LevelVersion{Level: api.LevelRestricted, Version: api.LatestVersion()}
	for _, o := range p.Workloads() {
		w := o.Workload()
		spec, fits := decode[corev1.PodSpec](w.Pod())
		if !fits {
			continue
		}
		metadata := metav1.ObjectMeta{Annotations: w.PodAnnotations()}
		result := policy.AggregateCheckResults(podChecks().EvaluatePod(restricted, &metadata, &spec))
		if result.Allowed {
			continue
		}
		f := p.found(o.Source.PosOf(w.PodPath()...),
			"a namespace at Pod Security's restricted level refuses its pods: %s", result.ForbiddenReason())
		details := slices.DeleteFunc(result.ForbiddenDetails, func(detail string) bool { return detail == "" })
		p.report(o, f.Advise("change this: %s", strings.Join(details, "; ")))
	}
}

var _ = define(floatingImage, diag.Kind{
	ID:       "floating-image",
	Severity: diag.Warning,
	Summary:  "An image has no tag, or a floating one such as `latest`, `main` or `v1`.",
	Remedy: "pin it to a version or a digest: in a chart of your own, in its values; " +
		"otherwise leave the tag out of the config's `image:`, which then takes the release's version",
})

// floatingTag takes a short number for a major version. A long one is a date or a build.
var floatingTag = regexp.MustCompile(
	`^(|latest|main|master|edge|nightly|stable|dev|devel|develop|canary|head|v?\d{1,3})$`)

func floatingImage(p *pass) {
	for _, o := range p.Workloads() {
		for _, c := range o.Workload().Containers() {
			ref := image.Split(c.Image())
			if c.Image() != "" && ref.Digest == "" && floatingTag.MatchString(ref.Tag) {
				p.report(o, p.found(o.Source.PosOf(c.Path.At("image")...),
					"the image %s can change under a running install", c.Image()))
			}
		}
	}
}
