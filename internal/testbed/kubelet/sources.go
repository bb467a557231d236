package kubelet

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

const loopback = "127.0.0.1"

// data is the keys of a Secret or a ConfigMap, or the files of a volume.
type data map[string][]byte

// sources is what a pod's variables and volumes are made from.
type sources struct {
	pod       *corev1.Pod
	container corev1.Container
	// stored returns the Secret or ConfigMap of a name, or nil if there is none.
	stored func(kind, name string) (data, error)
	token  func(audience string) (string, error)
}

const (
	secretKind    = "Secret"
	configMapKind = "ConfigMap"
)

func isTrue(optional *bool) bool { return optional != nil && *optional }

// blame says in a Lacking error who lacks it.
func blame(err error, fill func(*Lacking)) error {
	if lacking, ok := errors.AsType[*Lacking](err); ok {
		fill(lacking)
	}
	return err
}

// keys returns those of an object that the items name, under their paths, or all if there are no items.
func (s sources) keys(kind, name string, items []corev1.KeyToPath, optional *bool) (data, error) {
	all, err := s.stored(kind, name)
	switch {
	case err != nil:
		return nil, err
	case all == nil && !isTrue(optional):
		return nil, &Lacking{What: kind + "/" + name}
	case len(items) == 0:
		return all, nil
	}
	chosen := data{}
	for _, item := range items {
		value, isSet := all[item.Key]
		if isSet {
			chosen[item.Path] = value
		} else if !isTrue(optional) {
			return nil, &Lacking{What: fmt.Sprintf("the key %s of %s/%s", item.Key, kind, name)}
		}
	}
	return chosen, nil
}

func (s sources) whole(from corev1.EnvFromSource) (data, error) {
	switch {
	case from.SecretRef != nil:
		return s.keys(secretKind, from.SecretRef.Name, nil, from.SecretRef.Optional)
	case from.ConfigMapRef != nil:
		return s.keys(configMapKind, from.ConfigMapRef.Name, nil, from.ConfigMapRef.Optional)
	}
	return nil, nil
}

func (s sources) value(from *corev1.EnvVarSource) (value string, isSet bool, err error) {
	key := func(kind, name, key string, optional *bool) (string, bool, error) {
		found, err := s.keys(kind, name, []corev1.KeyToPath{{Key: key, Path: key}}, optional)
		value, isSet := found[key]
		return string(value), isSet, err
	}
	switch {
	case from.FieldRef != nil:
		return s.field(from.FieldRef.FieldPath), true, nil
	case from.ResourceFieldRef != nil:
		return s.resource(from.ResourceFieldRef), true, nil
	case from.SecretKeyRef != nil:
		ref := from.SecretKeyRef
		return key(secretKind, ref.Name, ref.Key, ref.Optional)
	case from.ConfigMapKeyRef != nil:
		ref := from.ConfigMapKeyRef
		return key(configMapKind, ref.Name, ref.Key, ref.Optional)
	}
	return "", false, &Lacking{What: "a file of an init container"}
}

// field returns what the downward API has for a path, which the API server has checked.
func (s sources) field(path string) string {
	path, key, hasKey := strings.Cut(strings.TrimSuffix(path, "']"), "['")
	pairs := func(all map[string]string) string {
		if hasKey {
			return all[key]
		}
		var lines []string
		for _, name := range slices.Sorted(maps.Keys(all)) {
			lines = append(lines, name+"="+strconv.Quote(all[name]))
		}
		return strings.Join(lines, "\n")
	}
	switch path {
	case "metadata.name":
		return s.pod.Name
	case "metadata.namespace":
		return s.pod.Namespace
	case "metadata.uid":
		return string(s.pod.UID)
	case "metadata.labels":
		return pairs(s.pod.Labels)
	case "metadata.annotations":
		return pairs(s.pod.Annotations)
	case "spec.serviceAccountName":
		return s.pod.Spec.ServiceAccountName
	case "spec.nodeName":
		return "localhost"
	}
	return loopback // the pod's addresses and the node's
}

// node is what a container without a limit may use.
var node = corev1.ResourceList{
	corev1.ResourceCPU:              resource.MustParse("2"),
	corev1.ResourceMemory:           resource.MustParse("4Gi"),
	corev1.ResourceEphemeralStorage: resource.MustParse("10Gi"),
}

// resource returns a limit or a request in the divisor's units, rounded up.
func (s sources) resource(ref *corev1.ResourceFieldSelector) string {
	container := s.container
	for _, other := range s.pod.Spec.Containers {
		if other.Name == ref.ContainerName {
			container = other
		}
	}
	list, name, _ := strings.Cut(ref.Resource, ".")
	amount := container.Resources.Requests[corev1.ResourceName(name)]
	if list == "limits" {
		if amount = container.Resources.Limits[corev1.ResourceName(name)]; amount.IsZero() {
			amount = node[corev1.ResourceName(name)]
		}
	}
	divisor := ref.Divisor
	if divisor.IsZero() {
		divisor = resource.MustParse("1")
	}
	return strconv.FormatInt((amount.MilliValue()+divisor.MilliValue()-1)/divisor.MilliValue(), 10)
}

// files returns those of a volume.
func (s sources) files(volume corev1.VolumeSource) (data, error) {
	switch {
	case volume.EmptyDir != nil, volume.Ephemeral != nil:
		return nil, nil
	case volume.Secret != nil:
		return s.keys(secretKind, volume.Secret.SecretName, volume.Secret.Items, volume.Secret.Optional)
	case volume.ConfigMap != nil:
		return s.keys(configMapKind, volume.ConfigMap.Name, volume.ConfigMap.Items, volume.ConfigMap.Optional)
	case volume.DownwardAPI != nil:
		return s.downward(volume.DownwardAPI.Items), nil
	case volume.Projected != nil:
		return s.projected(volume.Projected.Sources)
	case volume.PersistentVolumeClaim != nil:
		return s.keys(claimKind, volume.PersistentVolumeClaim.ClaimName, nil, nil)
	case volume.HostPath != nil:
		return nil, &Lacking{What: "the node's " + volume.HostPath.Path}
	}
	return nil, &Lacking{What: "storage outside the API server"}
}

const claimKind = "PersistentVolumeClaim"

func (s sources) downward(items []corev1.DownwardAPIVolumeFile) data {
	files := data{}
	for _, item := range items {
		if item.FieldRef != nil {
			files[item.Path] = []byte(s.field(item.FieldRef.FieldPath))
		} else {
			files[item.Path] = []byte(s.resource(item.ResourceFieldRef))
		}
	}
	return files
}

func (s sources) projected(projections []corev1.VolumeProjection) (data, error) {
	all := data{}
	for _, p := range projections {
		files, err := s.projection(p)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, files)
	}
	return all, nil
}

func (s sources) projection(p corev1.VolumeProjection) (data, error) {
	switch {
	case p.Secret != nil:
		return s.keys(secretKind, p.Secret.Name, p.Secret.Items, p.Secret.Optional)
	case p.ConfigMap != nil:
		return s.keys(configMapKind, p.ConfigMap.Name, p.ConfigMap.Items, p.ConfigMap.Optional)
	case p.DownwardAPI != nil:
		return s.downward(p.DownwardAPI.Items), nil
	case p.ServiceAccountToken != nil:
		token, err := s.token(p.ServiceAccountToken.Audience)
		return data{p.ServiceAccountToken.Path: []byte(token)}, err
	}
	return nil, &Lacking{What: "a certificate or a trust bundle from a kubelet"}
}
