// Package overlays holds the templates of the JSON patches that turn cluster
// scope into namespace scope. It is not an API: the files change with the tool.
package overlays

import "embed"

// Files holds the templates, by their path in this folder.
//
//go:embed namespaced
var Files embed.FS
