package writer

import (
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var (
	duplicateFile = diag.NewNote("duplicate-file",
		"A file of yours in an output folder contains an object that a generated file contains too.",
		"delete the file, or move it out of the output folder")
	oldTemplate = diag.NewNote("old-template",
		"A generated chart replaces an older one, and an old template of a kind that it generates is still there.",
		"delete the template, or move it into the folder of `templates:`")
	lostValues = diag.NewNote("lost-values", "A generated chart replaces an older one, and lacks some of its values.",
		"add the values that your users rely on under `values:`")
)

// WarnOfDuplicates names the user's files in the output folders that hold what ours do.
// A chart's own files are certain to be installed. The others are named only on
// the run that takes a folder over, since a user may keep such files on purpose.
func (c *Changes) WarnOfDuplicates(inKustomize, inChart []object.ID, force bool, report *diag.Report) {
	takesOver := force && slices.ContainsFunc(c.files, func(file change) bool { return file.foreign })
	for _, folder := range []string{"crds", "templates"} {
		for file, text := range c.others(c.cfg.FolderOf(config.HelmOutput), folder) {
			if duplicates := duplicatesIn(text, inChart); len(duplicates) > 0 {
				report.Note(duplicateFile.At(c.pos(file),
					"this file would install %s a second time", strings.Join(duplicates, ", ")).Advise("delete it"))
			} else if alike := kindsIn(text, inChart); len(alike) > 0 && takesOver {
				report.Note(oldTemplate.At(c.pos(file),
					"this old template is still part of the chart, and may install its %s a second time",
					strings.Join(alike, " and ")).Advise("delete it, or move it into the folder of `templates:`"))
			}
		}
	}
	c.warnOfCopiedCRDs(inKustomize, report)
	if !takesOver {
		return
	}
	for file, text := range c.others(c.cfg.FolderOf(config.KustomizeOutput), ".") {
		if duplicates := duplicatesIn(text, inKustomize); len(duplicates) > 0 {
			report.Note(duplicateFile.At(c.pos(file),
				"no generated kustomization lists this file, and beside them it would install %s a second time",
				strings.Join(duplicates, ", ")).Advise("delete it"))
		}
	}
}

// warnOfCopiedCRDs names the kept chart's own files that hold a CRD which we write beside them.
func (c *Changes) warnOfCopiedCRDs(ours []object.ID, report *diag.Report) {
	kept := c.cfg.KeptChart
	if kept.CRDs == "" {
		return
	}
	ours = slices.DeleteFunc(slices.Clone(ours), func(id object.ID) bool { return id.GroupKind != kinds.CRD })
	for file, text := range c.others(config.Folder(kept.Path), path.Clean(filepath.ToSlash(kept.CRDs))) {
		if duplicates := duplicatesIn(text, ours); len(duplicates) > 0 {
			report.Note(duplicateFile.At(c.pos(file), "this file has %s, which keptChart.crds writes beside it",
				strings.Join(duplicates, ", ")).Advise("delete it"))
		}
	}
}

// WarnOfLostValues names the values of a chart that is about to be taken over,
// and that ours lacks.
func (c *Changes) WarnOfLostValues(report *diag.Report) {
	values := path.Join(filepath.ToSlash(string(c.cfg.FolderOf(config.HelmOutput))), "values.yaml")
	for _, file := range c.files {
		if !file.foreign || file.path != values {
			continue
		}
		if lost := keysLost(file.old, file.data); len(lost) > 0 {
			report.Note(lostValues.At(c.pos(file.path),
				"the old chart has %s, and the generated one does not", strings.Join(lost, ", ")).
				Advise("add what your users rely on under `values:`"))
		}
	}
}

// keysLost returns the paths that only the old values have. An empty map takes any key.
func keysLost(oldText, newText []byte) []string {
	old, _ := object.Parse("", oldText)
	next, _ := object.Parse("", newText)
	if len(old) == 0 || len(next) == 0 {
		return nil
	}
	var lost []string
	object.Walk(old[0], func(at object.Path, _ *object.Node) bool {
		kept := object.Get(next[0], at...)
		if kept == nil {
			lost = append(lost, strings.Join(at, "."))
		}
		return object.IsMap(kept) && len(kept.Content) > 0
	})
	return lost
}

// others iterates over the files below an output folder that are not ours.
func (c *Changes) others(output config.Folder, below string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		if output == "" {
			return
		}
		// What cannot be read is only one warning less.
		folder := os.DirFS(c.cfg.Path(string(output)))
		_ = fs.WalkDir(folder, below, func(name string, entry fs.DirEntry, err error) error {
			file := path.Join(filepath.ToSlash(string(output)), name)
			if err == nil && entry.Type().IsRegular() && c.isUsers(file) {
				text, _ := c.read(file)
				if !yield(file, text) {
					return fs.SkipAll
				}
			}
			return nil
		})
	}
}

func (c *Changes) isUsers(file string) bool {
	return !c.isWanted(file) && !c.isListed(file) && !c.isHeld(file)
}

func duplicatesIn(text []byte, ours []object.ID) []string {
	docs, _ := object.Parse("", text)
	var duplicates []string
	for _, doc := range docs {
		id := object.IDOf(doc)
		isSame := func(our object.ID) bool { return our.GroupKind == id.GroupKind && our.Name == id.Name }
		if slices.ContainsFunc(ours, isSame) {
			duplicates = append(duplicates, id.Label())
		}
	}
	return duplicates
}

// kindLine is all that can be told of a Helm template without running it.
var kindLine = regexp.MustCompile(`(?m)^kind: *(\w+)`)

func kindsIn(template []byte, ours []object.ID) []string {
	var alike []string
	for _, match := range kindLine.FindAllSubmatch(template, -1) {
		kind := string(match[1])
		isOurs := slices.ContainsFunc(ours, func(our object.ID) bool { return our.Kind == kind })
		if isOurs && !slices.Contains(alike, kind) {
			alike = append(alike, kind)
		}
	}
	return alike
}
