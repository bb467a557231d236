package verify

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/lint"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
)

// own returns a symptom that brings its finding. Those with the same rule and subject are one.
func own(o *observation, rule diag.Kind, subject string, f diag.Finding) symptom {
	return symptom{cause: cause{told, rule.ID + " " + subject}, in: o, rule: rule, object: f.Object, finding: f}
}

// effects returns the first thing that went wrong with a controller that nothing was denied.
func (j *judge) effects(o *observation) []symptom {
	var all []symptom
	switch {
	case o.exit != nil:
		all = append(all, j.ofExit(o))
	case o.unready != "":
		f := notReady.At(j.plan.Controller.Workload.PosOf(j.plan.Controller.Path.At("readinessProbe")...), "%s", o.unready)
		all = append(all, j.ofProcess(o, stalled, notReady, f))
	default:
		all = j.ofSilence(o)
	}
	// A controller may look for a kind and do without, so a mere mention counts only now.
	if missing := j.missingKinds(o, func(string) bool { return true }); len(all) > 0 && len(missing) > 0 {
		if missing = slices.DeleteFunc(missing, j.isIgnored); len(missing) > 0 {
			return missing
		}
	}
	return all
}

func (j *judge) ofProcess(o *observation, why reason, rule diag.Kind, f diag.Finding) symptom {
	f = f.On(j.controller())
	f.Evidence = lastWords(o.log)
	return symptom{cause: cause{why, f.Remedy}, in: o, rule: rule, object: f.Object, finding: f}
}

var unknownFlag = regexp.MustCompile(`(?:flag provided but not defined|unknown flag): -+([\w.-]+)`)

func (j *judge) ofExit(o *observation) symptom {
	f := exited.At(j.plan.Controller.Workload.Pos, "it ended with exit code %d", *o.exit)
	words := strings.Join(lastWords(o.log), "\n")
	s := j.ofProcess(o, ended, exited, j.adviseOnExit(o, f, words))
	switch flag := unknownFlag.FindStringSubmatch(words); {
	case flag != nil && flag[1] == strings.TrimLeft(j.cfg.Watch.Flag, "-"):
		s.cause = cause{reason: ignoresWatch}
	case len(o.planned.Watch) > 1 && strings.Contains(words, strings.Join(o.planned.Watch, ",")):
		s.cause = cause{reason: takesNoList}
	}
	return s
}

// adviseOnExit gives the finding a remedy where the controller's last words or last request show one.
func (j *judge) adviseOnExit(o *observation, f diag.Finding, words string) diag.Finding {
	if flag := unknownFlag.FindStringSubmatch(words); flag != nil {
		isIt := func(arg string) bool {
			name, _, _ := strings.Cut(arg, "=")
			return strings.TrimLeft(name, "-") == flag[1]
		}
		for key, args := range map[string][]string{
			"namespaceScope.args": j.cfg.NamespaceScope.Args,
			"verify.args":         j.cfg.Verify.Args,
		} {
			if slices.ContainsFunc(args, isIt) {
				f.Pos = j.cfg.Pos(key)
				return f.Advise("the binary has no flag --%s; correct it in %s", flag[1], key)
			}
		}
		return f.Advise("the binary has no flag --%s; correct the container's arguments, or verify.main", flag[1])
	}
	if variable := j.cfg.Watch.Env; !o.planned.Confined() && variable != "" && strings.Contains(words, variable) {
		return f.Advise("cluster scope leaves %s empty or out; if empty will do, give the container "+
			"`env: [{name: %[1]s, value: \"\"}]`, else write %s", variable, j.modesWithout(offer.AllNamespaces))
	}
	for _, r := range slices.Backward(o.requests) {
		if r.Verb != "get" || r.code != http.StatusNotFound || r.name == "" || !strings.Contains(words, r.name) {
			continue
		}
		for _, planned := range o.planned.Objects {
			isIt := o.planned.Catalog.Resource(planned.ID().GroupKind) == r.resource() && planned.Source.Name() == r.name
			if isIt && planned.Name() != r.name {
				return f.Advise("the name of %s is hard-coded in it; write `keepNames: [%[1]s]`", planned.Label())
			}
		}
		return f.Advise("it could not %s, which does not exist; add that to verify.manifests", o.describe(r))
	}
	return f
}

