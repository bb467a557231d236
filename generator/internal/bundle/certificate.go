package bundle

import (
	"cmp"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
)

const (
	// InjectCA is the annotation that makes cert-manager fill in caBundle.
	InjectCA = "cert-manager.io/inject-ca-from"
	// certFolder is where controller-runtime looks for its serving certificate.
	certFolder = olmrules.WebhookCerts
)

// Serving is the certificate handling that we supplied for the webhooks.
type Serving struct {
	// Issuer is nil if the user's template has none.
	Issuer, Certificate *object.Object
	// Secret is the name of the Secret that the workloads mount.
	Secret string
	// Callers are the objects that need the certificate's CA.
	Callers []*object.Object
}

// supplyCertificate adds a cert-manager certificate for webhooks whose sources
// bring no handling of their own.
func (b *builder) supplyCertificate() {
	callers, services := b.webhookCalls()
	if len(callers) == 0 || b.Config.Certificates == config.NoCertificates {
		return
	}
	if b.Config.Certificates == config.AutoCertificates && b.handlesCertificates(callers) {
		b.shareInjection(callers)
		return
	}
	name := b.freeName(object.ID{GroupKind: kinds.Certificate, Name: b.ownName(kinds.Certificate, "-webhook")})
	data := struct {
		Name, App, Issuer, Secret string
		DNSNames                  []string
	}{Name: name, App: b.Config.Name, Issuer: b.freeName(object.ID{GroupKind: kinds.Issuer, Name: b.ownName(kinds.Issuer, "-selfsigned")})}
	var servers []*object.Object
	for _, service := range services {
		host := service.Name() + "." + b.SourceNamespace + ".svc"
		data.DNSNames = append(data.DNSNames, host, host+".cluster.local")
		servers = append(servers, b.SelectedBy(service)...)
	}
	for _, workload := range servers {
		data.Secret = cmp.Or(data.Secret, object.Text(b.certVolume(workload), "secret", "secretName"))
	}
	data.Secret = cmp.Or(data.Secret, b.ownName(kinds.Secret, "-webhook-cert"))
	for _, workload := range servers {
		b.mountCertificate(workload, data.Secret)
	}
	supplied := b.addFromTemplate("webhooks/certificate.yaml", data, object.ID{GroupKind: kinds.Certificate, Name: name})
	if supplied == nil {
		return
	}
	for _, o := range callers {
		object.Set(o.Root, object.String(b.SourceNamespace+"/"+name), "metadata", "annotations", InjectCA)
	}
	b.Serving = &Serving{b.Find(kinds.Issuer, "", data.Issuer), supplied[0], data.Secret, callers}
	if b.Config.Certificates == config.AutoCertificates {
		b.report.Notef(b.Config.Pos("certificates"), "the sources bring no certificate for their webhooks, so the bundles get one from cert-manager; `certificates: cert-manager` confirms that, and `certificates: none` adds nothing")
	}
}

// webhookCalls returns the objects that call Services in the install namespace,
// and those Services.
func (b *builder) webhookCalls() (callers, services []*object.Object) {
	for _, o := range b.Objects {
		for _, at := range ClientConfigs(o.Root) {
			reference := object.Get(o.Root, at.At("service")...)
			service := b.Resolve(kinds.Service, object.Text(reference, "namespace"), object.Text(reference, "name"))
			if service != nil && service.Namespace() == "" {
				callers = append(callers, o)
				if !slices.Contains(services, service) {
					services = append(services, service)
				}
			}
		}
	}
	return slices.Compact(callers), services
}

// handlesCertificates looks for any way in which the sources fill in caBundle.
func (b *builder) handlesCertificates(callers []*object.Object) bool {
	for _, o := range callers {
		if injection(o.Root) != "" || hasCA(o.Root) || b.configSetsCA(o) || b.MayWrite(o.ID().GroupKind) {
			return true
		}
	}
	return false
}

// shareInjection gives webhooks that came from markers the CA of the manifests'.
func (b *builder) shareInjection(callers []*object.Object) {
	for _, source := range callers {
		for key, value := range object.Fields(source.Root, "metadata", "annotations") {
			for _, o := range b.unserved {
				if isInjection(key, value) && object.Get(o.Root, "metadata", "annotations", key) == nil {
					object.Set(o.Root, object.Copy(value), "metadata", "annotations", key)
				}
			}
		}
	}
}

// certVolume returns the volume that a workload reads its certificate from, or nil.
func (b *builder) certVolume(workload *object.Object) *object.Node {
	volumes := object.Items(workload.Root, kinds.PodSpec(workload.ID().GroupKind).At("volumes")...)
	container := b.mainContainer(workload).Node()
	folders := []string{certFolder}
	for _, flag := range olmrules.CertFlags {
		for _, use := range FindFlag(container, flag) {
			folders = append(folders, path.Clean(use.Value))
		}
	}
	for _, mount := range object.Items(container, "volumeMounts") {
		if i := object.Named(volumes, object.Text(mount, "name")); i >= 0 && slices.Contains(folders, path.Clean(object.Text(mount, "mountPath"))) {
			return volumes[i]
		}
	}
	return nil
}

func (b *builder) mountCertificate(workload *object.Object, secret string) {
	volume := corev1.Volume{Name: "webhook-serving-cert", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secret}}}
	if existing := b.certVolume(workload); existing != nil {
		if object.Text(existing, "secret", "secretName") != secret {
			volume.Name = object.Text(existing, "name")
			*existing = *object.From(volume)
		}
		return
	}
	object.Append(workload.Root, kinds.PodSpec(workload.ID().GroupKind).At("volumes"), object.From(volume))
	object.Append(b.mainContainer(workload).Node(), object.Path{"volumeMounts"}, object.From(corev1.VolumeMount{Name: volume.Name, MountPath: certFolder, ReadOnly: true}))
}
