package gocode

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const header = `package main
import ("cmp"; "flag"; "os"; "strings"; "k8s.io/utils/env"; "github.com/urfave/cli/v2")
`

// settingsIn spells each setting by its name, with [] if it takes a list.
func settingsIn(t *testing.T, code *Code) string {
	t.Helper()
	fixture.Equal(t, "Go that does not parse", len(code.Unparsed), 0)
	var names []string
	for _, setting := range code.WatchSettings() {
		name := setting.Env + setting.Flag
		if setting.TakesList {
			name += "[]"
		}
		names = append(names, name)
	}
	return strings.Join(names, " ")
}

// check takes a main function's body, then "|" and other declarations. In them, $W is the variable's
// name, $V its value, and $F a flag's name, default and help.
func check(t *testing.T, want string, sources ...string) {
	t.Helper()
	short := strings.NewReplacer(
		"$W", `"WATCH_NAMESPACE"`, "$V", `os.Getenv("WATCH_NAMESPACE")`, "$F", `"watch-namespace", "", "help"`)
	for _, source := range sources {
		body, rest, _ := strings.Cut(short.Replace(source), "|")
		code := scan(t, map[string]string{"main.go": header + "func main() {" + body + "}\n" + rest})
		fixture.Equal(t, source, settingsIn(t, code), want)
	}
}

func TestAVariableThatIsSplit(t *testing.T) {
	check(t, "WATCH_NAMESPACE[]",
		`strings.Split($V, ",")`,
		`if v, ok := os.LookupEnv(name); ok { strings.SplitSeq(v, comma) } | const name, comma = $W, ","`,
		`v := $V; v = strings.TrimSpace(v); strings.Split(strings.ReplaceAll(v, " ", ""), ",")`,
		`v := $V; if own { v = "ops" }; strings.Split(cmp.Or(x, v), ",")`,
		`strings.FieldsFunc($V, func(r rune) bool { return r == ',' })`,
		`strings.FieldsFunc($V, comma) | func comma(r rune) bool { return r == ',' }`,
		`strings.Split(env.GetString($W, ""), ",")`,
		`split(get($W)) | func get(k string) string { return os.Getenv(k) }
			func split(s string) { strings.Split(s, ",") }`,
		`_, v := get(); strings.Split(v, ",") | func get() (err error, v string) { v = $V; return }`,
		`v, _ := get(); strings.Split(v, ",") | func get() (string, bool) { return os.LookupEnv($W) }`,
		`get := func() string { return $V }; strings.Split(get(), ",")`,
		`c := &C{N: $V}; c.split() | func (c *C) split() { strings.Split(c.N, ",") }; type C struct{ N string }`,
		`var c struct{ N string }; c.N = $V; strings.Split(c.N, ",")`,
		`strings.Split(load().N, ",") | type C struct{ D }; type D struct{ N string ~env:$W~ }; func load() *C`,
		`| type C struct{ N []string ~env:"WATCH_NAMESPACE,required"~ }`,
		`| type C struct{ N []string ~envconfig:$W~ }`,
	)
}

func TestNearMissesOfAList(t *testing.T) {
	check(t, "WATCH_NAMESPACE",
		`v := $V; strings.Split(other, ",")`,
		`strings.Split($V, ";")`,
		`use(strings.Split($V, ",")[0])`,
		`if len(strings.Split($V, ",")) > 1 { panic("one only") }`,
		`strings.Split($W, ","); use($V)`,
		`strings.Split(lib.Lookup($V), ",")`,
		`strings.FieldsFunc($V, func(r rune) bool { return r == ' ' })`,
		`v := $V; { v := labels; strings.Split(v, ",") }`,
		`v := $V; use(v); v = os.Getenv("LABELS"); strings.Split(v, ",")`,
		`v := $V; if v = os.Getenv("LABELS"); v != "" { strings.Split(v, ",") }`,
		`v := $V | func other(v string) { strings.Split(v, ",") }`,
		`get($W); strings.Split(get("LABELS"), ",") | func get(k string) string { return os.Getenv(k) }`,
		`tidy($V); strings.Split(tidy(labels), ",") | func tidy(s string) string { return s }`,
		`a := A{N: $V}; var b B; strings.Split(b.N, ",") | type A struct{ N string }; type B struct{ N string }`,
		`a := lib.Options{N: $V}; strings.Split(lib.Other().N, ",")`,
		`v, ok := os.LookupEnv($W); strings.Split(ok, ",")`,
		`| type C struct{ N string ~env:$W~ }`,
		`| type C struct{ N []string ~env:$W envSeparator:":"~ }`,
		`| type C struct{ N []string ~long:"n" env:$W~ }`,
		`again($V) | func again(s string) string { return again(again(s)) }`,
		`a.x = $V; new(T).x = $V | var a, b = b.x, a.x; type T struct{ *T; *U }; type U struct{ *T; *U }`,
	)
}