// ofSilence returns the symptoms of a controller that is ready.
func (j *judge) ofSilence(o *observation) []symptom {
	var all []symptom
	for _, fault := range o.webhooks {
		if !fault.isOutside {
			all = append(all, j.ofWebhook(o, fault))
		}
	}
	if len(all) > 0 {
		return all
	}
	for _, s := range o.samples {
		if o.isPassedOver(s) {
			all = append(all, j.ofPassedOver(o, s))
		}
	}
	return all
}

func (j *judge) ofPassedOver(o *observation, s *sample) symptom {
	kind := s.source.ID().Kind
	f := notReconciled.At(s.source.Pos, "it caused no write, and controller_runtime_reconcile_total did not rise").
		On(s.source.ID().Label())
	f.Evidence = lastWords(o.log)
	watchesIn := func(namespaces ...string) bool {
		return o.asked(func(r request) bool {
			return r.reads() && r.resource() == s.resource && (namespaces == nil || slices.Contains(namespaces, r.Namespace))
		})
	}
	switch {
	case o.sees(s):
		f = f.Advise("the controller watches %s; give the sample what its filters ask for, such as a label or a class, "+
			"or switch that work on with verify.args", s.resource)
	case !watchesIn():
		f.Message = fmt.Sprintf("the controller never watches %s", s.resource)
		f = f.Advise(
			"if each %s is only data, or another program's work, "+
				"list its file under verify.manifests and not among the samples; else register its controller, "+
				"or switch that on with verify.args",
			kind)
	case !o.planned.Confined():
		f.Message = fmt.Sprintf("in cluster scope, the controller does not watch %s in all namespaces", s.resource)
		f = f.Advise("make it do so when its watch setting is empty, or write %s", j.modesWithout(offer.AllNamespaces))
	case watchesIn(o.planned.Watch...):
		return symptom{cause: cause{reason: takesNoList}, in: o, rule: notReconciled, object: f.Object, finding: f}
	default:
		return symptom{cause: cause{reason: ignoresWatch}, in: o, rule: notReconciled, object: f.Object, finding: f}
	}
	return own(o, notReconciled, kind+f.Message, f)
}

// asides returns the symptoms that neither explain others nor follow from them.
func (j *judge) asides(o *observation) []symptom {
	var all []symptom
	for _, s := range o.samples {
		if s.refusal != nil {
			all = append(all, j.ofInvalid(o, s))
		}
	}
	for _, fault := range o.webhooks {
		if fault.isOutside {
			all = append(all, j.ofWebhook(o, fault))
		}
	}
	if r := o.busy; r != nil {
		f := notSettled.At(j.plan.Controller.Workload.Pos, "it never settled: more than ten times a second, it would %s",
			o.describe(*r))
		all = append(all, own(o, notSettled, r.subject(), f.On(j.controller())))
	}
	return all
}

// ofInvalid gives a warning for a sample that nobody named, as long as another does its work.
func (j *judge) ofInvalid(o *observation, s *sample) symptom {
	rule := lint.InvalidSample
	isNamed := j.cfg.Verify.Samples != nil || j.cfg.Lint.Samples != nil
	if !isNamed && slices.ContainsFunc(o.samples, func(other *sample) bool { return other.isJudged }) {
		rule.Severity = diag.Warning
	}
	f := rule.At(posOfRefusal(s.source, s.refusal), "the API server refused this sample: %s", printable(s.refusal.Error()))
	f = f.On(s.source.ID().Label()).Advise("correct it, or name only the other samples under verify.samples")
	_, isMissing := errors.AsType[*kubeapi.NotServed](s.refusal)
	isOwnKind := func(c kinds.Custom) bool { return c.Kind == s.source.ID().Kind }
	if isMissing && !slices.ContainsFunc(o.planned.Catalog.Customs, isOwnKind) {
		f = f.Advise("add its CRD to verify.manifests, or name only the other samples under verify.samples")
	}
	return own(o, rule, s.source.Pos.String()+f.Object, f)
}

