package vocab

import "math/bits"

// Lists is any number of word lists: those of words.txt and sets.txt, and the units of each kind.
type Lists struct {
	classes, units Class
	sets           setBits
}

// ListsOf returns the lists of a word, which may be nil, given the class and the unit that it is read with.
func ListsOf(w *Word, class Class, unit *Unit) Lists {
	l := Lists{classes: class}
	if w != nil {
		l.sets = w.in
	}
	if unit != nil {
		l.units = unit.Class
	}
	return l
}

// Add takes in other lists.
func (l *Lists) Add(other Lists) {
	l.classes, l.units = l.classes|other.classes, l.units|other.units
	l.sets[0], l.sets[1] = l.sets[0]|other.sets[0], l.sets[1]|other.sets[1]
}

var listNames = func() (names [4][64]string) {
	for name, class := range classNames {
		bit := bits.TrailingZeros64(uint64(class))
		names[0][bit], names[1][bit] = "["+name+"]", "["+name+" unit]"
	}
	for n, head := range setHeads {
		names[2+n/64][n%64] = head
	}
	return names
}()

// A List is one word list.
type List uint8

// MostLists is how many there can be.
const MostLists = 256

// String returns the list's name, in brackets.
func (l List) String() string { return listNames[l/64][l%64] }

// All yields each list.
func (l Lists) All(yield func(List) bool) {
	for group, set := range [...]uint64{uint64(l.classes), uint64(l.units), l.sets[0], l.sets[1]} {
		for ; set != 0; set &= set - 1 {
			if !yield(List(64*group + bits.TrailingZeros64(set))) {
				return
			}
		}
	}
}
