package image

import (
	"cmp"
	"math/bits"
	"slices"
)

// A Pointer is what a relocation puts in a word.
type Pointer struct {
	// Import is the undefined symbol that the word points to, with Address added. If it is empty, Address is the
	// library's own, also where the relocation names a symbol that the library defines.
	Import  string
	Address uint64
	// Indirect says that the value is not known before the library runs, as for an ifunc or a thread-local variable.
	// The other fields are then zero.
	Indirect bool
}

// Pointer returns the relocation at exactly this address.
func (im *Image) Pointer(address uint64) (Pointer, bool) {
	t := &im.pointers
	bucket := t.bucket(address)
	if address < t.lowest || bucket >= uint64(max(len(t.starts)-1, 0)) {
		return Pointer{}, false
	}
	// The search finds the last of several at one address, which is the one that the linker leaves there.
	low, high := t.starts[bucket], t.starts[bucket+1]
	for high-low > 1 {
		if middle := (low + high) / 2; t.slots[middle].address <= address {
			low = middle
		} else {
			high = middle
		}
	}
	if low == high || t.slots[low].address != address {
		return Pointer{}, false
	}
	s := &t.slots[low]
	return Pointer{Import: t.imports[s.name], Address: s.value, Indirect: s.indirect}, true
}

// A slot is a relocated word. It holds no Go pointer, so the collector has nothing to scan.
type slot struct {
	address, value uint64
	name           uint32 // an index in imports
	indirect       bool
}

// A pointerTable finds a slot in about one step, by cutting the range of addresses into no more buckets than there
// are slots.
type pointerTable struct {
	slots   []slot   // by address, once indexed
	imports []string // the first is ""
	starts  []uint32 // the first slot of each bucket, and then the count of slots
	lowest  uint64
	shift   int
}

func (t *pointerTable) bucket(address uint64) uint64 { return (address - t.lowest) >> t.shift }

func (t *pointerTable) index() {
	if len(t.slots) == 0 {
		return
	}
	t.lowest = t.slots[0].address
	highest := t.lowest
	for _, s := range t.slots {
		t.lowest, highest = min(t.lowest, s.address), max(highest, s.address)
	}
	t.shift = bits.Len64((highest - t.lowest) / uint64(len(t.slots)))

	// A counting sort, from the back so that it is stable and leaves the buckets' starts.
	t.starts = make([]uint32, t.bucket(highest)+2)
	for _, s := range t.slots {
		t.starts[t.bucket(s.address)]++
	}
	for i := 1; i < len(t.starts); i++ {
		t.starts[i] += t.starts[i-1]
	}
	sorted := make([]slot, len(t.slots))
	for _, s := range slices.Backward(t.slots) {
		start := &t.starts[t.bucket(s.address)]
		*start--
		sorted[*start] = s
	}
	for i, end := range t.starts[1:] {
		slices.SortStableFunc(sorted[t.starts[i]:end], func(a, b slot) int { return cmp.Compare(a.address, b.address) })
	}
	t.slots = sorted
}
