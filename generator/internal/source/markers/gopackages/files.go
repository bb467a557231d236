package gopackages

import (
	"bytes"
	"errors"
	"go/ast"
	"go/types"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/bundle-gen/bundle-gen/generator/internal/parallel"
)

// pkg is a package that is named somewhere. Unless it is read, it stays empty.
type pkg struct {
	*packages.Package
	dir    string
	module *module
	isAPI  bool
	// marked are the files of a root that may have markers.
	marked []string

	once sync.Once
	err  error
	// declared are its types, once it is read with them.
	declared map[string]declaration
}

type declaration struct {
	spec *ast.TypeSpec
	file *ast.File
}

func (l *loading) named(importPath string) *pkg {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.byPath[importPath] == nil {
		l.byPath[importPath] = &pkg{Package: emptyPackage(importPath, path.Base(importPath))}
	}
	return l.byPath[importPath]
}

func emptyPackage(importPath, name string) *packages.Package {
	return &packages.Package{ID: importPath, PkgPath: importPath, Name: name, Syntax: []*ast.File{}}
}

// A file matters only if it holds one of these. A type that they miss is an error
// later on, but a marker, an enum's constant or a method would be missed in silence.
var (
	markerSigns = []string{"+kubebuilder:", "+groupName", "+versionName", "+k8s:enum"}
	typeSigns   = []string{"\ntype ", "MarshalJSON(", "MarshalText(", "Hub("}
)

func holds(text []byte, signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(text, []byte(sign)) })
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// scan calls use with a file's text, which is only valid during the call.
func scan(file string, use func(text []byte) error) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	if info, err := f.Stat(); err == nil { // Kubernetes' packages have files of megabytes
		buffer.Grow(int(info.Size()) + bytes.MinRead)
	}
	_, err = buffer.ReadFrom(f)
	if err == nil {
		err = use(buffer.Bytes())
	}
	return errors.Join(err, f.Close())
}

// smallFile is the size below which a file costs nothing to parse, so that a slip in it is reported.
const smallFile = 1 << 10

var everyFile = []string{""}

// scanRoot finds out whether a package is an API's, and which of its files have markers.
func (l *loading) scanRoot(p *pkg) error {
	p.GoFiles = sourcesIn(p.dir)
	for _, file := range p.GoFiles {
		err := scan(file, func(text []byte) error {
			p.isAPI = p.isAPI || holds(text, "+groupName")
			if holds(text, "+kubebuilder:") || len(text) < smallFile {
				p.marked = append(p.marked, file)
			}
			return l.ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// readRoot parses the files with markers, unless the package is an API's, which reach reads whole.
func (l *loading) readRoot(p *pkg) error {
	if err := p.module.ready(); err != nil || p.isAPI {
		return err
	}
	return l.parse(p, p.marked, everyFile, parseMarkers)
}

// readTypes parses all that a package's types can depend on.
func (l *loading) readTypes(p *pkg) error {
	p.once.Do(func() { p.err = l.parseTypes(p) })
	return p.err
}

func (l *loading) parseTypes(p *pkg) error {
	switch {
	case p.dir == "":
		dir, err := l.module.folderOf(p.ID)
		if err != nil {
			return err
		}
		p.dir = dir
		p.module = l.module
		p.GoFiles = sourcesIn(dir)
	case p.module != l.module: // go.mod may name another version than the one in that folder
		return errUnusual
	}
	signs := slices.Concat(markerSigns, typeSigns, []string{"\nconst "})
	if p.isAPI {
		signs = everyFile
	}
	files := slices.DeleteFunc(slices.Clone(p.GoFiles), p.declaresNoType)
	if err := l.parse(p, files, signs, parseWhole); err != nil {
		return err
	}
	p.declared = typesIn(p.Syntax)
	return nil
}

// kubernetesExtras are the files of methods and tables that Kubernetes generates beside its types. They are megabytes.
var kubernetesExtras = []string{"generated.pb.go", "types_swagger_doc_generated.go", "zz_generated.deepcopy.go"}

// declaresNoType reports whether that is known of a file without reading it.
func (p *pkg) declaresNoType(file string) bool {
	return strings.HasPrefix(p.ID, "k8s.io/") && slices.Contains(kubernetesExtras, filepath.Base(file))
}

func typesIn(files []*ast.File) map[string]declaration {
	declared := map[string]declaration{}
	for _, file := range files {
		for _, decl := range file.Decls {
			group, ok := decl.(*ast.GenDecl)
			if !ok {
				continue
			}
			for _, spec := range group.Specs {
				if named, ok := spec.(*ast.TypeSpec); ok {
					declared[named.Name.Name] = declaration{named, file}
				}
			}
		}
	}
	return declared
}

func (l *loading) parse(p *pkg, files, signs []string, parseFile fileParser) error {
	type result struct {
		file *ast.File
		err  error
	}
	results := parallel.Map(files, func(file string) (r result) {
		r.err = scan(file, func(text []byte) error {
			if !holds(text, signs...) || isWireFormat(file, text) {
				return nil
			}
			constraints := p.module.build
			constraints.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil }
			built, err := constraints.MatchFile(filepath.Split(file))
			if built && err == nil {
				r.file, err = parseFile(l.files, file, text)
			}
			return err
		})
		return r
	})
	p.Syntax = []*ast.File{}
	for _, r := range results {
		switch {
		case r.err != nil:
			return r.err
		case r.file == nil:
			continue
		case len(p.Syntax) > 0 && r.file.Name.Name != p.Name, usesCgo(r.file):
			return errUnusual
		}
		p.Name = r.file.Name.Name
		p.Syntax = append(p.Syntax, r.file)
	}
	return nil
}

func usesCgo(file *ast.File) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == "C" })
}

// isWireFormat spots the megabytes of protobuf methods beside Kubernetes' types.
func isWireFormat(file string, text []byte) bool {
	return filepath.Base(file) == "generated.pb.go" && !holds(text, typeSigns...)
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // it parsed
	return path
}

// finish fills in what controller-tools would ask the go command for. What was
// not read counts as checked, and as declaring nothing.
func (p *pkg) finish(l *loading) {
	p.Imports = map[string]*packages.Package{}
	if p.declared == nil {
		p.TypesInfo = new(types.Info)
	} else {
		p.TypesSizes = types.SizesFor("gc", p.module.env.Arch)
	}
	for _, file := range p.Syntax {
		for _, spec := range file.Imports {
			p.Imports[importPath(spec)] = l.imported(importPath(spec))
		}
	}
}

func (l *loading) imported(importPath string) *packages.Package {
	if p := l.byPath[importPath]; p != nil {
		return p.Package
	}
	unread := emptyPackage(importPath, likelyName(importPath))
	unread.TypesInfo = new(types.Info)
	return unread
}
