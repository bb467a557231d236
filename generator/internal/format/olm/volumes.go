package olm

import (
	"path"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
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

// isCertFolder reports whether OLM mounts its certificate there.
func isCertFolder(folder string) bool {
	return folder == olmrules.WebhookCerts || folder == olmrules.APICerts
}

// volumesOf returns a Deployment's volumes that hold a Secret.
func volumesOf(d *plan.Member, secret string) []workload.Volume {
	return slices.DeleteFunc(podsOf(d).Volumes(), func(v workload.Volume) bool {
		return v.Secret == "" || v.Secret != secret
	})
}

// mountsOf returns the mounts of a volume in all of a Deployment's containers.
func mountsOf(d *plan.Member, volume string) []*object.Node {
	var mounts []*object.Node
	for _, c := range podsOf(d).Containers() {
		for _, mount := range object.Items(c.Node(), "volumeMounts") {
			if object.Text(mount, "name") == volume {
				mounts = append(mounts, mount)
			}
		}
	}
	return mounts
}

// removeItems takes the chosen items out of a list, and the list too if that leaves it empty.
func removeItems(n *object.Node, list string, chosen func(*object.Node) bool) {
	if kept := slices.DeleteFunc(slices.Clone(object.Items(n, list)), chosen); len(kept) > 0 {
		object.Set(n, object.List(kept...), list)
	} else {
		object.Delete(n, list)
	}
}

func removeNamed(n *object.Node, list, name string) {
	removeItems(n, list, func(item *object.Node) bool { return object.Text(item, "name") == name })
}

// clearCertFolders removes what is mounted where OLM mounts its certificate. OLM would
// miss a path with a final slash, and v1 would take the volume from an init container.
func clearCertFolders(d *plan.Member) {
	isInTheWay := func(mount *object.Node) bool { return isCertFolder(path.Clean(object.Text(mount, "mountPath"))) }
	for _, c := range podsOf(d).Containers() {
		if c.IsInit() {
			continue
		}
		mounts := c.Mounts()
		removeItems(c.Node(), "volumeMounts", isInTheWay)
		for _, mount := range mounts {
			if len(mountsOf(d, mount.Volume.Name)) == 0 {
				removeNamed(podsOf(d).Pod(), "volumes", mount.Volume.Name)
			}
		}
	}
}

// replaceServingSecrets mounts OLM's certificate in place of one that OpenShift would
// have issued for a Service that the bundle leaves out. Pods would wait for it forever.
func (w *writer) replaceServingSecrets(d *plan.Member) {
	for _, r := range w.routes {
		if r.server != d || slices.Contains(w.union.Members, r.service) {
			continue
		}
		for _, volume := range volumesOf(d, object.Text(r.service.Root, annotationsPath.At(servingSecret)...)) {
			object.Set(d.Root, object.String(olmrules.SecretName(d.Name())), volume.Path.At("secret", "secretName")...)
		}
	}
}

// freeVolumeName renames a volume that OLM would replace for its name alone. A Secret
// under that name is most likely the serving certificate, which OLM should replace.
func (w *writer) freeVolumeName(d *plan.Member, name string) {
	volumes := map[string]workload.Volume{}
	for _, v := range podsOf(d).Volumes() {
		volumes[v.Name] = v
	}
	volume, exists := volumes[name]
	if !exists {
		return
	}
	if volume.Secret != "" && volume.Secret != olmrules.SecretName(d.Name()) {
		note := noteOn(replacedCertificate, d, "OLM replaces the volume %s of %s with its own certificate", name, d.ID())
		w.report.Note(note.Advise("if the pod needs the Secret %s, give the volume another name", volume.Secret))
		return
	}
	free := kinds.Free("own-"+name, func(name string) bool { return volumes[name].Name != "" })
	for _, mount := range mountsOf(d, name) {
		object.Set(mount, object.String(free), "name")
	}
	object.Set(d.Root, object.String(free), volume.Path.At("name")...)
}