func TestAMentionIsNoSetting(t *testing.T) {
	check(t, "",
		`use(corev1.EnvVar{Name: $W, Value: "a"})`,
		`log.Info("set it", "name", $W)`,
		`os.Setenv($W, "a"); data[$W] = "a"`,
		`pods.GetEnvVar(container, $W)`,
		`strings.Split(name, ",") | const name = $W`,
		`set($W) | func set(k string) { os.Setenv(k, os.Getenv("OTHER")) }`,
		`| type C struct{ N []string ~json:$W~ }`,
		`os.Getenv("POD_NAMESPACE"); os.Getenv("namespace")`,
		`zap.String("watch-namespace", v); flags.GetString("watch-namespace")`,
		`flag.String("namespace", "", "where the lease is")`,
		`flag.Bool("watch-namespace", false, "only the own one")`,
	)
}

func TestFlags(t *testing.T) {
	check(t, "--watch-namespace[]",
		`var v string; flag.StringVar(&v, $F); strings.Split(v, ",")`,
		`v := flag.String($F); strings.Split(*v, ",")`,
		`cmd.Flags().StringSliceVarP(&v, name, "w", nil, "help") | const name = "watch-namespace"`,
		`c := new(C); fs.StringVar(&c.N, $F); strings.Split(c.N, ",") | type C struct{ N string }`,
		`fs.String($F); v, _ := fs.GetString("watch-namespace"); strings.Split(v, ",")`,
		`flag.Func("watch-namespace", "help", func(s string) error { strings.Split(s, ",") })`,
		`var l L; flag.Var(&l, "watch-namespace", "") | type L []string
			func (l *L) Set(s string) { strings.Split(s, ",") }`,
		`use(&cli.StringSliceFlag{Name: "watch-namespace"})`,
	)
	check(t, "--watch-namespace",
		`var v, w string; flag.StringVar(&v, $F); strings.Split(w, ",")`,
		`fs.StringArray("watch-namespace", nil, "help")`,
		`var l L; flag.Var(&l, "watch-namespace", "") | type L []string
			func (l *L) Set(s string) { *l = append(*l, s) }`,
		`app.Flag("watch-namespace", "help").String()`,
		`use(&cli.StringFlag{Name: "watch-namespace"})`,
	)
	check(t, "--namespace", `flag.String("namespace", "", "the namespace " + "to watch")`)
}

func TestTheBestSettingIsFirst(t *testing.T) {
	check(t, "WATCH_NAMESPACES[] WATCH_NAMESPACE", `use($V); strings.Split(os.Getenv("WATCH_NAMESPACES"), ",")`)
	check(t, "WATCH_NAMESPACE A_WATCH_NAMESPACE --watch-namespace",
		`flag.String($F); os.Getenv("A_WATCH_NAMESPACE"); $V`)
	check(t, "WATCH_NAMESPACE[] --watch-namespace[]",
		`v := flag.String("watch-namespace", $V, ""); strings.Split(*v, ",")`)
}

func TestSettingsAreThoseOfTheControllersPackages(t *testing.T) {
	code := scan(t, map[string]string{
		"cmd/main.go": `package main; import ("strings"; "example.com/op/go-conf")
			func main() { strings.Split(conf.Load().Watched, ",") }`,
		"go-conf/load.go": `package conf; import "os"
			func Load() Conf { return Conf{Watched: os.Getenv(name)} }`,
		"go-conf/name.go": "package conf\nconst name = \"WATCH_NAMESPACE\"\ntype Conf struct{ Watched string }",

		"cmd/kubectl-op/main.go": `package main; func main() { fs.StringSlice("watch-namespaces", nil, "help") }`,
	})
	fixture.Equal(t, "the settings", settingsIn(t, code), "WATCH_NAMESPACE[]")
	fixture.Equal(t, "the place", filepath.Base(code.WatchSettings()[0].Pos.String()), "name.go:2")
}
