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

// Split cuts a text at a reference's separators, and does not check it. The library's
// parser would refuse a source's placeholder, such as app:${TAG}, which the config's
// image replaces once its repository is recognised.
func Split(s string) Ref {
	name, digest, _ := strings.Cut(s, "@")
	ref := Ref{Repository: name, Digest: digest}
	if colon := strings.LastIndex(name, ":"); colon > strings.LastIndex(name, "/") { // or it is a registry's port
		ref.Repository = name[:colon]
		ref.Tag = name[colon+1:]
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
	if _, err := reference.ParseNormalizedNamed(withPlainRegistry(s)); err != nil {
		return fmt.Errorf(
			"invalid image %q; write it like example.com/team/app, in lower case, "+
				"with :tag or @sha256:digest if you want one", s)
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

// withPlainRegistry makes a domain of the two forms of a registry that the kubelet's later
// release of the library's grammar adds: an IPv6 address, and a word with upper case.
func withPlainRegistry(s string) string {
	first, rest, found := strings.Cut(s, "/")
	switch {
	case found && ipv6Registry.MatchString(first):
		return "registry.example/" + rest
	case found && first != strings.ToLower(first) && !strings.ContainsAny(first, ".:"):
		return first + ".example/" + rest
	}
	return s
}
