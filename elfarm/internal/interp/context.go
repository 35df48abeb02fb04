package interp

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/dexwright/dexwright/elfarm/internal/code"
)

// An input is something that a function is given: an argument register, or the word at an offset from another input.
type input struct {
	parent int32 // -1 for a register, whose number is the offset and the index
	offset int32
	depth  uint8
}

const (
	// stackInput is the parent of the arguments on the stack. The indexes below it are registers.
	stackInput    = 9
	maxInputDepth = 5
)

func (p *Program) numberInput(in input) int {
	return p.inputs.number(in, mix(0, uint64(in.parent)<<32|uint64(uint32(in.offset))))
}

type binding struct {
	input int32
	v     value
}

// A need is an input whose value would tell more about a function.
type need struct {
	input int32
	why   reason
}

type reason uint8

const (
	toCall    reason = 1 << iota
	toFindEnv        // a function is called from the table that it points to
	toName           // it is, or leads to, a name, a class or an id that JNI gets
	toTest
)

// An effect is a store that only a caller can place, because its address or its value is an input.
type effect struct {
	address, v value
	sure       bool // it is made on every path that returns
}

// An access is an input through which a function reads or writes.
type access struct {
	input       int32
	read, write bool
	roams       bool // it writes at an unknown or negative offset
}

// A summary is what a caller must know of a call.
type summary struct {
	result   value // nothing if it does not return
	needs    []need
	effects  []effect
	accesses []access
}

func (s *summary) equal(t *summary) bool {
	return s.result == t.result && slices.Equal(s.needs, t.needs) && slices.Equal(s.effects, t.effects) && slices.Equal(s.accesses, t.accesses)
}

type function struct {
	library  *library
	entry    *code.Block
	general  *Context // binds nothing
	contexts map[string]*Context
}

// A Context is a function together with values for some of its inputs.
type Context struct {
	function *function
	bindings []binding
	// enter sets up the state of an entry point, which has no inputs. It is nil for a function that native code calls.
	enter func(*run, *state)
	// handles is where an entry point's result is kept for those that may get it back from Java.
	handles []value
	// handleKinds is what such a result may point to.
	handleKinds kinds

	summary
	facts            []int32
	callees, callers []*Context
	blocks           int
	// jni reports whether it has held one of JNI's values. Such code is given more precision, and more runs.
	jni bool

	order, runs    int
	running, dirty bool
	stale          string // why its last run is not final, if it is not
	// blurred reports whether it was not run again for a callee's new accesses, so that it may touch any memory.
	blurred bool
	seen    uint32
}

func (l *library) function(entry *code.Block) *function {
	if entry.Function == 0 {
		l.functions = append(l.functions, &function{library: l, entry: entry})
		entry.Function = int32(len(l.functions))
	}
	return l.functions[entry.Function-1]
}

func (f *function) newContext(bindings []binding) *Context {
	return &Context{function: f, bindings: slices.Clone(bindings), summary: summary{result: unknown}}
}

// contextFor returns f's context with the bindings, which are in order. It has been run unless a run of it is under way.
// If it would be new and f has limit contexts already, the result is nil.
func (p *Program) contextFor(f *function, bindings []binding, limit int) *Context {
	c := f.general
	if len(bindings) == 0 {
		if c == nil {
			c = f.newContext(nil)
			f.general = c
			p.start(c)
		}
		return c
	}
	var buffer [128]byte
	key := buffer[:0]
	for _, b := range bindings {
		key = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32(key, uint32(b.input)), uint64(b.v))
	}
	if c = f.contexts[string(key)]; c != nil || len(f.contexts) >= limit {
		return c
	}
	if f.contexts == nil {
		f.contexts = map[string]*Context{}
	}
	c = f.newContext(bindings)
	f.contexts[string(key)] = c
	c.jni = slices.ContainsFunc(bindings, func(b binding) bool { return p.isJNI(b.v) })
	p.start(c)
	return c
}

func (c *Context) bound(input int) (value, bool) {
	i, ok := slices.BinarySearchFunc(c.bindings, int32(input), func(b binding, input int32) int { return cmp.Compare(b.input, input) })
	if !ok {
		return unknown, false
	}
	return c.bindings[i].v, true
}

// start gives a context its first run, or puts that off if many are under way.
func (p *Program) start(c *Context) {
	const maxDepth = 256
	if p.depth < maxDepth && p.nodesInUse < maxNodes/2 {
		p.interpret(c)
	} else {
		p.invalidate(c, vital)
	}
}
