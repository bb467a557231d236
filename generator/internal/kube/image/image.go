// Package image takes a container image reference apart and puts it together.
package image

import (
	"fmt"
	"regexp"
	"strings"
)

// Ref is an image reference. The repository includes the registry.
type Ref struct{ Repository, Tag, Digest string }

// Split takes any string apart. It does not check it.
func Split(s string) Ref {
	var ref Ref
	ref.Repository, ref.Digest, _ = strings.Cut(s, "@")
	if i := strings.LastIndex(ref.Repository, ":"); i > strings.LastIndex(ref.Repository, "/") {
		ref.Repository, ref.Tag = ref.Repository[:i], ref.Repository[i+1:]
	}
	return ref
}

func (r Ref) String() string {
	s := r.Repository
	if r.Tag != "" {
		s += ":" + r.Tag
	}
	if r.Digest != "" {
		s += "@" + r.Digest
	}
	return s
}

var reference = regexp.MustCompile(`^(([a-zA-Z0-9][-a-zA-Z0-9.]*|\[[0-9a-fA-F:]+\])(:[0-9]+)?/)?` +
	`[a-z0-9]+([._-]+[a-z0-9]+)*(/[a-z0-9]+([._-]+[a-z0-9]+)*)*` +
	`(:\w[\w.-]{0,127})?(@[a-z0-9]+:[0-9a-f]{32,})?$`)

// Check returns an error unless s is a reference that a kubelet can pull.
func Check(s string) error {
	if !reference.MatchString(s) {
		return fmt.Errorf("invalid image %q; write it like example.com/team/app, with :tag or @sha256:digest if you want one", s)
	}
	return nil
}

// WithVersion gives a reference that has neither tag nor digest the version.
func WithVersion(s, version string) string {
	ref := Split(s)
	if ref.Tag == "" && ref.Digest == "" {
		ref.Tag = strings.ReplaceAll(version, "+", "_") // a tag cannot hold a +
	}
	return ref.String()
}
