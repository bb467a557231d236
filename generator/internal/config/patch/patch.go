// Package patch is the config's `patches:`. It takes each entry and gives a
// Patch that knows its targets and changes their trees.
package patch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var (
	repeatedPatch = diag.NewNote("repeated-patch", "A patch is listed twice.",
		"remove one of the two entries")
	missesChart = diag.NewNote("patch-misses-chart", "A patch matches an object in every format but the chart.",
		"if the object has another name in the chart, put `*` in the patch's target")
)

// Patch is a JSON patch if its body is a list, else a strategic merge patch.
type Patch struct {
	Pos diag.Pos
	// Scope is empty for a patch that holds in both.
	Scope offer.Scope
	// Shared is set in the chart's own plan, for a patch that another plan checks.
	Shared bool
	target string
	// file holds the body, unless the config does.
	file string
	body *object.Node
	// added is shared by the patches of one list.
	added *growth
}

// Read returns the patches that the config lists under a key.
func Read(cfg *config.Config, key string, entries []config.Patch, report *diag.Report) []Patch {
	var patches []Patch
	added := new(growth)
	seen := map[string]diag.Pos{}
	for i, entry := range entries {
		p := Patch{Pos: cfg.Pos(config.Item(key, i)), Scope: entry.Scope, Shared: entry.Shared, target: entry.Target}
		p.added = added
		if err := p.read(cfg, entry); err != nil {
			report.Errorf(p.Pos, "%w", err)
			continue
		}
		whole := fmt.Sprintf("%s %s %s", p.Scope, p.target, object.JSON(p.body))
		if earlier, repeated := seen[whole]; repeated {
			note := repeatedPatch.At(p.Pos, "the patch repeats the one at %s, so it is applied twice", earlier)
			report.Note(note.Advise("remove one"))
		}
		seen[whole] = p.Pos
		patches = append(patches, p)
	}
	return patches
}

func (p *Patch) read(cfg *config.Config, entry config.Patch) error {
	body, err := bodyOf(cfg, entry)
	if err != nil {
		return err
	}
	p.body, p.file = body, entry.Path
	if id := object.IDOf(p.body); p.target == "" && id.Kind != "" && id.Name != "" {
		p.target = id.Kind + "/" + id.Name
	}
	if p.target == "" || (!object.IsList(p.body) && !object.IsMap(p.body)) {
		return errors.New("a patch must be a list of operations or a part of an object, " +
			"and have a target such as Deployment/widget")
	}
	// They only say which object is meant.
	p.body = object.Copy(p.body)
	for _, field := range []object.Path{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		object.Delete(p.body, field...)
	}
	return nil
}

// bodyOf returns an entry's patch, which may be a tree, a text or a file.
func bodyOf(cfg *config.Config, entry config.Patch) (*object.Node, error) {
	switch {
	case entry.Path != "":
		text, err := cfg.ReadFile(entry.Path)
		if err != nil {
			return nil, err
		}
		return parseOne(cfg.Path(entry.Path), text)
	case object.IsString(entry.Patch):
		return parseOne("the patch", []byte(entry.Patch.Value))
	}
	return entry.Patch, nil
}

func parseOne(file string, text []byte) (*object.Node, error) {
	docs, err := object.Parse(file, text)
	if err != nil {
		return nil, err
	}
	if len(docs) != 1 {
		return nil, fmt.Errorf("%s contains %d documents; give each patch an entry of its own", file, len(docs))
	}
	return docs[0], nil
}

// Target returns the pattern Kind/name of the objects that the patch is for.
func (p Patch) Target() string { return p.target }

// Matches reports whether the object is one of the patch's targets.
func (p Patch) Matches(id object.ID) bool { return object.Selector(p.target).Matches(id) }

// Unmatched reports a patch that matched none of the objects.
func (p Patch) Unmatched(objects []object.ID, report *diag.Report) {
	var names []string
	for _, id := range objects {
		if id.GroupKind != kinds.CRD || strings.HasPrefix(p.target, id.Kind) {
			names = append(names, id.Kind+"/"+id.Name)
		}
	}
	if p.Shared {
		note := missesChart.At(p.Pos, "the chart has no %s, so the patch applies to the other formats only", p.target)
		report.Note(note.Advise("if the chart's has another name, put * in the target"))
	} else {
		report.Errorf(p.Pos, "the patch matches nothing: there is no %s%s", p.target, diag.Suggest(p.target, names))
	}
}

