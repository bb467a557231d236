package olm

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var replacedCertificate = diag.NewNote("olm-replaced-certificate",
	"Under OLM, a pod mounts OLM's certificate in place of a Secret.",
	"check that OLM's certificate, which is valid only for the webhooks' Service, is enough for the pod")

// takeCertificates leaves cert-manager's objects out, and points those who
// mounted their Secrets to the certificate that OLM mounts.
func (w *writer) takeCertificates() {
	w.union.Take(func(m *plan.Member) bool { return m.Is(kinds.Issuer) })
	for _, certificate := range w.union.Take(func(m *plan.Member) bool { return m.Is(kinds.Certificate) }) {
		isMounted := false
		for _, d := range w.deployments {
			for _, volume := range volumesOf(d, object.Text(certificate.Root, "spec", "secretName")) {
				isMounted = true
				w.unmount(d, volume.Name, certificate)
			}
		}
		if !isMounted {
			w.report.Note(noteOn(leftOut, certificate, "the OLM bundle leaves out %s, which no Deployment mounts, "+
				"so nothing issues its Secret. Listing it under olm.omit confirms that", certificate.ID()))
		}
	}
	for _, m := range w.union.Members {
		m.DeleteAnnotations(webhook.InjectCA)
	}
}

// unmount takes the volume with a certificate's Secret out of a Deployment.
func (w *writer) unmount(d *plan.Member, volume string, certificate *plan.Member) {
	for _, c := range podsOf(d).Containers() {
		for _, mount := range slices.Backward(c.Mounts()) {
			if mount.Volume.Name == volume {
				w.replaceCertificate(d, c, mount.Folder, certificate)
			}
		}
		removeNamed(c.Node(), "volumeMounts", volume)
	}
	removeNamed(podsOf(d).Pod(), "volumes", volume)
}

// replaceCertificate lets a container do without the certificate that it had in a folder.
func (w *writer) replaceCertificate(d *plan.Member, c workload.Container, folder string, certificate *plan.Member) {
	serves := len(w.served(d)) > 0
	isOurs := w.plan.Serving != nil && certificate.Entry.Source == w.plan.Serving.Certificate
	settings := settingsNaming(c, folder)
	switch {
	case serves && isCertFolder(folder):
		// OLM mounts its own there.
	case !serves && isOurs:
		// We added it for webhooks that the bundle omits.
	case serves && len(settings) > 0:
		for _, n := range settings {
			*n = *object.String(strings.Replace(n.Value, folder, olmrules.WebhookCerts, 1))
		}
		note := noteOn(replacedCertificate, certificate, "under OLM, %s reads OLM's certificate in place of %s",
			d.ID(), certificate.ID())
		w.report.Note(note.Advise("it is valid for the Service %s only", olmrules.ServiceName(d.Name())))
	default:
		w.cannot(certificate, "%s reads its Secret at %s, and OLM provides a certificate only to webhooks, at %s",
			d.ID(), folder, olmrules.WebhookCerts)
	}
}

// settingsNaming returns the container's words and variables' values that name a folder, or a file in it.
func settingsNaming(c workload.Container, folder string) []*object.Node {
	var settings []*object.Node
	for _, list := range workload.WordLists {
		settings = append(settings, object.Items(c.Node(), list)...)
	}
	for _, v := range c.Variables() {
		settings = append(settings, object.Get(c.Workload.Root, v.Path.At("value")...))
	}
	return slices.DeleteFunc(settings, func(n *object.Node) bool { return !namesFolder(object.Text(n), folder) })
}

func namesFolder(setting, folder string) bool {
	before, after, found := strings.Cut(setting, folder)
	startsValue := before == "" || strings.HasSuffix(before, "=")
	endsFolder := after == "" || strings.HasPrefix(after, "/")
	return found && startsValue && endsFolder
}
