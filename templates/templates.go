// Package templates holds the templates that bundle-gen fills in. It is not an
// API: the files change with the tool.
package templates

import "embed"

// Files holds the templates, by their path in this folder.
//
//go:embed all:*/*
var Files embed.FS
