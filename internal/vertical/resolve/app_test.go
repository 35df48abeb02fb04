package resolve

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/vertical/dexsym"
	"github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/opened"
)

// inlinedPlace returns a method without overloads, and a pc in it whose code R8 took from another.
func inlinedPlace(t *testing.T, index *dexsym.Index) (*dexsym.Method, int) {
	for _, m := range index.Files[0].Methods {
		for pc := range int(m.Size / 2) {
			if frames := m.Frames(pc); len(frames) > 1 && frames[0].Line > 0 && len(index.Named(dexsym.JavaName(m.Member()))) == 1 {
				return m, pc
			}
		}
	}
	t.Fatal("nothing was inlined")
	return nil, 0
}

func places(p *sampled.Profile, sample int) (lines []string) {
	for _, id := range p.Stacks[p.Samples[sample].Stack] {
		f := p.Frames[id]
		lines = append(lines, fmt.Sprintf("%v %s %s:%d %v %s", f.Layer, f.Name, f.File, f.Line, f.Inlined, f.Method))
	}
	return lines
}

func TestFramesOfTheApp(t *testing.T) {
	all := testapks.Shrunk(t)
	program := all[slices.IndexFunc(all, func(p testapks.ShrunkProgram) bool { return p.Name == "r8-lines" })]
	options := Options{App: opened.App(t, program.Path), Mapping: must(mapping.ReadFile(program.Mapping))(t)}
	m, pc := inlinedPlace(t, must(dexsym.Read(options.App, options.Mapping))(t))
	name, frames := dexsym.JavaName(m.Member()), m.Frames(pc)
	var want []string
	for i, f := range frames {
		want = append(want, fmt.Sprintf("app %s %s:%d %v %s", dexsym.JavaName(f.Member), f.File, f.Line, i+1 < len(frames), m.Member()))
	}
	const base, vdex = 0x100000, "/data/app/x-1/oat/arm64/base.vdex"
	// record samples the place, in a container where the method's code starts at an offset.
	record := func(container string, offset uint64) *script {
		s := newScript(true)
		s.mmap(base, base, 0, container)
		s.sample(base + offset + 2*uint64(pc))
		return s
	}
	withSymbol := func(size uint64) *script {
		s := record(vdex, 0x40)
		s.store(vdex, perfdata.DexObject, 0x40, name).Symbols[0].Size = size
		s.mmap(0x1000, 16, 0, "/perf.data_jit_app_cache:0-9").Prot = perfdata.ProtJIT
		s.store("/perf.data_jit_app_cache:0-9", perfdata.ELFObject, 0x1000, name)
		s.sample(0x1000)
		return s
	}

	t.Run("moved by dex2oat", func(t *testing.T) {
		p := withSymbol(m.Size).read(t, options)
		same(t, places(p, 0), want...)
		outer := frames[len(frames)-1]
		same(t, places(p, 1), fmt.Sprintf("app %s %s:0 false %s", dexsym.JavaName(outer.Member), outer.File, m.Member()))
		warns(t, p)
	})
	t.Run("another build", func(t *testing.T) {
		p := withSymbol(m.Size+2).read(t, Options{App: options.App})
		same(t, slices.Concat(places(p, 0), places(p, 1)), "app "+name+" :0 false ", "app "+name+" :0 false ")
		warns(t, p, "another build")
	})
	t.Run("another app", func(t *testing.T) {
		s := record(vdex, 0)
		s.store(vdex, perfdata.DexObject, 0, "org.other.A.f").Symbols[0].Size = base
		warns(t, s.read(t, options), "no sampled method was found in the app")
	})
	t.Run("no symbols", func(t *testing.T) {
		inVdex := record(vdex, 0x28+m.Offset)
		inVdex.store(vdex, perfdata.DexObject, 0).DexOffsets = []uint64{0x28}
		for _, s := range []*script{inVdex, record("/dev/ashmem/dalvik-classes.dex extracted in memory from /a.zip (deleted)", m.Offset)} {
			p := s.read(t, options)
			same(t, places(p, 0), want...)
			warns(t, p, "by their offsets")
		}
	})
}

func TestMappingWithoutTheApp(t *testing.T) {
	text := "com.x.Basket -> a.b:\n    1:2:void add(int):5:6 -> a\n    void put(int) -> b\n    void take(long) -> b\n"
	names := must(mapping.ReadFile(writeFile(t, t.TempDir(), "mapping.txt", text)))(t)
	s := newScript(true)
	s.library(0x1000, "/data/app/x-1/base.apk", perfdata.DexObject, "a.b.a", "a.b.b")
	s.sample(0x1000, 0x1010)
	same(t, stacks(s.read(t, Options{Mapping: names})), "app: com.x.Basket.add@base.apk < com.x.Basket.b@base.apk")
}
