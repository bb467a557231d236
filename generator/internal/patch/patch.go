// Package patch is the config's `patches:`. It takes each entry and gives a
// Patch that knows its targets and changes their trees.
package patch

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
)

// Patch is a JSON patch if its body is a list, else a strategic merge patch.
type Patch struct {
	Pos diag.Pos
	// Scope is empty for a patch that holds in both.
	Scope install.Scope
	// Shared is set in the chart's own plan, for a patch that another plan checks.
	Shared bool
	target string
	body   *object.Node
}

// Read returns the patches that the config lists under a key.
func Read(cfg *config.Config, key string, entries []config.Patch, report *diag.Report) []Patch {
	var patches []Patch
	for i, entry := range entries {
		p := Patch{Pos: cfg.Pos(config.Item(key, i)), Scope: entry.Scope, Shared: entry.Shared, target: entry.Target}
		if err := p.read(cfg, entry); err != nil {
			report.Errorf(p.Pos, "%w", err)
			continue
		}
		patches = append(patches, p)
	}
	return patches
}

func (p *Patch) read(cfg *config.Config, entry config.Patch) error {
	p.body = entry.Patch
	if entry.Path != "" || object.IsString(entry.Patch) {
		file, text := "the patch", []byte(object.Text(entry.Patch))
		var err error
		if entry.Path != "" {
			file = cfg.Path(entry.Path)
			text, err = cfg.ReadFile(entry.Path)
		}
		docs, parseErr := object.Parse(file, text)
		if err = errors.Join(err, parseErr); err != nil {
			return err
		}
		if len(docs) != 1 {
			return fmt.Errorf("%s holds %d documents; give each patch an entry of its own", file, len(docs))
		}
		p.body = docs[0]
	}
	if id := object.IDOf(p.body); p.target == "" && id.Kind != "" && id.Name != "" {
		p.target = id.Kind + "/" + id.Name
	}
	if p.target == "" || !object.IsList(p.body) && !object.IsMap(p.body) {
		return errors.New("a patch must be a list of operations or a part of an object, and have a target such as Deployment/widget")
	}
	// They only say which object is meant.
	p.body = object.Copy(p.body)
	for _, field := range []object.Path{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		object.Delete(p.body, field...)
	}
	return nil
}

// Matches reports whether the object is one of the patch's targets.
func (p Patch) Matches(id object.ID) bool { return id.Matches(p.target) }

// Unmatched reports a patch that matched none of the objects.
func (p Patch) Unmatched(objects []object.ID, report *diag.Report) {
	var names []string
	for _, id := range objects {
		if id.GroupKind != kinds.CRD || strings.HasPrefix(p.target, id.Kind) {
			names = append(names, id.Kind+"/"+id.Name)
		}
	}
	if p.Shared {
		report.Notef(p.Pos, "the chart has no %s, so the patch holds in the other formats only; if the chart's has another name, put * in the target", p.target)
	} else {
		report.Errorf(p.Pos, "the patch matches nothing: there is no %s%s", p.target, diag.Suggest(p.target, names))
	}
}

// Deletes reports whether the patch removes its targets.
func (p Patch) Deletes() bool { return object.Text(p.body, "$patch") == "delete" }

// Apply returns the patched tree.
func (p Patch) Apply(tree *object.Node) (*object.Node, error) {
	id := object.IDOf(tree)
	data, err := p.apply(id.GroupKind, object.JSON(tree), object.JSON(p.body))
	var patched *object.Node
	if err == nil {
		patched, err = object.FromJSON(data)
	}
	switch {
	case err != nil:
		return nil, diag.Errorf(p.Pos, "the patch fails on %s/%s: %w; `bundle-gen render` shows the object without it", id.Kind, id.Name, err)
	case object.IDOf(patched) != id:
		return nil, diag.Errorf(p.Pos, "the patch changes the kind, name or namespace of %s/%s, which references would not follow; change the source instead", id.Kind, id.Name)
	}
	return patched, nil
}

func (p Patch) apply(kind object.GroupKind, original, body []byte) (patched []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil { // strategicpatch panics on some shapes
			err = fmt.Errorf("%v", cause)
		}
	}()
	if object.IsList(p.body) {
		operations, err := jsonpatch.DecodePatch(body)
		if err != nil {
			return nil, err
		}
		return operations.Apply(original)
	}
	if shape, ok := kinds.Shapes[kind]; ok {
		return strategicpatch.StrategicMergePatch(original, body, reflect.New(shape).Interface())
	}
	return jsonpatch.MergePatch(original, body)
}
