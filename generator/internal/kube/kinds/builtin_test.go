package kinds

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

var (
	groupConstant  = regexp.MustCompile(`const GroupName = "(.*)"`)
	clientTag      = regexp.MustCompile(`(?m)^\+genclient$`)
	subresourceTag = regexp.MustCompile(`(?:subresource=|supportsSubresource="/)(\w+)`)
)

// apiType is a type of k8s.io/api that has a client.
type apiType struct {
	Resource
	scope        Scope
	subresources []string
}

// apiTypes reads the tags from which Kubernetes generates its clients. They are
// comments, so only the source has them.
func apiTypes(t *testing.T) []apiType {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "k8s.io/api").Output()
	fixture.Must(t, err)
	paths, err := filepath.Glob(filepath.Join(strings.TrimSpace(string(module)), "*", "v*", "types*.go"))
	fixture.Must(t, err)

	var types []apiType
	for _, path := range paths {
		group := groupConstant.FindStringSubmatch(fixture.Read(t, filepath.Dir(path), "register.go"))[1]
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
		fixture.Must(t, err)
		previousEnd := file.Pos()
		for _, declaration := range file.Decls {
			tags := commentsBetween(file, previousEnd, declaration.Pos())
			previousEnd = declaration.End()
			if clientTag.MatchString(tags) {
				types = append(types, readType(group, declaration.(*ast.GenDecl).Specs[0].(*ast.TypeSpec), tags))
			}
		}
	}
	return types
}

func commentsBetween(file *ast.File, from, to token.Pos) string {
	var text strings.Builder
	for _, comment := range file.Comments {
		if from < comment.Pos() && comment.Pos() < to {
			text.WriteString(comment.Text())
		}
	}
	return text.String()
}

func readType(group string, spec *ast.TypeSpec, tags string) apiType {
	found := apiType{Resource: guessResource(kind(group, spec.Name.Name)), scope: Namespaced}
	if strings.Contains(tags, "+genclient:nonNamespaced") {
		found.scope = Cluster
	}
	if strings.HasSuffix(spec.Name.Name, "Review") {
		return found // its status is the answer to the request that creates it
	}
	for _, match := range subresourceTag.FindAllStringSubmatch(tags, -1) {
		found.subresources = append(found.subresources, match[1])
	}
	for _, field := range spec.Type.(*ast.StructType).Fields.List {
		if len(field.Names) == 1 && field.Names[0].Name == "Status" {
			found.subresources = append(found.subresources, "status")
		}
	}
	return found
}

func TestTablesAgreeWithTheAPITypes(t *testing.T) {
	types := apiTypes(t)
	if !slices.ContainsFunc(types, func(a apiType) bool { return a.Plural == "nodes" && a.scope == Cluster }) {
		t.Fatalf("the tags of k8s.io/api were not read: %v", types)
	}
	catalog := NewCatalog(nil, nil)
	for _, a := range types {
		if a.Group == "imagepolicy.k8s.io" || a.Resource == (Resource{"policy", "evictions"}) {
			continue // these are the bodies of requests, and no resources
		}
		fixture.Equal(t, "the scope of "+a.String(), catalog.Scope(a.Resource), a.scope)
		listed, _ := catalog.Subresources(a.Resource)
		for _, name := range a.subresources {
			if !slices.Contains(listed, name) && a.Group != "extensions" {
				t.Errorf("subresources lacks %s of %s", name, a)
			}
		}
	}
}

func TestEverySubresourceHasItsResource(t *testing.T) {
	for name, owners := range subresources {
		for owner := range strings.FieldsSeq(owners) {
			if builtin[ParseResource(owner)] == Unknown {
				t.Errorf("%s is listed for %s, which is no built-in resource", name, owner)
			}
		}
	}
}
