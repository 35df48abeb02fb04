package interp

import (
	"math/bits"
	"math/rand/v2"
)

// A hashIndex finds items that are kept elsewhere, by their hashes. With Go's maps in its place, lookups took a fifth of
// the time.
type hashIndex struct {
	slots []slot // open addressing; the length is a power of two
	used  int
}

type slot struct {
	hash uint32
	item int32 // its index plus 1, or 0 in a free slot
}

// seed keeps a crafted library from choosing hashes. No result depends on it.
var seed = rand.Uint64()

// mix adds a word to a hash.
func mix(hash, word uint64) uint64 {
	high, low := bits.Mul64(hash^word^seed, 0x9e3779b97f4a7c15)
	return high ^ low
}

// find returns the index of the item that matches. If there is none it returns the next index, which it enters.
func (h *hashIndex) find(hash uint64, matches func(index int) bool) (index int, found bool) {
	if 2*h.used >= len(h.slots) {
		h.grow()
	}
	for i := int(uint32(hash)); ; i++ {
		switch s := &h.slots[i&(len(h.slots)-1)]; {
		case s.item == 0:
			h.used++
			*s = slot{uint32(hash), int32(h.used)}
			return h.used - 1, false
		case s.hash == uint32(hash) && matches(int(s.item-1)):
			return int(s.item - 1), true
		}
	}
}

func (h *hashIndex) grow() {
	old := h.slots
	h.slots = make([]slot, max(64, 2*len(old)))
	mask := uint32(len(h.slots) - 1)
	for _, s := range old {
		if s.item != 0 {
			i := s.hash & mask
			for h.slots[i].item != 0 {
				i = (i + 1) & mask
			}
			h.slots[i] = s
		}
	}
}

// A numbering gives each distinct thing an index.
type numbering[T comparable] struct {
	items []T
	index hashIndex
}

func (n *numbering[T]) number(item T, hash uint64) int {
	index, found := n.index.find(hash, func(i int) bool { return n.items[i] == item })
	if !found {
		n.items = append(n.items, item)
	}
	return index
}
