// Package image takes a container image reference apart and puts it together.
package image

import (
	// A digest is valid only if its algorithm is linked.
	_ "crypto/sha256"
	_ "crypto/sha512"
	"fmt"
	"regexp"
	"strings"

	"go.podman.io/image/v5/docker/reference"
)

// Ref is an image reference. The repository includes the registry, if that is written.
type Ref struct{ Repository, Tag, Digest string }

// Split takes a reference apart. A text that is none is all Repository.
func Split(s string) Ref {
	ref := Ref{Repository: s}
	named, err := parse(s)
	if err != nil {
		return ref
	}
	// The library's own name has docker.io filled in, so the repository is what is left of s.
	if digested, ok := named.(reference.Digested); ok {
		ref.Digest = digested.Digest().String()
		ref.Repository = strings.TrimSuffix(ref.Repository, "@"+ref.Digest)
	}
	if tagged, ok := named.(reference.Tagged); ok {
		ref.Tag = tagged.Tag()
		ref.Repository = strings.TrimSuffix(ref.Repository, ":"+ref.Tag)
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

// Check returns an error unless s is a reference that a kubelet can pull.
func Check(s string) error {
	if _, err := parse(s); err != nil {
		return fmt.Errorf(
			"invalid image %q; write it like example.com/team/app, with :tag or @sha256:digest if you want one", s)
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

var ipv6Registry = regexp.MustCompile(`^\[[0-9a-fA-F:]+\](:[0-9]+)?$`)

// parse reads a reference as the kubelet does. That has a later release of the library's
// grammar, with two more forms of a registry, so those are first made a plain domain.
func parse(s string) (reference.Named, error) {
	if first, rest, found := strings.Cut(s, "/"); found {
		switch {
		case ipv6Registry.MatchString(first):
			s = "registry.example/" + rest
		case first != strings.ToLower(first) && !strings.ContainsAny(first, ".:"):
			s = first + ".example/" + rest
		}
	}
	return reference.ParseNormalizedNamed(s)
}
