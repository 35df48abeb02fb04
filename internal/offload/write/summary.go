package write

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/dexwright/dexwright/internal/offload"
	"github.com/dexwright/dexwright/internal/words"
)

func (r *Report) headline() string {
	offloadable := 0
	for _, m := range r.methods {
		if r.verdict(m).Block == nil {
			offloadable++
		}
	}
	return fmt.Sprintf("%s of %s can be offloaded, under %s.",
		words.Number(offloadable), words.Count(len(r.methods), "method"), words.Count(len(r.roots), "root"))
}

// A tally counts the methods that are blocked for one reason.
type tally struct {
	Reason offload.Reason `json:"reason"`
	All    int            `json:"all"`
	Own    int            `json:"own"`
	// Cause is the commonest.
	Cause  string `json:"cause"`
	causes map[string]int
}

// tallies returns the commonest reason first.
func (r *Report) tallies() []*tally {
	byReason := map[offload.Reason]*tally{}
	for _, m := range r.methods {
		b := r.verdict(m).Block
		if b == nil {
			continue
		}
		t := byReason[b.Reason]
		if t == nil {
			t = &tally{Reason: b.Reason, causes: map[string]int{}}
			byReason[b.Reason] = t
		}
		if t.All++; !r.library[m.Class] {
			t.Own++
		}
		if t.causes[b.Cause]++; t.causes[b.Cause] > t.causes[t.Cause] {
			t.Cause = b.Cause
		}
	}
	for _, t := range byReason {
		t.Cause = r.original(t.Cause)
	}
	return slices.SortedFunc(maps.Values(byReason), func(a, b *tally) int {
		return cmp.Or(cmp.Compare(b.All, a.All), cmp.Compare(a.Reason, b.Reason))
	})
}
