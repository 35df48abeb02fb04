package callgraph

import (
	"iter"
	"math/bits"
)

// A set holds the numbers of objects, as the words of a bit vector that are not zero, in order.
type set []word

type word struct {
	at   int32
	bits uint64
}

func wordOf(n int32) word { return word{n / 64, 1 << (n % 64)} }

func (s set) all() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for _, w := range s {
			for rest := w.bits; rest != 0; rest &= rest - 1 {
				if !yield(w.at*64 + int32(bits.TrailingZeros64(rest))) {
					return
				}
			}
		}
	}
}

// find returns the index of the first word that is not before at.
func (s set) find(at int32) int {
	low, high := 0, len(s)
	for low < high {
		if middle := (low + high) / 2; s[middle].at < at {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func (s set) bitsAt(at int32) uint64 {
	if i := s.find(at); i < len(s) && s[i].at == at {
		return s[i].bits
	}
	return 0
}

func (s set) has(n int32) bool { return s.bitsAt(n/64)&wordOf(n).bits != 0 }

// add adds the members of a word, and returns those that are new.
func (s *set) add(w word) uint64 {
	i := s.find(w.at)
	if i < len(*s) && (*s)[i].at == w.at {
		w.bits &^= (*s)[i].bits
		(*s)[i].bits |= w.bits
	} else if w.bits != 0 {
		*s = append(*s, word{})
		copy((*s)[i+1:], (*s)[i:])
		(*s)[i] = w
	}
	return w.bits
}
