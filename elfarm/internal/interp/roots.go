package interp

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/internal/jnispec"
)

// root runs the function at an address as an entry point. Its result is final after [Program.Settle].
func (p *Program) root(library int, address uint64, jni bool, enter func(*run, *state)) *Context {
	l := p.libraries[library]
	c := l.function(l.code.At(address)).newContext(nil)
	c.enter, c.jni = enter, jni
	p.interpret(c)
	return c
}

// rootWith runs an entry point whose first argument leads to JNI.
func (p *Program) rootWith(library int, address uint64, argument value) *Context {
	return p.root(library, address, true, func(_ *run, s *state) { s.regs[0] = argument })
}

// Initialiser runs a function of a library's .init_array. Here and below, an address has the Thumb bit.
func (p *Program) Initialiser(library int, address uint64) *Context {
	return p.root(library, address, false, func(*run, *state) {})
}

// OnLoad runs a library's JNI_OnLoad or JNI_OnUnload.
func (p *Program) OnLoad(library int, address uint64) *Context {
	return p.rootWith(library, address, javaVM)
}

// A Convention is what a native method gets before its parameters.
type Convention uint8

// The conventions.
const (
	Undeclared Convention = iota // one of the next two
	Static                       // a JNIEnv and its class
	Instance                     // a JNIEnv and an object
	Critical                     // nothing
)

// Native runs a native method. Its class may be "?", and its signature may lack the result or be "".
func (p *Program) Native(library int, address uint64, m jnispec.Method, convention Convention) *Context {
	parameters, result, typed := jnispec.Types(m.Signature)
	if !typed {
		parameters = []string{"J"} // So that a pointer which Java keeps is followed.
	}
	isHandle := func(typ string) bool { return typ == "J" || typ == "I" && p.word == 4 }
	var handles []value
	returned := handleKinds
	if result == "" {
		returned = 1 << kindHeap // If it returns nothing, the address of a global is often left in the register.
	}
	if result = cmp.Or(result, "J"); isHandle(result) {
		handles = p.handlePlaces(result[0], m.Class)
	}
	self := p.named(kindObject, m.Class)
	switch convention {
	case Static:
		self = p.named(kindClass, m.Class)
	case Undeclared:
		self = p.join(self, p.named(kindClass, m.Class))
	}
	return p.root(library, address, true, func(r *run, s *state) {
		r.context.handles, r.context.handleKinds = handles, returned
		r.steps -= len(parameters)
		slots := slots{word: int(p.word)}
		if convention != Critical {
			s.regs[0], s.regs[1], slots.next = jniEnv, self, 2
		}
		for _, typ := range parameters {
			v := unknown
			if isHandle(typ) {
				if v = r.loadHandle(p.handlePlaces(typ[0], m.Class)); !typed {
					v = v.with(open)
				}
			} else if strings.ContainsAny(typ[:1], "L[") {
				v = p.named(kindObject, typ)
			}
			if register, offset := slots.take(typ[0]); register >= 0 {
				s.regs[register] = v
			} else if offset >= 0 {
				s.put(int32(offset), p.word, v)
			}
		}
	})
}

// slots places arguments as Android's calling conventions do: AAPCS64, and on ARM that with soft floats.
type slots struct{ word, next, floats, stack int }

// take returns the register of the next argument, or else its offset in the stack. Both are -1 for a SIMD register.
func (s *slots) take(typ byte) (register, offset int) {
	const registers64, registers32 = 8, 4
	size, registers := 8, registers64
	if s.word == 4 {
		if registers = registers32; typ != 'J' && typ != 'D' {
			size = 4
		}
	}
	words := size / s.word
	if s.word == 8 && (typ == 'F' || typ == 'D') {
		if s.floats++; s.floats <= registers64 {
			return -1, -1
		}
	} else if s.next += s.next%words + words; s.next <= registers {
		return s.next - words, -1
	}
	s.stack += s.stack%size + size
	return -1, s.stack - size
}

// Rest runs the functions that nothing has been seen to call. The system, or a call that is unresolved, may lead there.
// In a large library it runs only those whose names say that they take a JNIEnv, or that could get one from memory.
func (p *Program) Rest() (contexts []*Context) {
	for _, l := range p.libraries {
		for _, symbol := range l.Image.Exports {
			if symbol.Function && takesEnv(symbol.Name) && !l.code.Reached(symbol.Address) {
				contexts = append(contexts, p.contextFor(l.function(l.code.At(symbol.Address)), []binding{{0, jniEnv | soft}}, 1))
			}
		}
	}
	const smallLibrary = 128 << 10
	for _, l := range p.libraries {
		small := l.Image.CodeSize <= smallLibrary
		if !small && !p.sharesEnv {
			continue
		}
		for _, address := range l.Image.Functions() {
			if (small || p.isNearJNI(l, address)) && !l.code.Reached(address) && p.cancel.Err() == nil {
				c := p.contextFor(l.function(l.code.At(address)), nil, 0)
				p.replaceHooks(c)
				contexts = append(contexts, c)
			}
		}
	}
	return contexts
}

// replaceHooks notes that a function whose callers are unknown may store anything in the global function pointers that it sets.
func (p *Program) replaceHooks(c *Context) {
	for _, e := range c.effects {
		if e.address.kind() == kindImage && p.mayBeFunction(p.join(p.constant(e.address, p.word, false), p.sharedWord(e.address).v)) {
			p.share(e.address, unknown)
		}
	}
}

// A region is a stretch of a library. A linker keeps the functions of a source file together, so those near code that
// uses JNI are the app's own, and worth more runs than the rest.
type region struct {
	library int
	number  uint64
}

const regionBits = 15

// noteJNI marks the regions around a function that uses JNI.
func (p *Program) noteJNI(f *function) {
	number := f.entry.Address >> regionBits
	for _, n := range []uint64{number - 1, number, number + 1} {
		p.nearJNI[region{f.library.index, n}] = true
	}
}

func (p *Program) isNearJNI(l *library, address uint64) bool {
	return p.nearJNI[region{l.index, address >> regionBits}]
}

// takesEnv reports whether a C++ symbol is a method of JNIEnv, or a function outside any class that takes one first.
func takesEnv(symbol string) bool {
	rest, ok := strings.CutPrefix(symbol, "_Z")
	name := strings.TrimLeft(rest, "0123456789")
	length, _ := strconv.Atoi(rest[:len(rest)-len(name)])
	return ok && (strings.HasPrefix(rest, "N7_JNIEnv") || 0 < length && length < len(name) && strings.HasPrefix(name[length:], "P7_JNIEnv"))
}
