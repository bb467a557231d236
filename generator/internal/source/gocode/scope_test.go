package gocode

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestASettingThatLimitsTheCache(t *testing.T) {
	check(t, "SCOPE_OF_NAMESPACE",
		`use(cache.Options{DefaultNamespaces: map[string]cache.Config{os.Getenv("SCOPE_OF_NAMESPACE"): {}}})`,
		`v := os.Getenv("SCOPE_OF_NAMESPACE"); o.Cache.DefaultNamespaces[v] = cache.Config{}`,
		`m := map[string]cache.Config{}; m[os.Getenv("SCOPE_OF_NAMESPACE")] = cache.Config{}; o.DefaultNamespaces = m`,
	)
	check(t, "TEAM_NAMESPACES[] TEAM_NAMESPACE",
		`o.DefaultNamespaces[os.Getenv("TEAM_NAMESPACE")] = cache.Config{}
		for _, n := range strings.FieldsFunc(os.Getenv("TEAM_NAMESPACES"), func(c rune) bool { return !unicode.IsLetter(c) }) {
			o.DefaultNamespaces[n] = cache.Config{}
		}`)
	check(t, "--team-namespaces[]",
		`var l []string; fs.StringSliceVar(&l, "team-namespaces", nil, ""); for _, n := range l { o.DefaultNamespaces[n] = x }`)
	check(t, "WATCH_NAMESPACE NAMESPACE", `o.DefaultNamespaces[os.Getenv("NAMESPACE")] = x; use($V)`)
	check(t, "",
		`use(ctrl.Options{LeaderElectionNamespace: os.Getenv("NAMESPACE")})`,
		`use(cache.ByObject{Namespaces: map[string]cache.Config{os.Getenv("NAMESPACE"): {}}})`,
		`o.DefaultNamespaces[os.Getenv("POD_NAMESPACE")] = cache.Config{}`,
		`o.DefaultNamespaces["NAMESPACE"] = cache.Config{}`,
		`flag.String("lock-namespace", "", "where to watch the lease")`,
	)
}

func TestSwitches(t *testing.T) {
	for body, want := range map[string]string{
		`flag.BoolVar(&x, "namespaced", false, "")`:    "--namespaced=true",
		`fs.BoolP("all-namespaces", "A", true, "")`:    "--all-namespaces=false",
		`flag.Bool("all-namespaces", false, "")`:       "",
		`flag.Bool("namespaced-metrics", false, "")`:   "",
		`flag.String("all-namespaces", "true", "any")`: "",
	} {
		got := ""
		for _, s := range scan(t, map[string]string{"main.go": header + "func main() {" + body + "}"}).SwitchesOf(".") {
			got += s.Argument
		}
		fixture.Equal(t, body, got, want)
	}
}
