package format

import "testing"

func TestACommentHoldsOnlyWhatYAMLAllows(t *testing.T) {
	for text, want := range map[string]string{
		"é\t😀":                "# é\t😀\n",
		"\x1b[31m\x00\x7f":    `# \x1b[31m\x00\x7f` + "\n",
		"\u0080\ufeff\uffff":  `# \u0080\ufeff\uffff` + "\n",
		"a\r\nb\rc\u0085d":    "# a\n# b\n# c\n# d\n",
		"a\u2028b: 1\u2029c:": "# a\n# b: 1\n# c:\n",
	} {
		if got := Comment(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
