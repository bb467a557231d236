package gopackages

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/types"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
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
		l.byPath[importPath] = &pkg{Package: &packages.Package{ID: importPath, PkgPath: importPath, Name: path.Base(importPath), Syntax: []*ast.File{}}}
	}
	return l.byPath[importPath]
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
	if _, err = buffer.ReadFrom(f); err == nil {
		err = use(buffer.Bytes())
	}
	return errors.Join(err, f.Close())
}

// smallFile is the size below which a file costs nothing to parse, so that a slip in it is reported.
const smallFile = 1 << 10

var everyFile = []string{""}

// readRoot parses the files with markers, unless the package is an API's, which
// reach reads whole.
func (l *loading) readRoot(p *pkg) error {
	p.GoFiles = sourcesIn(p.dir)
	var marked []string
	for _, file := range p.GoFiles {
		if err := scan(file, func(text []byte) error {
			if p.isAPI = p.isAPI || holds(text, "+groupName"); holds(text, markerSigns[0]) || len(text) < smallFile {
				marked = append(marked, file)
			}
			return l.ctx.Err()
		}); err != nil {
			return err
		}
	}
	if p.isAPI {
		return nil
	}
	return l.parse(p, marked, everyFile)
}

// readTypes parses all that a package's types can depend on.
func (l *loading) readTypes(p *pkg) error {
	p.once.Do(func() {
		if p.dir == "" {
			if p.dir, p.err = l.module.folderOf(p.ID); p.err != nil {
				return
			}
			p.module, p.GoFiles = l.module, sourcesIn(p.dir)
		} else if p.module != l.module { // go.mod may name another version than the one in that folder
			p.err = errUnusual
			return
		}
		signs := slices.Concat(markerSigns, typeSigns, []string{"\nconst "})
		if p.isAPI {
			signs = everyFile
		}
		p.err = l.parse(p, p.GoFiles, signs)
		p.declared = map[string]declaration{}
		for _, file := range p.Syntax {
			for _, decl := range file.Decls {
				if group, ok := decl.(*ast.GenDecl); ok {
					for _, spec := range group.Specs {
						if named, ok := spec.(*ast.TypeSpec); ok {
							p.declared[named.Name.Name] = declaration{named, file}
						}
					}
				}
			}
		}
	})
	return p.err
}

func (l *loading) parse(p *pkg, files, signs []string) error {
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
				r.file, err = parser.ParseFile(l.files, file, text, parser.ParseComments|parser.SkipObjectResolution)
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
		case len(p.Syntax) > 0 && r.file.Name.Name != p.Name, slices.ContainsFunc(r.file.Imports, func(i *ast.ImportSpec) bool { return importPath(i) == "C" }):
			return errUnusual
		}
		p.Name, p.Syntax = r.file.Name.Name, append(p.Syntax, r.file)
	}
	return nil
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
		p.TypesSizes = types.SizesFor("gc", p.module.env.GOARCH)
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
	return &packages.Package{ID: importPath, PkgPath: importPath, Name: likelyName(importPath), Syntax: []*ast.File{}, TypesInfo: new(types.Info)}
}
