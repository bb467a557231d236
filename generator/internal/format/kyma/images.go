package kyma

import (
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// The rules here mirror internal/service/image/image.go and contentprovider/manifest.go,
// of kyma-project/modulectl at 902c4f8.

var spelledOut = diag.NewNote("kyma-spelled-out",
	"The Kyma module escapes an environment variable's value, since modulectl would take it for an image.",
	"no action is needed: the container sees the same value")

// withImagesFit goes through all that modulectl takes for an image in an object,
// and returns the object as the module holds it.
func (m *module) withImagesFit(o *object.Object) *object.Object {
	// modulectl goes by the kind's name, whatever its group.
	if kind := o.ID().Kind; kind != kinds.Deployment.Kind && kind != kinds.StatefulSet.Kind {
		return o
	}
	o = &object.Object{Root: object.Copy(o.Root), Pos: o.Pos} // other formats share the plan's tree
	for _, container := range containersOf(o) {
		switch ref := container.Image(); {
		case looksLikeImage(ref) && image.Check(ref) != nil:
			m.report.Errorf(o.Pos,
				"Kyma refuses the image %s of %s, which is not a valid reference; check its name and its digest",
				ref, o.ID())
		case floats(ref) || !isImage(ref):
			m.report.Errorf(o.Pos, "Kyma refuses the image %s of %s; give it a fixed tag", ref, o.ID())
		}
		m.fitVariables(o, container)
	}
	return o
}

// containersOf returns those of a workload, or of another group's kind that has its pod where a Deployment does.
func containersOf(o *object.Object) []workload.Container {
	if workload.Is(o.ID().GroupKind) {
		return workload.Workload{Object: o}.Containers()
	}
	// The two trees share the spec, so that a change to a container is one to o.
	alike := object.New(kinds.Deployment, o.Name())
	if spec := object.Get(o.Root, "spec"); spec != nil {
		object.Set(alike, spec, "spec")
	}
	return workload.Workload{Object: &object.Object{Root: alike, Pos: o.Pos}}.Containers()
}

// separators are what makes modulectl take a variable's value for an image. Alone,
// each is too short for one, so a variable can hold it for the kubelet to put back.
var separators = []corev1.EnvVar{{Name: "BUNDLE_GEN_COLON", Value: ":"}, {Name: "BUNDLE_GEN_AT", Value: "@"}}

// unspellable finds a separator that the kubelet would not put back: one after a $,
// or inside $(...).
var unspellable = regexp.MustCompile(`\$(\([^)]*)?[:@]`)

// fitVariables checks the variables that hold an image, and rewrites those that
// only look like one, such as a URL, since modulectl fails on them.
func (m *module) fitVariables(o *object.Object, c workload.Container) {
	edit := object.Edit(c.Workload.Root)
	var used []corev1.EnvVar
	for _, v := range c.Variables() {
		switch {
		case !looksLikeImage(v.Value):
		case isImage(v.Value):
			if floats(v.Value) {
				m.report.Errorf(o.Pos, "Kyma refuses the image %s in %s of %s; give it a fixed tag",
					v.Value, v.Name, o.ID())
			}
		case unspellable.MatchString(v.Value):
			m.report.Errorf(o.Pos, "Kyma refuses %q in %s of %s, which modulectl takes for a malformed image; "+
				"pass the value as an argument or from a ConfigMap", v.Value, v.Name, o.ID())
		default:
			spelled, needed := spellOut(v.Value)
			used = append(used, needed...)
			edit.Put(v.Path.At("value"), object.String(spelled))
			note := spelledOut.At(o.Pos, "modulectl takes %q in %s of %s for an image, and would fail on it, "+
				"so the Kyma module writes it as %q", v.Value, v.Name, o.ID(), spelled)
			m.report.Note(note.On(o.ID().Label()).Advise("the container sees the same value"))
		}
	}
	// A variable must be defined before those that use it.
	for _, separator := range used {
		if _, isDefined := c.Variable(separator.Name); !isDefined {
			edit.Insert(c.Path.At("env"), 0, object.From(separator))
		}
	}
}

// spellOut returns the value with variables in place of its separators, and those variables.
func spellOut(value string) (spelled string, needed []corev1.EnvVar) {
	for _, separator := range separators {
		if strings.Contains(value, separator.Value) {
			value = strings.ReplaceAll(value, separator.Value, workload.Reference(separator.Name))
			needed = append(needed, separator)
		}
	}
	return value, needed
}

// looksLikeImage reports whether modulectl tries to read the text as an image.
func looksLikeImage(text string) bool {
	return len(text) >= 3 && len(text) <= 256 && strings.ContainsAny(text, ":@") && !strings.ContainsAny(text, " \t\r\n")
}

// bareDigest is what modulectl reads as a digest without an image, and not as a name and a tag.
var bareDigest = regexp.MustCompile(`^(sha256:[0-9a-f]{64}|sha384:[0-9a-f]{96}|sha512:[0-9a-f]{128})$`)

// isImage reports whether the text is a valid reference with a tag or a digest.
func isImage(text string) bool {
	ref := image.Split(text)
	return image.Check(text) == nil && (ref.Tag != "" || ref.Digest != "") && !bareDigest.MatchString(text)
}

// untaggable says why modulectl's check of the version cannot get an image's tag, or returns "".
// It has a parser of its own, which knows a registry only by a dot or a colon.
func untaggable(ref image.Ref) string {
	path := ref.Repository
	if first, rest, found := strings.Cut(path, "/"); found && strings.ContainsAny(first, ".:") {
		path = rest
	}
	switch {
	case ref.Digest != "":
		return "has a digest"
	case len(path) < 2:
		return "has a name of one character"
	case path != strings.ToLower(path):
		return "has upper case in its name"
	}
	return ""
}

func floats(ref string) bool {
	tag := strings.ToLower(image.Split(ref).Tag)
	return tag == "latest" || tag == "main"
}
