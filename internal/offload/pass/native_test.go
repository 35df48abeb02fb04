package pass

import (
	"strings"
	"testing"

	"github.com/dexwright/dexwright/elfarm"
)

func TestMutableGlobals(t *testing.T) {
	global := func(library string, address uint64, symbol string) elfarm.Memory {
		return elfarm.Memory{Globals: []elfarm.Global{{Place: elfarm.Place{Library: library, Address: address}, Symbol: symbol}}}
	}
	for name, c := range map[string]struct {
		own, others elfarm.Memory
		want        string
	}{
		"nothing writes it":        {},
		"another variable":         {others: global("libx.so", 64, "count")},
		"another library":          {others: global("liby.so", 16, "table")},
		"it writes one":            {own: global("libx.so", 64, "count"), want: "writes the global count"},
		"another element":          {others: global("libx.so", 20, "table"), want: "which g may write"},
		"a global without symbol":  {others: global("libx.so", 20, ""), want: "which g may write"},
		"a write that is not seen": {others: elfarm.Memory{Unknown: true}, want: "which g may write"},
	} {
		in := elfarm.Place{Library: "libx.so"}
		all := &elfarm.Result{Natives: []elfarm.Native{
			{Method: "f", Place: in, Reads: global("libx.so", 16, "table"), Writes: c.own}, {Method: "g", Place: in, Writes: c.others},
		}}
		if err := checkGlobals(&all.Natives[0], all, nil); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want %q", name, err, c.want)
		}
	}
}