func (j *judge) ofWebhook(o *observation, fault webhookFault) symptom {
	what := "the webhook " + fault.name
	pos, label := j.cfg.Pos(""), ""
	for _, planned := range o.planned.Objects {
		if i := object.Named(object.Items(planned.Source.Root, "webhooks"), fault.name); i >= 0 {
			pos = planned.Source.PosOf("webhooks", fmt.Sprint(i))
			label = planned.Label()
		} else if planned.Is(kinds.CRD) && object.Text(planned.Root, "spec", "names", "kind") == fault.name {
			what = "its conversion webhook"
			pos = planned.Source.PosOf("spec", "conversion")
			label = planned.Label()
		}
	}
	if fault.isOutside {
		f := webhookFailed.At(pos, "%s was called for a namespace that is not watched", what).On(label)
		return own(o, webhookFailed, fault.name+" outside", f.Advise("keep the controller from writing the webhook's "+
			"rules and namespaceSelector, and the files that you keep from dropping them; else write %s",
			j.modesWithout(offer.OwnNamespace, offer.SingleNamespace, offer.MultiNamespace)))
	}

	f := webhookFailed.At(pos, "%s did not answer", what).On(label).Advise("%s", webhookRemedy(fault.cause))
	f.Evidence = append([]string{"API server: " + fault.cause}, lastLines(o.log, aboutWebhooks.MatchString)...)
	// A wrong path is one webhook's fault. A wrong port or certificate is that of all.
	subject := f.Remedy
	if strings.Contains(fault.cause, pathNotFound) {
		subject = fault.name
	}
	return own(o, webhookFailed, subject, f)
}

var aboutWebhooks = regexp.MustCompile(`(?i)webhook|handshake`)

const pathNotFound = "could not find the requested resource"

func webhookRemedy(cause string) string {
	for _, row := range []struct{ sign, remedy string }{
		{pathNotFound, "make the marker's `path=` the path that the controller registers"},
		{"nothing listens", "make the Service's targetPort the port that the controller's webhook server listens on, " +
			"and see that no setting switches that server off"},
		{"no port", "make the ports of the webhook, its Service and the container agree"},
		{"selects no pod", "make the Service's selector match the labels of the controller's pod"},
		{"not found", "add the Service, or correct its name in the webhook"},
		{"certificate is valid for", "add the Service's name to the Certificate's dnsNames"},
		{"x509", "write `certificates: cert-manager`, or correct the annotation cert-manager.io/inject-ca-from"},
	} {
		if strings.Contains(cause, row.sign) {
			return row.remedy
		}
	}
	return webhookFailed.Remedy
}

func (j *judge) ofRefusal(o *observation, r refusal) symptom {
	pos, label := j.cfg.Pos(""), ""
	if r.object != nil {
		id := r.object.ID()
		label = id.Label()
		if planned := o.planned.Find(id.GroupKind, id.Namespace, id.Name); planned != nil {
			pos = posOfRefusal(planned.Source, r.cause)
			label = planned.Label()
		}
	}
	missing, isUnserved := errors.AsType[*kubeapi.NotServed](r.cause)
	if isUnserved && !kinds.IsBuiltin(r.object.ID().GroupKind) {
		return j.ofMissingKind(o, missing.Kind.Kind, missing.Kind.Group, pos, nil)
	}

	what := "the API server refused it"
	remedy := installRefused.Remedy
	switch isDenied := strings.Contains(r.cause.Error(), fmt.Sprintf("%q", tenantUser)); {
	case isUnserved && missing.Kind.Kind == kinds.ValidatingPolicy.Kind:
		what = "the API server is older than Kubernetes 1.30, which an admission policy needs"
		remedy = "verify with a newer control plane, and tell your users that they need one"
	case r.ofPod && apierrors.IsNotFound(r.cause):
		what = "its pod cannot be created"
		remedy = "add the ServiceAccount to the sources, or to verify.manifests if the cluster is to provide it"
	case r.ofPod:
		what = "its pod cannot be created"
		remedy = "correct the pod, or add what it needs to verify.manifests"
	case r.byTenant && isDenied:
		what = "a tenant with the admin role and the installer role cannot install it"
		remedy = "take it out of namespace scope with a patch or a value, or have an admin install all parts"
	case r.object == nil:
		what = "Helm could not install the chart"
		remedy = "correct the object that Helm names, or the value that gives it"
	}
	f := installRefused.At(pos, "%s: %s", what, printable(r.cause.Error())).On(label).Advise("%s", remedy)
	return own(o, installRefused, cmp.Or(label, what), f)
}
