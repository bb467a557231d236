package gocode

import "testing"

// Code need not compile, or even parse, to be scanned.
func FuzzScan(f *testing.F) {
	f.Add(`package main

import ("flag"; "os"; "strings"; ctrl "sigs.k8s.io/controller-runtime")

const name = "WATCH_" + "NAMESPACE"

func watched() []string { return strings.Split(os.Getenv(name), ",") }

func main() {
	var ns string
	flag.StringVar(&ns, "namespace", "", "to watch")
	all := flag.Bool("all-namespaces", true, "")
	for _, n := range watched() { use(n, all) }
	ctrl.NewManager(nil, ctrl.Options{Namespace: ns})
}`, "RUN go build -o manager \\\n ./main.go")
	f.Fuzz(func(t *testing.T, source, dockerfile string) {
		code := scan(t, map[string]string{"main.go": source, "Dockerfile": dockerfile})
		code.Mains()
		code.WatchSettings()
	})
}
