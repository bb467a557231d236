package plan

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Link is a field whose value depends on the install.
type Link struct {
	Path object.Path
	Text Text
	// Native is set if kustomize follows the field by itself when an overlay
	// renames or moves the install.
	Native bool
	// OnlyRenamed is set if the field exists only when the install is renamed.
	OnlyRenamed bool
}

// Text is a value made of pieces.
type Text []Piece

// Piece is literal text, or something that an install fills in.
type Piece struct {
	Kind PieceKind
	// Value is the text in the sources, for the kinds that have one.
	Value string
	// Of is the named object, for ObjectName. It is nil for a Secret that a
	// Certificate asks for.
	Of *Entry
}

// PieceKind says what fills a piece.
type PieceKind int

// The kinds of piece.
const (
	Literal PieceKind = iota
	InstallNamespace
	// ThisNamespace is the watched namespace that a copy lies in.
	ThisNamespace
	// WatchList is what the binary is told to watch, joined by commas.
	WatchList
	// WatchedNamespaces is a list, and so the only piece of its Text.
	WatchedNamespaces
	ObjectName
	// SelectorValue is a label value that changes when the install is renamed.
	SelectorValue
	// Image is the controller's image.
	Image
)

func literal(s string) Piece { return Piece{Kind: Literal, Value: s} }

// Fill returns the value in an install, for the copy in the given namespace.
func (t Text) Fill(in offer.Install, this string) *object.Node {
	if t[0].Kind == WatchedNamespaces {
		return object.From(in.Watched)
	}
	var s strings.Builder
	for _, piece := range t {
		switch piece.Kind {
		case InstallNamespace:
			s.WriteString(in.Namespace)
		case ThisNamespace:
			s.WriteString(this)
		case WatchList:
			s.WriteString(strings.Join(in.Watch, ","))
		default:
			s.WriteString(piece.Value)
		}
		if piece.Of != nil && piece.Of.Suffixed && in.Mode != offer.AllNamespaces {
			s.WriteString("." + in.Namespace)
		}
	}
	return object.String(s.String())
}

// standInNamespace is what a variant's tree has in its holes, so that it is a
// sound object for patches and checks. Where the holes are is recorded beside it.
const standInNamespace = "the-watched-namespace"

// standIn returns the value in a made-up install.
func (t Text) standIn() *object.Node {
	list := []string{standInNamespace}
	return t.Fill(offer.Install{Namespace: standInNamespace, Watch: list, Watched: list}, standInNamespace)
}