// Body returns the operations, or the part of an object. It must not be changed.
func (p Patch) Body() *object.Node { return p.body }

// Sets reports whether the patch gives the field at a path a value.
func (p Patch) Sets(path object.Path) bool {
	for _, operation := range object.Items(p.body) {
		at := object.ParsePointer(object.Text(operation, "path"))
		below := len(at) <= len(path) && slices.Equal(at, path[:len(at)])
		if below && object.Get(object.Get(operation, "value"), path[len(at):]...) != nil {
			return true
		}
	}
	return !object.IsNull(object.Get(p.body, path...))
}

// Deletes reports whether the patch removes its targets.
func (p Patch) Deletes() bool { return object.Text(p.body, "$patch") == "delete" }

// Apply returns the patched tree.
func (p Patch) Apply(tree *object.Node) (*object.Node, error) {
	if p.added.refusal != nil { // one message is enough, and no more work is done
		return nil, p.added.refusal
	}
	id := object.IDOf(tree)
	patched, err := p.patched(tree)
	switch {
	case errors.Is(err, object.ErrLimit):
		p.added.refusal = diag.Errorf(p.Pos, "the patch makes %s/%s too large: %w", id.Kind, id.Name, err)
		return nil, p.added.refusal
	case err != nil:
		return nil, diag.Errorf(p.posAt(0),
			"the patch fails on %s/%s: %w; take it out, and `bundle-gen render` shows the object", id.Kind, id.Name, err)
	case object.IDOf(patched) != id:
		return nil, diag.Errorf(p.posAt(0), "the patch changes the kind, name or namespace of %s/%s, "+
			"which references would not follow; change the source instead", id.Kind, id.Name)
	}
	return patched, nil
}

func (p Patch) patched(tree *object.Node) (patched *object.Node, err error) {
	defer func() {
		if cause := recover(); cause != nil { // strategicpatch panics on some shapes
			err = fmt.Errorf("%v", cause)
		}
	}()
	before := object.JSON(tree)
	var after []byte
	if object.IsList(p.body) {
		after, err = applyOperations(before, p.body)
	} else {
		after, err = merge(tree, p.body)
	}
	if err != nil {
		return nil, err
	}
	// As a tree, the text takes many times its size, so it is measured first.
	if err := p.added.count(before, after); err != nil {
		return nil, err
	}
	patched, err = object.FromJSON(after)
	if err != nil {
		return nil, err
	}
	return patched, object.CheckDepth(patched)
}

func applyOperations(original []byte, body *object.Node) ([]byte, error) {
	operations, err := jsonpatch.DecodePatch(object.JSON(body))
	if err != nil {
		return nil, err
	}
	options := jsonpatch.NewApplyOptions()
	options.AccumulatedCopySizeLimit = object.MaxCopied
	options.EscapeHTML = false // or text that the patch leaves alone would count as growth
	patched, err := operations.ApplyWithOptions(original, options)
	if _, tooMuch := errors.AsType[*jsonpatch.AccumulatedCopySizeError](err); tooMuch {
		return nil, fmt.Errorf("what it copies is %w of %d MiB; copy less", object.ErrLimit, object.MaxCopied>>20)
	}
	if err != nil {
		return nil, cmp.Or(failedOperation(original, operations, options), err)
	}
	return patched, nil
}

// failedOperation says which operation fails. The library does not, so this applies them one by one.
func failedOperation(text []byte, operations jsonpatch.Patch, options *jsonpatch.ApplyOptions) error {
	for i, operation := range operations {
		var err error
		text, err = jsonpatch.Patch{operation}.ApplyWithOptions(text, options)
		if err == nil {
			continue
		}
		if errors.Is(err, jsonpatch.ErrMissing) {
			err = errors.New("a field that it names, or the map or list around that, is not there")
		}
		path, _ := operation.Path() // DecodePatch has checked it
		return fmt.Errorf("operation %d (%s %s): %w", i+1, operation.Kind(), path, err)
	}
	return nil
}
