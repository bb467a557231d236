package gopackages

import (
	"errors"
	"go/token"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/packages"
	"sigs.k8s.io/controller-tools/pkg/loader"
)

// errMoved means another release of controller-tools. Its own loader then does the
// work, so only the speed is lost, and a test says so.
var errMoved = errors.New("the private fields of controller-tools' loader.Package have changed")

// handOver gives the packages in controller-tools' terms, as the imports of a seed.
func (l *loading) handOver(roots []*pkg) ([]*loader.Package, error) {
	for _, p := range l.byPath {
		p.finish(l)
	}
	seed, err := newSeed(l.files)
	if err != nil {
		return nil, err
	}
	for _, p := range roots {
		seed.Package.Imports[p.ID] = p.Package
	}
	loaded := make([]*loader.Package, len(roots))
	for i, p := range roots {
		loaded[i] = seed.Imports()[p.ID]
	}
	return loaded, nil
}

// newSeed returns an empty package that has a loader. controller-tools has no constructor
// but the one that runs `go list -deps`, so its private fields are set here, and only here.
func newSeed(files *token.FileSet) (*loader.Package, error) {
	seed := &loader.Package{Package: &packages.Package{Imports: map[string]*packages.Package{}}}
	private := privateField(reflect.ValueOf(seed), "loader")
	if private.Kind() != reflect.Pointer || private.Type().Elem().Kind() != reflect.Struct {
		return nil, errMoved
	}
	private.Set(reflect.New(private.Type().Elem()))

	cfg := privateField(private, "cfg")
	known := privateField(private, "packages")
	if !cfg.IsValid() || cfg.Type() != reflect.TypeFor[*packages.Config]() || known.Kind() != reflect.Map {
		return nil, errMoved
	}
	cfg.Set(reflect.ValueOf(&packages.Config{Fset: files}))
	known.Set(reflect.MakeMap(known.Type()))
	return seed, nil
}

// privateField returns a field, ready to be set, of the struct that a pointer leads to.
// It is the zero Value if there is no such field.
func privateField(pointer reflect.Value, name string) reflect.Value {
	field := pointer.Elem().FieldByName(name)
	if !field.IsValid() {
		return field
	}
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}
