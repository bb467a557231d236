package bundle

import (
	"cmp"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
)

var addedCertificate = diag.NewNote("added-certificate",
	"The webhooks have no certificate, so the bundles ask cert-manager for one.",
	"confirm it with `certificates: cert-manager`, or set `certificates: none` and provide a certificate yourself")

// Serving is the certificate handling that we supplied for the webhooks.
type Serving struct {
	// Issuer is nil if the user's template has none.
	Issuer, Certificate *object.Object
	// Secret is the name of the Secret that the workloads mount.
	Secret string
	// Callers are the objects that need the certificate's CA.
	Callers []*object.Object
}

// certificateData is what webhooks/certificate.yaml can use.
type certificateData struct {
	Name, App, Issuer, Secret string
	DNSNames                  []string
}

// supplyCertificate adds a cert-manager certificate for webhooks whose sources
// bring no handling of their own. It returns nil if it added none.
func supplyCertificate(cfg *config.Config, set *Set, fromMarkers []*object.Object, report *diag.Report) *Serving {
	callers, services := webhookCalls(set)
	if len(callers) == 0 || cfg.Certificates == config.NoCertificates {
		return nil
	}
	if cfg.Certificates == config.AutoCertificates && handlesCertificates(cfg, set, callers) {
		shareInjection(callers, fromMarkers)
		return nil
	}

	data := certificateData{
		Name:   set.freeName(object.ID{GroupKind: kinds.Certificate, Name: set.ownName(kinds.Certificate, "-webhook")}),
		App:    cfg.Name,
		Issuer: set.freeName(object.ID{GroupKind: kinds.Issuer, Name: set.ownName(kinds.Issuer, "-selfsigned")}),
	}
	var servers []workload.Container
	for _, service := range services {
		host := service.Name() + "." + set.SourceNamespace + ".svc"
		data.DNSNames = append(data.DNSNames, host, host+".cluster.local")
		for _, w := range set.SelectedBy(service) {
			servers = append(servers, MainContainer(cfg, w))
		}
	}
	for _, server := range servers {
		volume, _ := certificateVolume(set, server)
		data.Secret = cmp.Or(data.Secret, volume.Secret)
	}
	data.Secret = cmp.Or(data.Secret, set.ownName(kinds.Secret, "-webhook-cert"))
	for _, server := range servers {
		mountCertificate(set, server, data.Secret)
	}

	id := object.ID{GroupKind: kinds.Certificate, Name: data.Name}
	certificate := supply(cfg, set, "webhooks/certificate.yaml", data, id, report)
	if certificate == nil {
		return nil
	}
	caSource := set.SourceNamespace + "/" + data.Name
	for _, o := range callers {
		object.Set(o.Root, object.String(caSource), "metadata", "annotations", webhook.InjectCA)
	}
	if cfg.Certificates == config.AutoCertificates {
		const message = "the sources have no certificate for their webhooks, so the bundles get one from cert-manager"
		report.Note(addedCertificate.At(cfg.Pos("certificates"), message).
			Advise("`certificates: cert-manager` confirms that, and `certificates: none` adds nothing"))
	}
	issuer := set.Find(kinds.Issuer, "", data.Issuer)
	return &Serving{Issuer: issuer, Certificate: certificate, Secret: data.Secret, Callers: callers}
}

// webhookCalls returns the objects that call Services in the install namespace, and those Services.
func webhookCalls(set *Set) (callers, services []*object.Object) {
	for _, o := range set.Objects {
		for _, call := range webhook.Calls(o.Root) {
			service := set.Resolve(kinds.Service, call.Namespace(), call.Name())
			if service == nil || service.Namespace() != "" {
				continue
			}
			callers = append(callers, o)
			if !slices.Contains(services, service) {
				services = append(services, service)
			}
		}
	}
	return slices.Compact(callers), services
}

// handlesCertificates looks for any way in which the sources fill in caBundle.
func handlesCertificates(cfg *config.Config, set *Set, callers []*object.Object) bool {
	access := set.access()
	return slices.ContainsFunc(callers, func(o *object.Object) bool {
		return webhook.Injection(o.Root) != "" || hasCA(o.Root) || configSetsCA(cfg, o) ||
			access.MayWrite(o.ID().GroupKind)
	})
}

// shareInjection gives webhooks that came from markers the CA of the manifests'.
func shareInjection(callers, fromMarkers []*object.Object) {
	for _, source := range callers {
		for key, value := range object.Fields(source.Root, "metadata", "annotations") {
			for _, o := range fromMarkers {
				if webhook.IsInjection(key, value) && object.Get(o.Root, "metadata", "annotations", key) == nil {
					object.Set(o.Root, object.Copy(value), "metadata", "annotations", key)
				}
			}
		}
	}
}

// certificateVolume returns the volume that a container reads its certificate from, and whether there is one.
func certificateVolume(set *Set, server workload.Container) (workload.Volume, bool) {
	folders := []string{olmrules.WebhookCerts}
	flags := server.Flags()
	for _, flag := range olmrules.CertFlags {
		for _, use := range flags.Uses(flag) {
			folders = append(folders, path.Clean(use.Value))
		}
	}
	for _, mount := range server.Mounts() {
		if slices.Contains(folders, mount.Folder) {
			return mount.Volume, true
		}
	}
	// A certificate that a chart generates for this container is for its webhooks, wherever it is mounted.
	generated := slices.DeleteFunc(server.Mounts(), func(mount workload.Mount) bool {
		secret := set.Find(kinds.Secret, server.Workload.Namespace(), mount.Volume.Secret)
		isKey := func(field object.Path) bool { return field.Last() == corev1.TLSPrivateKeyKey }
		return secret == nil || !slices.ContainsFunc(chart.Varying(secret), isKey)
	})
	if len(generated) == 1 {
		return generated[0].Volume, true
	}
	return workload.Volume{}, false
}

func mountCertificate(set *Set, server workload.Container, secret string) {
	w := server.Workload
	volume := corev1.Volume{Name: "webhook-serving-cert"}
	volume.Secret = &corev1.SecretVolumeSource{SecretName: secret}
	switch existing, isMounted := certificateVolume(set, server); {
	case !isMounted:
		mount := corev1.VolumeMount{Name: volume.Name, MountPath: olmrules.WebhookCerts, ReadOnly: true}
		object.Append(w.Root, w.PodPath().At("volumes"), object.From(volume))
		object.Append(w.Root, server.Path.At("volumeMounts"), object.From(mount))
	case existing.Secret != secret:
		volume.Name = existing.Name
		object.Set(w.Root, object.From(volume), existing.Path...)
	}
}
