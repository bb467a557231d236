package olm

import (
	"path"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
)

// servingSecret is the annotation with which a Service asks OpenShift for a certificate.
const servingSecret = "service.beta.openshift.io/serving-cert-secret-name"

// yieldToCertificates makes room for the two volumes that OLM adds to a server's pods.
func (w *writer) yieldToCertificates() {
	for _, d := range w.deployments {
		if len(w.served(d)) == 0 {
			continue
		}
		clearCertFolders(d)
		w.replaceServingSecrets(d)
		w.freeVolumeName(d, olmrules.WebhookVolume)
		w.freeVolumeName(d, olmrules.APIVolume)
	}
}

func podOf(d *item) *object.Node { return object.Get(d.Root, kinds.PodSpec(kinds.Deployment)...) }

// mountsOf returns the mounts of a volume in all of a Deployment's containers.
func mountsOf(d *item, volume string) []*object.Node {
	var mounts []*object.Node
	for _, c := range bundle.Containers(d.Object) {
		for _, mount := range object.Items(c.Node(), "volumeMounts") {
			if object.Text(mount, "name") == volume {
				mounts = append(mounts, mount)
			}
		}
	}
	return mounts
}

// clearCertFolders removes what is mounted where OLM mounts its certificate. OLM would
// miss a path with a final slash, and v1 would take the volume from an init container.
func clearCertFolders(d *item) {
	pod := podOf(d)
	for _, container := range object.Items(pod, "containers") {
		for i, mount := range slices.Backward(slices.Clone(object.Items(container, "volumeMounts"))) {
			folder := path.Clean(object.Text(mount, "mountPath"))
			if folder != olmrules.WebhookCerts && folder != olmrules.APICerts {
				continue
			}
			object.Delete(container, object.Path{"volumeMounts"}.Index(i)...)
			if volume := object.Text(mount, "name"); len(mountsOf(d, volume)) == 0 {
				removeNamed(pod, "volumes", volume)
			}
		}
		if len(object.Items(container, "volumeMounts")) == 0 {
			object.Delete(container, "volumeMounts")
		}
	}
}

// replaceServingSecrets mounts OLM's certificate in place of one that OpenShift would
// have issued for a Service that the bundle leaves out. Pods would wait for it forever.
func (w *writer) replaceServingSecrets(d *item) {
	for _, r := range w.routes {
		secret := object.Text(r.service.Root, "metadata", "annotations", servingSecret)
		if r.server != d || secret == "" || slices.Contains(w.items, r.service) {
			continue
		}
		for _, volume := range object.Items(podOf(d), "volumes") {
			if object.Text(volume, "secret", "secretName") == secret {
				object.Set(volume, object.String(olmrules.SecretName(d.Name())), "secret", "secretName")
			}
		}
	}
}

// freeVolumeName renames a volume that OLM would replace for its name alone. A Secret
// under that name is most likely the serving certificate, which OLM should replace.
func (w *writer) freeVolumeName(d *item, name string) {
	volumes := object.Items(podOf(d), "volumes")
	i := object.Named(volumes, name)
	if i < 0 {
		return
	}
	secret := object.Text(volumes[i], "secret", "secretName")
	if secret != "" && secret != olmrules.SecretName(d.Name()) {
		w.report.Notef(d.Pos, "OLM replaces the volume %s of %s with its own certificate; "+
			"if the pod needs the Secret %s, give the volume another name", name, d.ID(), secret)
		return
	}
	free := kinds.Free("own-"+name, func(name string) bool { return object.Named(volumes, name) >= 0 })
	for _, named := range append(mountsOf(d, name), volumes[i]) {
		object.Set(named, object.String(free), "name")
	}
}
