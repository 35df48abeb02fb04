package interp

import (
	"context"
	"slices"

	"github.com/dexwright/dexwright/elfarm/internal/code"
	"github.com/dexwright/dexwright/elfarm/internal/image"
)

// A Library is an ARM or ARM64 library to interpret.
type Library struct {
	Image *image.Image
	// Needs lists the libraries in which its imports are looked up, in order, by their index.
	Needs []int
}

// A Program is the libraries of one ABI, and what is known of their memory. It is not for concurrent use.
type Program struct {
	// Gathered measures the work that [Program.Facts] has done.
	Gathered int

	sets
	libraries []*library
	word      uint8
	cancel    context.Context

	names  numbering[string]
	inputs numbering[input]
	sites  numbering[site]
	facts  numbering[Fact]
	// factSeen, inputSeen and inputValue are scratch space beside facts and inputs, valid where they hold the stamp in use.
	factSeen, inputSeen []uint32
	inputValue          []value
	stamp               uint32

	models []*model // beside names, for those that were called
	// relocated is a cache of the words that the loader fills, by a hash of their place.
	relocated [1 << 12]struct{ place, v value }

	addresses  numbering[value]
	shared     []*sharedWord     // beside addresses
	blocks     []heapBlock       // beside sites
	calledBack map[callback]bool // nil until there is an activity
	nearJNI    map[region]bool
	sharesEnv  bool // code that was not given a JNIEnv may get one
	dirty      queue[*Context]
	finished   int // how many contexts have had their first run
	depth      int // how many runs are under way
	allowance  allowance
	steps      int // how many are left
	checkpoint int // the steps at which to look again for a reason to stop
	nodesInUse int
	spareRuns  []*run
	spareNodes []*node
	spareCells []cell
}

type library struct {
	Library
	index     int
	code      *code.Code
	functions []*function // by the Function of their first block, less 1
	nodes     []*node     // by block: its state in the innermost run that has one
	tables    map[*code.Block]jumpTable
	hubs      map[tableKey]*code.Block
	exports   map[string]uint64
	links     map[string]value // what each import came to
}

// New returns a program in which nothing has run. Once ctx is done, its methods stop early.
func New(ctx context.Context, libraries []Library) *Program {
	p := &Program{cancel: ctx, steps: baseSteps, allowance: allowance{10000, 5000, 20000}, nearJNI: map[region]bool{}}
	p.name("")
	for register := range stackInput + 1 {
		p.numberInput(input{parent: -1, offset: int32(register)})
	}
	for i, l := range libraries {
		p.word = uint8(l.Image.Word)
		p.steps += stepsPerByte * l.Image.CodeSize
		p.allowance.grant(l.Image.CodeSize)
		p.libraries = append(p.libraries, &library{
			Library: l, index: i, code: code.New(l.Image),
			tables: map[*code.Block]jumpTable{}, hubs: map[tableKey]*code.Block{}, links: map[string]value{},
		})
	}
	p.checkpoint = p.steps
	return p
}

func (p *Program) named(k kind, name string) value { return atom(k, int(p.name(name)), 0) }
func (p *Program) nameOf(v value) string           { return p.names.items[v.index()] }

func (l *library) address(a uint64) value { return atom(kindImage, l.index, int64(a)) }

// place returns the library and the address of a kindImage atom.
func (p *Program) place(v value) (*library, uint64) {
	return p.libraries[v.index()], uint64(v.offset())
}

func (p *Program) accessOf(v value) image.Access {
	if v.kind() != kindImage {
		return image.Unmapped
	}
	l, address := p.place(v)
	return l.Image.Access(address)
}

// pointerAt returns what the loader leaves in a word of a library, if it relocates it.
func (p *Program) pointerAt(l *library, address uint64) (value, bool) {
	place := l.address(address)
	cached := &p.relocated[place*0x9e3779b97f4a7c15>>52]
	if cached.place == place && place != unknown {
		return cached.v, true
	}
	v, ok := p.relocate(l, address)
	if ok {
		cached.place, cached.v = place, v
	}
	return v, ok
}

func (p *Program) relocate(l *library, address uint64) (value, bool) {
	pointer, ok := l.Image.Pointer(address)
	switch {
	case !ok || pointer.Indirect:
		return unknown, ok
	case pointer.Import == "":
		return l.address(pointer.Address), true
	}
	return p.plus(p.link(l, pointer.Import), int64(pointer.Address)), true
}

// link finds an import in the libraries that l needs. A function with a model is left to that, even if the app has a copy.
func (p *Program) link(l *library, name string) value {
	v, ok := l.links[name]
	if ok {
		return v
	}
	v = p.named(kindImported, name)
	if !modelOf(name).replaces() {
		if found, ok := p.export(name, l.Needs); ok {
			v = found
		}
	}
	l.links[name] = v
	return v
}

// export returns the first definition of a symbol among some libraries.
func (p *Program) export(name string, among []int) (value, bool) {
	for _, index := range among {
		l := p.libraries[index]
		if l.exports == nil {
			l.exports = make(map[string]uint64, len(l.Image.Exports))
			for _, s := range slices.Backward(l.Image.Exports) {
				l.exports[s.Name] = s.Address
			}
		}
		if address, ok := l.exports[name]; ok {
			return l.address(address), true
		}
	}
	return unknown, false
}
