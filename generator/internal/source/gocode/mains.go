package gocode

import (
	"go/ast"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

const controllerRuntime = "sigs.k8s.io/controller-runtime"

var (
	usualPlace = regexp.MustCompile(`^(\.|cmd)$|(controller|manager|operator)$`)
	// helper is a program beside the controller, which may have a manager when the controller has none.
	helper     = regexp.MustCompile(`(webhook|injector)$`)
	dockerfile = regexp.MustCompile(`(?i)(docker|container)file`)
	goBuild    = regexp.MustCompile(`(?m)^[^#\n]*\bgo (?:build|install)\b([^&;|\n]*)`)
)

// Mains returns the main packages that look like the controller, best first, and
// relative to the repository: "./cmd", ".".
func (c *Code) Mains() []string {
	built := c.builtByDockerfiles()
	isBuilt := func(p *pkg) bool { return slices.Contains(built, p.dir) }
	isInUsualPlace := func(p *pkg) bool { return usualPlace.MatchString(p.dir) }
	isNoHelper := func(p *pkg) bool { return !helper.MatchString(p.dir) }
	var left []*pkg
	for _, p := range c.allPackages() {
		if p.isProgram() && !p.isKubectlPlugin() && (isBuilt(p) || isInUsualPlace(p) || c.usesKubernetes(p)) {
			left = append(left, p)
		}
	}
	left = object.Narrow(left, isNoHelper, c.makesManager, c.usesKubernetes)
	var mains []string
	for len(left) > 0 {
		best := object.Narrow(slices.Clone(left), isBuilt, isInUsualPlace)[0]
		mains = append(mains, best.pattern())
		left = slices.DeleteFunc(left, func(p *pkg) bool { return p == best })
	}
	return mains
}

// pattern is how the go command takes the package.
func (p *pkg) pattern() string {
	if p.dir == "." {
		return "."
	}
	return "./" + p.dir
}

func (p *pkg) isProgram() bool {
	isMain := func(d ast.Decl) bool {
		function, ok := d.(*ast.FuncDecl)
		return ok && function.Recv == nil && function.Name.Name == "main"
	}
	hasMain := func(f *file) bool { return slices.ContainsFunc(f.Decls, isMain) }
	return p.name == "main" && slices.ContainsFunc(p.files, hasMain)
}

func (p *pkg) isKubectlPlugin() bool { return strings.Contains("/"+p.dir, "/kubectl-") }

func (c *Code) usesKubernetes(main *pkg) bool {
	isKubernetes := func(spec *ast.ImportSpec) bool { return strings.Contains(pathOf(spec), "k8s.io/") }
	return slices.ContainsFunc(c.filesFrom(main), func(f *file) bool {
		return slices.ContainsFunc(f.Imports, isKubernetes)
	})
}

// makesManager tells a controller from a client, which imports controller-runtime too.
func (c *Code) makesManager(main *pkg) bool {
	for _, f := range c.filesFrom(main) {
		for n := range ast.Preorder(f.File) {
			selector, ok := n.(*ast.SelectorExpr)
			if !ok || !strings.HasPrefix(selector.Sel.Name, "New") {
				continue
			}
			switch c.imported(f, selector.X) + "." + selector.Sel.Name {
			case controllerRuntime + ".NewManager", controllerRuntime + "/pkg/manager.New":
				return true
			}
		}
	}
	return false
}

// builtByDockerfiles returns the words of each `go build`, as folders. Those that are flags match no package.
func (c *Code) builtByDockerfiles() []string {
	var dirs []string
	entries, _ := os.ReadDir(c.repo)
	for _, entry := range entries {
		if !dockerfile.MatchString(entry.Name()) {
			continue
		}
		data, _ := os.ReadFile(filepath.Join(c.repo, entry.Name()))
		text := strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(string(data))
		for _, command := range goBuild.FindAllStringSubmatch(text, -1) {
			words := strings.Fields(command[1])
			for i, word := range words {
				if i > 0 && words[i-1] == "-o" {
					continue
				}
				if strings.HasSuffix(word, ".go") {
					word = path.Dir(word)
				}
				dirs = append(dirs, path.Clean(word))
			}
		}
	}
	return dirs
}
