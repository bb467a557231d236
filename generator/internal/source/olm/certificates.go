package olm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
)

// apiFiles are the certificate's files at OLM's second place.
var apiFiles = []corev1.KeyToPath{{Key: "tls.crt", Path: "apiserver.crt"}, {Key: "tls.key", Path: "apiserver.key"}}

// mountCertificates mounts the serving certificate as OLM does: at both of its places,
// in every container, since a binary may have either built in. The Bundle issues one
// Secret for all servers, under the name that it finds mounted.
func (r *reader) mountCertificates(cfg *config.Head) {
	servers := r.servers
	if !cfg.IssuesCertificates() {
		servers = slices.DeleteFunc(slices.Clone(servers), func(o *object.Object) bool { return !namesAPICerts(o) })
	}
	secret := ""
	for _, server := range servers {
		secret = cmp.Or(secret, secretOf(server))
	}
	secret = cmp.Or(secret, kinds.NameFor(kinds.Secret, cmp.Or(cfg.Name, r.settings.Name)+"-webhook-cert"))
	for _, server := range servers {
		mountCertificate(server, secret)
	}
}

func mountCertificate(server *object.Object, secret string) {
	pod := object.Get(server.Root, podSpec...)
	first := corev1.SecretVolumeSource{SecretName: secret}
	second := corev1.SecretVolumeSource{SecretName: secret, Items: apiFiles}
	mount := corev1.VolumeMount{Name: olmrules.WebhookVolume, MountPath: olmrules.WebhookCerts}
	if !namesAPICerts(server) {
		// Most binaries never look there, so a user who brings another Secret is not held up.
		second.Optional = new(true)
		mount = corev1.VolumeMount{Name: "webhook-serving-cert", MountPath: olmrules.WebhookCerts, ReadOnly: true}
	}
	for _, volume := range flaggedVolumes(pod) {
		object.Set(volume, object.String(secret), "secret", "secretName")
	}
	if object.Named(object.Items(pod, "volumes"), olmrules.WebhookVolume) >= 0 {
		setVolume(pod, olmrules.WebhookVolume, first) // OLM replaces it, wherever it is mounted
	}
	mountEverywhere(pod, mount, first)
	mountEverywhere(pod, corev1.VolumeMount{Name: olmrules.APIVolume, MountPath: olmrules.APICerts}, second)
}

func namesAPICerts(server *object.Object) bool {
	containers := object.Get(server.Root, podSpec.At("containers")...)
	return strings.Contains(string(object.JSON(containers)), olmrules.APICerts)
}

// secretOf returns the name that a server suggests for its certificate's Secret, or "".
func secretOf(server *object.Object) string {
	if namesAPICerts(server) {
		return olmrules.SecretName(server.Name())
	}
	pod := object.Get(server.Root, podSpec...)
	volumes := flaggedVolumes(pod)
	for _, container := range object.Items(pod, "containers") {
		volumes = append(volumes, volumeAt(pod, container, olmrules.WebhookCerts))
	}
	secret := ""
	for _, volume := range volumes {
		secret = cmp.Or(secret, object.Text(volume, "secret", "secretName"))
	}
	return secret
}

// flaggedVolumes returns the Secrets' volumes that a flag names as the certificate's folder.
func flaggedVolumes(pod *object.Node) []*object.Node {
	var volumes []*object.Node
	for _, container := range object.Items(pod, "containers") {
		words := slices.Concat(object.Texts(container, "command"), object.Texts(container, "args"))
		for i, word := range words {
			flag, folder, joined := strings.Cut(word, "=")
			if !slices.Contains(olmrules.CertFlags, flag) {
				continue
			}
			if !joined && i+1 < len(words) {
				folder = words[i+1]
			}
			if volume := volumeAt(pod, container, path.Clean(folder)); object.Get(volume, "secret") != nil {
				volumes = append(volumes, volume)
			}
		}
	}
	return volumes
}

// mountAt returns a container's mount at a folder, or nil.
func mountAt(container *object.Node, folder string) *object.Node {
	for _, mount := range object.Items(container, "volumeMounts") {
		if path.Clean(object.Text(mount, "mountPath")) == folder {
			return mount
		}
	}
	return nil
}

// volumeAt returns the volume that a container mounts at a folder, or nil.
func volumeAt(pod, container *object.Node, folder string) *object.Node {
	return object.NamedItem(object.Items(pod, "volumes"), object.Text(mountAt(container, folder), "name"))
}

// mountEverywhere gives each container the mount. Where one has a mount at that
// place already, its volume takes the Secret.
func mountEverywhere(pod *object.Node, mount corev1.VolumeMount, source corev1.SecretVolumeSource) {
	for _, container := range object.Items(pod, "containers") {
		if mountAt(container, mount.MountPath) == nil {
			object.Append(container, object.Path{"volumeMounts"}, object.From(mount))
		}
		setVolume(pod, object.Text(mountAt(container, mount.MountPath), "name"), source)
	}
}

// setVolume adds a volume or replaces it, unless it has the Secret's files as they are.
func setVolume(pod *object.Node, name string, source corev1.SecretVolumeSource) {
	volume := object.From(corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{Secret: &source}})
	volumes := object.Items(pod, "volumes")
	switch i := object.Named(volumes, name); {
	case i < 0:
		object.Append(pod, object.Path{"volumes"}, volume)
	case source.Items != nil || object.Text(volumes[i], "secret", "secretName") != source.SecretName:
		volumes[i] = volume
	}
}
