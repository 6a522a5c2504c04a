// Package trailer reads what a commit message says of its past: the mail that led to it, and the commits that it undoes.
package trailer

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	// key allows for the ways that "Discussion:" gets mistyped. Without its colon, a link must follow.
	key = regexp.MustCompile(`(?i)^\s*(?:[a-z]+-)?di[sc]{1,3}us{1,3}i?on[a-z]{0,2}(?: ?:| (https?:))`)
	// link takes any host, since the archive's is often mistyped. The path shows that it is the archive.
	link = regexp.MustCompile(`(?i)^(?:[a-z]+:/+[\w.-]+(?:/es)?|[\w.-]+\.(?:es|org))/(?:m|message-id)/+(?:(?:flat|raw|postgr\.es/m)/)*`)
	// shortLink has lost its "/m/", or more.
	shortLink = regexp.MustCompile(`(?i)^[a-z]+:/+(?:postgr\.es/)?([^/?]+(?:@|%40)[^/?]+)$`)
	messageID = regexp.MustCompile(`^[^\s@<>]+@[^\s@<>/]+$`)
	// person is a name and an address, which looks like a Message-ID.
	person = regexp.MustCompile(`\p{Lu}[\pL.'-]+ <[^<>\s/]+@[^<>\s]+>`)
)

// Discussions returns the Message-IDs that the Discussion trailers cite, and the trailers that give none.
func Discussions(message string) (ids, unread []string) {
	lines := strings.Split(message, "\n")
	for i := 0; i < len(lines); i++ {
		at := key.FindStringSubmatchIndex(lines[i])
		if at == nil {
			continue
		}
		first, start := lines[i], at[1]
		if at[2] >= 0 {
			start = at[2]
		}
		found := idsIn(person.ReplaceAllString(first[start:], ""))
		for ; i+1 < len(lines) && continues(lines[i+1]); i++ {
			found = append(found, idsIn(lines[i+1])...)
		}
		if found == nil {
			unread = append(unread, strings.TrimSpace(first))
		}
		for _, id := range found {
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids, unread
}

// continues reports whether a line holds nothing but further addresses.
func continues(line string) bool {
	words := slices.DeleteFunc(strings.Fields(line), func(word string) bool { return word == "and" })
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return idsIn(word) == nil })
}

func idsIn(text string) (ids []string) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		if id := idOf(strings.Trim(word, "<>().;")); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// idOf returns the Message-ID in a link, or the word itself if it is one, or "".
func idOf(word string) string {
	if archive := link.FindString(word); archive != "" {
		word = word[len(archive):]
	} else if m := shortLink.FindStringSubmatch(word); m != nil {
		word = m[1]
	} else if strings.Contains(word, ":/") {
		return ""
	} else if messageID.MatchString(word) {
		return word // outside a link, % and # are the id's own
	}
	word, _, _ = strings.Cut(word, "#")
	for range 2 { // some are encoded twice
		if plain, err := url.PathUnescape(word); err == nil {
			word = plain
		}
		if word = strings.Trim(strings.TrimRight(word, "/"), "<>"); messageID.MatchString(word) {
			return word
		}
	}
	return ""
}
