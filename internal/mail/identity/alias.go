package identity

import (
	"fmt"
	"regexp"
)

// Alias returns the id of a mail whose Message-ID an older, different mail has too.
func Alias(messageID string, key uint64) string { return fmt.Sprintf("%s#%08x", messageID, key>>32) }

// AliasSuffix is a pattern for what [Alias] adds.
const AliasSuffix = `#[0-9a-f]{8}$`

var aliasSuffix = regexp.MustCompile(AliasSuffix)

// BareID returns the Message-ID in an id that may be an alias.
func BareID(id string) string { return aliasSuffix.ReplaceAllString(id, "") }
