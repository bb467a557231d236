package gopackages

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
)

// fileParser gives the syntax of a file's text.
type fileParser func(files *token.FileSet, name string, text []byte) (*ast.File, error)

func parseWhole(files *token.FileSet, name string, text []byte) (*ast.File, error) {
	return parser.ParseFile(files, name, text, parser.ParseComments|parser.SkipObjectResolution)
}

// parseMarkers stops after the declaration that follows the last marker. A controller has its
// markers above most of its code. If that part does not parse, the brace did not end a declaration.
func parseMarkers(files *token.FileSet, name string, text []byte) (*ast.File, error) {
	last := max(bytes.LastIndex(text, []byte("+kubebuilder:")), smallFile)
	if _, rest, found := bytes.Cut(text[min(last, len(text)):], []byte("\n}\n")); found {
		if file, err := parseWhole(files, name, text[:len(text)-len(rest)]); err == nil {
			return file, nil
		}
	}
	return parseWhole(files, name, text)
}
