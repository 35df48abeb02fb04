package resolve

import (
	"testing"

	"pgregory.net/rapid"
)

// Each space must still be what it was after later ones have been made from it.
func TestSpaceIsTheLastMappingOfEachAddress(t *testing.T) {
	type cell struct {
		library *library
		offset  uint64
	}
	rapid.Check(t, func(t *rapid.T) {
		spaces, models := []*space{nil}, [][64]cell{{}}
		for range rapid.IntRange(1, 30).Draw(t, "mappings") {
			from := rapid.IntRange(max(0, len(spaces)-3), len(spaces)-1).Draw(t, "from")
			r := region{start: rapid.Uint64Range(0, 63).Draw(t, "start"), offset: 1000, library: new(library)}
			r.end = rapid.Uint64Range(r.start, 64).Draw(t, "end")
			model := models[from]
			for address := r.start; address < r.end; address++ {
				model[address] = cell{r.library, r.offset + address - r.start}
			}
			spaces, models = append(spaces, spaces[from].with(r)), append(models, model)
		}
		for i, s := range spaces {
			for address, want := range models[i] {
				var got cell
				if r := s.find(uint64(address)); r != nil {
					got = cell{r.library, r.offset + uint64(address) - r.start}
				}
				if got != want {
					t.Fatalf("space %d has %v at %d, want %v", i, got, address, want)
				}
			}
		}
	})
}
