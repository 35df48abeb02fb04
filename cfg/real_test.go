package cfg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/adler32"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/testapks"
)

// eachGraph visits each method that can be decoded and built.
func eachGraph(files []*dexfmt.File, visit func(g *Graph)) {
	var c dexfmt.Code
	var g Graph
	for _, f := range files {
		for _, class := range f.Classes {
			for i := range class.Methods {
				if m := &class.Methods[i]; m.Decode(&c) == nil && g.Build(m, &c) == nil {
					visit(&g)
				}
			}
		}
	}
}

// suits lists the types that an operand of each width may have.
var suits = map[dexfmt.Width]string{dexfmt.Narrow: "0n", dexfmt.Wide: "w", dexfmt.Reference: "0o", dexfmt.AnyWord: "0nwho"}

// consistent checks what holds in all code that a compiler wrote.
func consistent(g *Graph) error {
	live, noLiveness := g.Liveness()
	types, noTypes := g.Types()
	if err := errors.Join(g.Check(), noLiveness, noTypes); err != nil {
		return err
	}
	if _, balanced := g.LockDepths(); !balanced {
		return errors.New("the locks are not balanced")
	}
	var operands []dexfmt.Operand
	for _, b := range g.Order {
		for at := g.Blocks[b].Start; at < g.Blocks[b].End && types.entries[b] != nil; at++ {
			operands = g.Code.Insns[at].Operands(operands[:0])
			for _, o := range operands {
				typ := types.Before(at)[o.Reg]
				if o.Read && (!live.Live(at, int(o.Reg)) || !strings.Contains(suits[o.Width], typ.String())) {
					return fmt.Errorf("@%d reads v%d, which is dead or of type %v", at, o.Reg, typ)
				}
			}
		}
	}
	return nil
}

func TestCorpusIsConsistent(t *testing.T) {
	for _, app := range testapks.Corpus(t) {
		methods := 0
		for _, data := range testapks.DexFiles(t, app.Path) {
			files, err := dexfmt.Parse(data)
			check(t, err)
			eachGraph(files, func(g *Graph) {
				methods++
				if err := consistent(g); err != nil {
					t.Fatalf("%s: %v\n%v", app.Name, err, g)
				}
			})
		}
		if methods != app.Methods {
			t.Errorf("%s: built %d graphs, want %d", app.Name, methods, app.Methods)
		}
	}
}

func FuzzGraph(f *testing.F) {
	f.Add(testapks.DexFiles(f, testapks.Sample(f))[0])
	f.Add(testapks.DexFiles(f, "../dexfmt/testdata/features.dex")[0])
	f.Fuzz(func(t *testing.T, data []byte) {
		if data = bytes.Clone(data); len(data) > 12 {
			binary.LittleEndian.PutUint32(data[8:], adler32.Checksum(data[12:]))
		}
		files, _ := dexfmt.Parse(data)
		eachGraph(files, func(g *Graph) {
			_ = g.Check() // any answer will do
			next := dexfmt.Label(0)
			for b, block := range g.Blocks {
				if block.Start != next || block.End <= next || g.BlockAt(block.End-1) != int32(b) {
					t.Fatalf("b%d does not follow the block before it:\n%v", b, g)
				}
				next = block.End
			}
			// Printing runs every analysis.
			if text, dot := g.String(), g.Dot(); strings.Count(text, "\n") < int(next) || !utf8.ValidString(dot) {
				t.Fatalf("bad text or dot:\n%s\n%s", text, dot)
			}
		})
	})
}
