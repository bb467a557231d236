package generator_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator"
)

const widget = "../examples/widget-controller"

func ExampleGenerate() {
	result, err := generator.Generate(context.Background(), widget, generator.GenerateOptions{Check: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("up to date:", result.Diff == "")
	// Output: up to date: true
}

func ExampleRender() {
	options := generator.RenderOptions{InstallScope: "namespace", Namespace: "ops", WatchNamespaces: []string{"a", "b"}, Parts: []string{"controller"}}
	result, err := generator.Render(context.Background(), widget, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Count(string(result.YAML), "\nkind: Role\n"), "Roles: one in each watched namespace, and one for the lease")
	// Output: 3 Roles: one in each watched namespace, and one for the lease
}

func ExampleLint() {
	options := generator.LintOptions{Files: []string{"-"}, Strict: true}
	options.Stdin = strings.NewReader(`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}, rules: [{apiGroups: [""], resources: [nodes], verbs: [list]}]}`)
	result, err := generator.Lint(context.Background(), "", options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(result.Failed, "\n", string(result.Output))
	// Output:
	// true
	// standard input:1: warning [dead-rule] Role/reader: its rule for nodes does nothing, since that is cluster-scoped
	//     remedy: remove that, or move it to a ClusterRole if the controller needs it
}

func ExampleDiff() {
	options := generator.DiffOptions{OldInstallScope: "namespace", FailOn: []string{"widening"}}
	options.InstallScope = "cluster"
	result, err := generator.Diff(context.Background(), widget, widget, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("cluster scope is wider:", result.Failed)
	// Output: cluster scope is wider: true
}
