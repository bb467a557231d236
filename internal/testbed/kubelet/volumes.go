package kubelet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
)

const accountFolder = "/var/run/secrets/kubernetes.io/serviceaccount"

// mount is a volume, or a part of one, at a path of the container.
type mount struct {
	path, subPath string
	source        corev1.VolumeSource
}

// volumes keeps the files of a container's mounts in its root folder.
type volumes struct {
	container *Container
	// root lets no path lead out of the folder.
	root   *os.Root
	mounts []mount
	// given are the user's files, which win over the volumes'. written is what the folder has, by path.
	given, written data
	tokens         map[string]string
}

func newVolumes(c *Container, dir string) (*volumes, error) {
	root, err := os.OpenRoot(dir)
	return &volumes{container: c, root: root, given: data{}, written: data{}, tokens: map[string]string{}}, err
}

func (v *volumes) close() { _ = v.root.Close() }

// create writes the files for the first time.
func (v *volumes) create(ctx context.Context) error {
	c := v.container
	for _, folder := range []string{"/tmp", home} {
		if err := v.makeFolder(folder); err != nil {
			return err
		}
	}
	for target, source := range c.options.Files {
		if err := v.readGiven(path.Clean(target), source); err != nil {
			return err
		}
	}
	account, err := kubeapi.ServiceAccounts.Get(ctx, c.plane.Client, c.Pod.Namespace, c.Pod.Spec.ServiceAccountName)
	if err != nil {
		return err
	}
	v.mounts = mountsOf(c.Pod, c.Spec, account)
	return v.sync(ctx)
}

func (v *volumes) readGiven(target, source string) error {
	source, err := filepath.EvalSymlinks(source)
	if err != nil {
		return err
	}
	return filepath.WalkDir(source, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			return fmt.Errorf("%s is no plain file, and cannot be copied into the container", file)
		}
		below := filepath.ToSlash(strings.TrimPrefix(file, source))
		v.given[target+below], err = os.ReadFile(file)
		return err
	})
}

// mountsOf returns the container's mounts, and that of the account's token.
func mountsOf(pod *corev1.Pod, container corev1.Container, account *corev1.ServiceAccount) []mount {
	var mounts []mount
	for _, m := range container.VolumeMounts {
		for _, volume := range pod.Spec.Volumes {
			if volume.Name == m.Name {
				mounts = append(mounts, mount{path.Join("/", m.MountPath), m.SubPath, volume.VolumeSource})
			}
		}
	}
	wanted := pod.Spec.AutomountServiceAccountToken
	if wanted == nil {
		wanted = account.AutomountServiceAccountToken
	}
	if wanted != nil && !*wanted || slices.ContainsFunc(mounts, func(m mount) bool { return m.path == accountFolder }) {
		return mounts
	}
	namespace := corev1.DownwardAPIVolumeFile{
		Path:     "namespace",
		FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.namespace"},
	}
	token := corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{
		{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: "token"}},
		{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: corev1.LocalObjectReference{Name: "kube-root-ca.crt"}}},
		{DownwardAPI: &corev1.DownwardAPIProjection{Items: []corev1.DownwardAPIVolumeFile{namespace}}},
	}}
	return append(mounts, mount{path: accountFolder, source: corev1.VolumeSource{Projected: &token}})
}

func (v *volumes) sync(ctx context.Context) error {
	wanted := data{}
	for _, m := range v.mounts {
		files, err := v.sources(ctx).files(m.source)
		if _, lacks := errors.AsType[*Lacking](err); lacks && v.isGiven(m.path) {
			continue
		}
		if err != nil {
			return blame(err, func(l *Lacking) { l.Path = m.path })
		}
		placed := m.place(files)
		if _, isFile := placed[m.path]; !isFile && v.given[m.path] == nil {
			if err := v.makeFolder(m.path); err != nil {
				return err
			}
		}
		maps.Copy(wanted, placed)
	}
	maps.Copy(wanted, v.given)
	return v.write(wanted)
}

// isGiven reports whether the user has files for a mount.
func (v *volumes) isGiven(folder string) bool {
	for file := range v.given {
		if strings.HasPrefix(file+"/", folder+"/") {
			return true
		}
	}
	return false
}

// place returns a volume's files by their paths in the container.
func (m mount) place(files data) data {
	placed := data{}
	for name, content := range files {
		below, isMounted := name, true
		if m.subPath != "" {
			below, isMounted = strings.CutPrefix(name+"/", path.Clean(m.subPath)+"/")
		}
		if isMounted {
			placed[path.Join(m.path, below)] = content
		}
	}
	return placed
}

func (v *volumes) makeFolder(folder string) error { return v.root.MkdirAll("."+folder, 0o755) }

// write replaces each file that has changed in one step, so that the process never reads half of one.
func (v *volumes) write(wanted data) error {
	for _, file := range slices.Sorted(maps.Keys(wanted)) {
		if former, exists := v.written[file]; exists && bytes.Equal(former, wanted[file]) {
			continue
		}
		const staged = ".staged"
		err := errors.Join(v.makeFolder(path.Dir(file)), v.root.WriteFile(staged, wanted[file], 0o755))
		if err == nil {
			err = v.root.Rename(staged, "."+file)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s into the container: %w", file, err)
		}
	}
	v.written = wanted
	return nil
}

func (v *volumes) sources(ctx context.Context) sources {
	c := v.container
	return sources{
		pod:       c.Pod,
		container: c.Spec,
		stored: func(kind, name string) (data, error) {
			found, err := read(ctx, c.plane.Client, kind, c.Pod.Namespace, name)
			if apierrors.IsNotFound(err) {
				return nil, nil
			}
			return found, err
		},
		token: func(audience string) (token string, err error) {
			if v.tokens[audience] == "" {
				account := c.Pod.Spec.ServiceAccountName
				v.tokens[audience], err = c.plane.Token(ctx, c.Pod.Namespace, account, strings.Fields(audience)...)
			}
			return v.tokens[audience], err
		},
	}
}

func read(ctx context.Context, client *kubeapi.Client, kind, namespace, name string) (data, error) {
	found := data{}
	switch kind {
	case secretKind:
		secret, err := kubeapi.Secrets.Get(ctx, client, namespace, name)
		if err != nil {
			return nil, err
		}
		maps.Copy(found, secret.Data)
	case configMapKind:
		configMap, err := kubeapi.ConfigMaps.Get(ctx, client, namespace, name)
		if err != nil {
			return nil, err
		}
		maps.Copy(found, configMap.BinaryData)
		for key, text := range configMap.Data {
			found[key] = []byte(text)
		}
	case claimKind: // it is new, and so empty
		if _, err := kubeapi.Claims.Get(ctx, client, namespace, name); err != nil {
			return nil, err
		}
	}
	return found, nil
}
