package gocode

import (
	"go/ast"
	"slices"
	"strings"
)

// Marked is a package with kubebuilder's markers.
type Marked struct {
	// Dir is relative to the repository, with forward slashes.
	Dir string
	// Group is its API group, or "".
	Group           string
	Roles, Webhooks bool
}

func (c *Code) scanMarkers(dir string, syntax *ast.File) {
	for _, comments := range syntax.Comments {
		for _, comment := range comments.List {
			text := strings.TrimSpace(strings.TrimPrefix(comment.Text, "//"))
			group, isGroup := strings.CutPrefix(text, "+groupName=")
			switch {
			case isGroup:
				c.marked(dir).Group = strings.Trim(group, `"`)
			case strings.HasPrefix(text, "+kubebuilder:rbac:"):
				c.marked(dir).Roles = true
			case strings.HasPrefix(text, "+kubebuilder:webhook:"):
				c.marked(dir).Webhooks = true
			}
		}
	}
}

func (c *Code) marked(dir string) *Marked {
	i, found := slices.BinarySearchFunc(c.Marked, dir, func(p *Marked, dir string) int {
		return strings.Compare(p.Dir, dir)
	})
	if !found {
		c.Marked = slices.Insert(c.Marked, i, &Marked{Dir: dir})
	}
	return c.Marked[i]
}
