// Package concordance is the search index: where each word stands in a batch of mail.
//
// The words of a batch are numbered in order, and dealt onto pages by their hash. So writing takes one pass and
// no sorting, a search reads one page for each word, and adding mail never changes a page that is written.
// Hashes may collide, so what it finds must still be checked against the mail.
package concordance

import (
	"encoding/binary"
	"slices"

	"github.com/hearsay/hearsay/internal/mail/words"
)

// Contents is the page that lists the mails: for each, 8 bytes that name it and a varint of how many words it has.
// The pages before it list words: for each, 3 bytes of its hash and a varint of how far it is from the one before.
const Contents = 64

func pageOf(w words.Word) int { return int(w>>24) % Contents }

// Pages is the index of one batch. A search needs only some of them.
type Pages [Contents + 1][]byte

// A Builder writes pages.
type Builder struct {
	Pages
	last  [Contents]uint64
	count uint64
}

// NewBuilder returns a builder with room for about a number of words.
func NewBuilder(count int) *Builder {
	const bytesPerWord = 5 // a little over the mean, since common words crowd some pages
	b := &Builder{}
	for i := range Contents {
		b.Pages[i] = make([]byte, 0, count*bytesPerWord/Contents)
	}
	return b
}

// Add takes the next mail.
func (b *Builder) Add(mail uint64, all []words.Word) {
	b.Pages[Contents] = binary.AppendUvarint(binary.LittleEndian.AppendUint64(b.Pages[Contents], mail), uint64(len(all)))
	for _, w := range all {
		if w != words.Gap {
			page := pageOf(w)
			b.Pages[page] = binary.AppendUvarint(append(b.Pages[page], byte(w), byte(w>>8), byte(w>>16)), b.count-b.last[page])
			b.last[page] = b.count
		}
		b.count++
	}
}

// Needed returns the pages that a search reads.
func Needed(q words.Query) []int32 {
	pages := []int32{Contents}
	for _, w := range slices.Concat(q...) {
		pages = append(pages, int32(pageOf(w)))
	}
	return pages
}

// Search returns the mails that have every phrase of a query.
func (p *Pages) Search(q words.Query) (found []uint64) {
	starts := make([][]uint64, len(q))
	for i, phrase := range q {
		if starts[i] = p.phrase(phrase); len(starts[i]) == 0 {
			return nil
		}
	}
	end := uint64(0)
	for page := p[Contents]; len(page) > 8; {
		count, size := binary.Uvarint(page[8:])
		end += count
		hasAll := true
		for i := range starts {
			within, _ := slices.BinarySearch(starts[i], end)
			hasAll, starts[i] = hasAll && within > 0, starts[i][within:]
		}
		if hasAll {
			found = append(found, binary.LittleEndian.Uint64(page))
		}
		page = page[8+max(size, 0):]
	}
	return found
}

// phrase returns the places where a phrase starts. None spans two mails, since each ends with a gap.
func (p *Pages) phrase(phrase []words.Word) []uint64 {
	starts := p.places(phrase[0])
	for i := 1; i < len(phrase) && len(starts) > 0; i++ {
		places := p.places(phrase[i])
		starts = slices.DeleteFunc(starts, func(start uint64) bool {
			for len(places) > 0 && places[0] < start+uint64(i) {
				places = places[1:]
			}
			return len(places) == 0 || places[0] != start+uint64(i)
		})
	}
	return starts
}

func (p *Pages) places(w words.Word) (places []uint64) {
	at := uint64(0)
	for page := p[pageOf(w)]; len(page) > 3; {
		step, size := binary.Uvarint(page[3:])
		if at += step; binary.LittleEndian.Uint32(page)<<8 == uint32(w)<<8 {
			places = append(places, at)
		}
		page = page[3+max(size, 0):]
	}
	return places
}
