package workload

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// commandLine spells a container's command and args, with a bar between them.
func commandLine(c Container) string {
	command, args := object.Texts(c.Node(), "command"), object.Texts(c.Node(), "args")
	return strings.Join(append(append(command, "|"), args...), " ")
}

func TestTheValuesOfAFlag(t *testing.T) {
	for _, c := range []struct {
		name, fields string
		want         []string
	}{
		{"one follows the first =", "args: [--x=a=b]", []string{"a=b"}},
		{"one is the next word", "args: [--x, a]", []string{"a"}},
		{"another flag is none", "args: [--x, --other]", []string{""}},
		{"an empty one takes no further word", "args: [--x=, a]", []string{""}},
		{"one dash is as good as two", "args: [-x=a]", []string{"a"}},
		{"those of command come first", "command: [run, --x=a], args: [--x=b]", []string{"a", "b"}},
		{"a longer name is another flag", "args: [--xy=a, x]", nil},
	} {
		var got []string
		for _, use := range container(t, c.fields).Flags().Uses("--x") {
			got = append(got, use.Value)
		}
		fixture.Equal(t, c.name, got, c.want)
	}
}

func TestTheWordsOfABooleanFlag(t *testing.T) {
	for _, c := range []struct {
		name, args string
		want       int
	}{
		{"a subcommand after it is not its value", "[--x, serve]", 1},
		{"false is", "[--x, 'false']", 2},
		{"a variable may be", "[--x, $(X)]", 2},
	} {
		fixture.Equal(t, c.name, container(t, "args: "+c.args).Flags().All[0].AsBoolean().Count, c.want)
	}
}

func TestWhereANewFlagGoes(t *testing.T) {
	for _, c := range []struct{ name, fields, want string }{
		{"it makes args", "command: [run]", "run | --new"},
		{"at the end of args", "args: [--a]", "| --a --new"},
		{"before a -- in args", "args: [--a, --, rest]", "| --a --new -- rest"},
		{"before a -- in command", "command: [run, --a, --], args: [rest]", "run --a --new -- | rest"},
		{"after the -- of a wrapper", "command: [wrap, --, run]", "wrap -- run | --new"},
		{"after the -- of tini", "command: [/sbin/tini, -g, --], args: [run]", "/sbin/tini -g -- | run --new"},
		{"after the -- of tini in args", "command: [tini], args: [--, run]", "tini | -- run --new"},
		{"before the program's own --", "command: [dumb-init, --, run, --, a]", "dumb-init -- run --new -- a |"},
		{"init inside a word makes no init", "command: [/definitions, --a, --, b]", "/definitions --a --new -- b |"},
		{"after a -- that is a shell line's $0", "command: [sh, -c, run $@, --]", "sh -c run $@ -- | --new"},
	} {
		manager := container(t, c.fields)
		at := manager.AddArgument(object.Edit(manager.Workload.Root), "--new")
		fixture.Equal(t, c.name, commandLine(manager), c.want)
		fixture.Equal(t, c.name+", and its path", object.Text(manager.Workload.Root, at...), "--new")
	}
}

func TestRemovingAFlag(t *testing.T) {
	for _, c := range []struct{ name, fields, want string }{
		{"its value goes with it", "args: [--a, --x, v, --b]", "| --a --b"},
		{"also from the next list", "command: [run, --x], args: [v, --b]", "run | --b"},
		{"every use goes", "command: [run, -x=1], args: [--x, v, --a, --x=3]", "run | --a"},
	} {
		manager := container(t, c.fields)
		manager.RemoveUses(object.Edit(manager.Workload.Root), manager.Flags().Uses("x"))
		fixture.Equal(t, c.name, commandLine(manager), c.want)
	}
}

func TestWhetherAShellSwallowsArguments(t *testing.T) {
	for _, c := range []struct {
		name, fields string
		want         bool
	}{
		{"sh -c does", "command: [/bin/sh, -c, run]", true},
		{"the line may be in args", "command: [bash], args: [-c, run]", true},
		{"c may be the last of several options", "command: [sh, -ec, run]", true},
		{"c may be the first of several options", "command: [sh, -ce, run]", true},
		{"an option with a value may come first", "command: [bash, -euo, pipefail, -c, run]", true},
		{"so may a long option", "command: [bash, --login, -c, run]", true},
		{"a shell under tini does", "command: [tini, --, sh, -c, run]", true},
		{"a shell under env does", "command: [/usr/bin/env, bash, -c, run]", true},
		{"a line that hands them on does not", `command: [sh, -c, 'run "$@"', sh]`, false},
		{"it may do so in braces", `command: [sh, -c, 'run "${@}"', sh]`, false},
		{"without a $0 it loses the first", `command: [sh, -c, 'run "$@"']`, true},
		{"a line that hands on $0 too does not", `command: [sh, -c, 'run "$0" "$@"']`, false},
		{"a script does not, whatever its flags end in", "command: [sh, /run.sh], args: [--sync, -c, a]", false},
		{"a long option that ends in c is no -c", "command: [bash, --norc, /run.sh]", false},
		{"another program's -c does not", "command: [/bin/flush, -c, a.conf]", false},
		{"the image's own entrypoint does not", "image: a", false},
	} {
		fixture.Equal(t, c.name, container(t, c.fields).RunsShellLine(), c.want)
	}
}
