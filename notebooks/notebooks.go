// Package notebooks holds the analyses that ship with hearsay.
//
// Each is a Markdown file whose fenced SQL reads only the warehouse's public
// views. "hearsay notebook NAME" runs one; a copy is a good start for your own.
package notebooks

import "embed"

// Files holds each notebook as NAME.md.
//
//go:embed *.md
var Files embed.FS
