// Package ingest turns files, folders and pages into decoded mail. It knows nothing of benchmarks.
//
// Reading has two steps, so that the second can run on many cores. [Read] splits
// a source into items, telling formats apart by content and never by name.
// [Item.Decode] turns one item into a [Message].
//
// A mail is never dropped for a wrong charset, a broken date or a missing
// header: those are read as well as they can be, or left empty. What cannot be read is reported as
// a [Problem], and reading goes on.
package ingest

import (
	"fmt"
	"time"
)

// A Message is one mail. Its text is valid UTF-8 with LF line ends.
type Message struct {
	ID         string // without angle brackets; made from the text if the mail has none
	Subject    string
	Author     string // the sender's name, or else the part of the address before the @
	Address    string
	Sent       time.Time // zero if unknown
	List       string
	URL        string   // in a public archive
	References []string // the mails it answers, its parent last
	Body       string

	Attachments []Attachment

	// Commit is set if the message is a commit's, from a [History].
	Commit *Commit
	// Correction is a user's correction of how the mail is read, as TOML. Only a warehouse sets it, never the mail.
	Correction string
	// Reading is a language model's answer on how the mail is read. As with Correction, the mail never sets it.
	Reading string
}

// An Attachment is a file sent with a mail.
type Attachment struct {
	Name, Type string
	Size       int64
	// Text is its content if that is text, such as a patch (also a compressed one), a script or a CSV file.
	// Of a spreadsheet it has each sheet's name, and then its rows with tabs between the cells.
	Text string
}

// A Problem is an input that could not be read whole.
type Problem struct {
	Source string
	Reason string
}

func (p *Problem) Error() string { return p.Source + ": " + p.Reason }

// problem repairs its text, since the name of a file or a member may be in any charset.
func problem(source, format string, args ...any) *Problem {
	return &Problem{Source: toUTF8([]byte(source), ""), Reason: toUTF8(fmt.Appendf(nil, format, args...), "")}
}

// Limits, set above what real list mail has. Past one, the item is skipped and reported.
const (
	maxMessage    = 256 << 20 // encoded; an attachment of 130 MB is 178 MB in base64
	maxText       = 32 << 20  // of a body, and of an attachment whose text is kept
	maxMIMEDepth  = 20
	maxMIMEParts  = 2000
	maxHeaderSize = 1 << 20
	maxPartFields = 20 * maxMIMEParts // in the headers of all a mail's parts
	maxReferences = 200
	maxLayers     = 5 // of compression and archives
	// Mail compresses about tenfold. Decompression may yield freeExpansion bytes, and maxExpansion for each byte read.
	maxExpansion  = 250
	freeExpansion = 64 << 20
	maxBombs      = 3 // members that expand too far, before their archive is given up
)
