package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// layer is one file of a config: a preset, an extended file, or the service's own.
type layer struct {
	root *object.Node
	// file is the path on disk, or a preset's.
	file string
	// named is where a preset was asked for. Its own lines mean nothing to a user.
	named diag.Pos
	// own is set for what belongs to this service alone. Its strings stay text, since
	// it can write its name out, and its paths are relative to the service as they are.
	own bool
	// section is the one key of root that holds the layer, or "" if that is all of root.
	section string
	// aside is what the file has for the chart alone.
	aside *object.Node
}

func (l layer) posOf(n *object.Node) diag.Pos {
	if l.named.File != "" {
		return l.named
	}
	return diag.Pos{File: l.file, Line: n.Line}
}

// stack gathers the layers of one service, each after those that it builds on.
type stack struct {
	layers []layer
	// open are the files that are being read, outermost first.
	open []string
}

// readLayers returns the layers of the config in dir, given its text.
func readLayers(dir string, text []byte) ([]layer, error) {
	var s stack
	err := s.add(layer{file: filepath.Join(dir, FileName), own: true}, text)
	return s.layers, err
}

func (s *stack) add(l layer, data []byte) error {
	docs, err := object.ParseVerbatim(l.file, data)
	switch {
	case err != nil:
		return err
	case len(docs) > 1:
		return diag.Errorf(l.posOf(docs[1]), "a second document; a config describes one service")
	case len(docs) == 0:
		docs = append(docs, object.Map())
	}
	l.root = docs[0]
	if !object.IsMap(l.root) {
		return diag.Errorf(l.posOf(l.root), "the config must be a map of keys and values")
	}
	l.aside = setAside(l.root)

	s.open = append(s.open, l.file)
	errs := []error{s.addPreset(l)}
	for _, item := range asItems(object.Get(l.root, "extends")) {
		errs = append(errs, s.addExtended(l, item))
	}
	s.open = s.open[:len(s.open)-1]
	s.layers = append(s.layers, l)
	return errors.Join(errs...)
}

func (s *stack) addPreset(by layer) error {
	n := object.Get(by.root, "preset")
	if object.IsNull(n) {
		return nil
	}
	file := presetPrefix + n.Value + "/" + FileName
	if !slices.Contains(Presets(), n.Value) {
		return diag.Errorf(by.posOf(n), "unknown preset %q%s", n.Value, diag.Suggest(n.Value, Presets()))
	}
	data, err := readFile(file)
	if err != nil || s.has(file) {
		return err
	}
	named := by.posOf(n)
	named.Via = "preset " + n.Value
	return s.add(layer{file: file, named: named}, data)
}

func (s *stack) addExtended(by layer, n *object.Node) error {
	if n.Value == "" || object.IsNull(n) {
		return diag.Errorf(by.posOf(n), "extends takes the path of a config file, or a list of them")
	}
	file := beside(by.file, n.Value)
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		file = filepath.Join(file, FileName)
	}
	if i := slices.IndexFunc(s.open, func(open string) bool { return isSameFile(open, file) }); i >= 0 {
		steps := strings.Join(s.open[i:], " -> ")
		return diag.Errorf(by.posOf(n), "extends forms a cycle: %s -> %s; remove one of these steps", steps, file)
	}
	data, err := readFile(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return diag.Errorf(by.posOf(n), "extends %s: no such file; the path is relative to this file", n.Value)
	case err != nil:
		return diag.Errorf(by.posOf(n), "extends %s: %w", n.Value, err)
	case s.has(file):
		return nil
	}
	return s.add(layer{file: file}, data)
}

func (s *stack) has(file string) bool {
	return slices.ContainsFunc(s.layers, func(l layer) bool { return isSameFile(l.file, file) })
}

func isSameFile(a, b string) bool { return RealPath(a) == RealPath(b) }

// Bases returns the files that the config extends, directly or not.
func (h *Head) Bases() []string {
	var files []string
	for _, l := range h.document.layers {
		if !l.own {
			files = append(files, l.file)
		}
	}
	return files
}

// beside resolves a path that a file names.
func beside(file, path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, presetPrefix) {
		return path
	}
	return filepath.Join(filepath.Dir(file), filepath.FromSlash(path))
}

// asItems returns a list's items. One item needs no brackets.
func asItems(n *object.Node) []*object.Node {
	if object.IsNull(n) || object.IsList(n) {
		return object.Items(n)
	}
	return []*object.Node{n}
}
