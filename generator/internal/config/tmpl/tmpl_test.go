package tmpl

import (
	"errors"
	"testing"
)

func TestRun(t *testing.T) {
	for text, want := range map[string]string{
		`{{ a }} [[ .a | upper ]]`:                         "{{ a }} X",
		`[[ keys (dict "b" 1 "a" 2) ]]`:                    "[a b]",
		`[[ values (dict "b" 1 "a" 2) ]]`:                  "[2 1]",
		`[[ print 1 "a" nil ]] [[ html "<" ]]`:             "1a<nil> &lt;",
		`[[ first list | default "none" ]]`:                "none",
		`[[ range 99999 ]][[ end ]]done`:                   "done",
		`[[ $d := dict ]][[ $_ := set $d "a" 1 ]][[ $d ]]`: "map[a:1]",
	} {
		got, err := Run("t", text, map[string]any{"a": "x"})
		if string(got) != want || err != nil {
			t.Errorf("%s gives %q (%v), want %q", text, got, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for text, want := range map[string]error{
		`[[ range 100000 ]][[ end ]]`: errEndless,
		`[[ with 0 ]][[ else ]][[ range 0 ]][[ else ]][[ range 100000 ]][[ end ]][[ end ]][[ end ]]`: errEndless,
		`[[ define "a" ]][[ end ]][[ range 60000 ]][[ template "a" ]][[ end ]]`:                      errEndless,
		`[[ $s := "x" ]][[ range 99 ]][[ $s = html $s $s ]][[ end ]]`:                                errLarge,
		`[[ $s := "x" ]][[ range 99 ]][[ $s = cat $s $s ]][[ end ]]`:                                 errLarge,
		`[[ $d := dict ]][[ merge $d (dict "self" $d) | toJson ]]`:                                   errLarge,
		`[[ repeat 99999999999 "x" ]]`:                                                               errLarge,
	} {
		if _, err := Run("t", text, nil); !errors.Is(err, want) {
			t.Errorf("%s gives %v, want %v", text, err, want)
		}
	}
}

func TestTextIsTheSameHoweverItWasSaved(t *testing.T) {
	for _, file := range []string{"a\n", "a\r\n", "\ufeffa\n", "\xff\xfea\x00\r\x00\n\x00", "\xfe\xff\x00a\x00\n"} {
		if got, err := Text("t", []byte(file)); got != "a\n" || err != nil {
			t.Errorf("%q gives %q (%v)", file, got, err)
		}
	}
}
