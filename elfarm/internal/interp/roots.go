package interp

import (
	"strings"

	"github.com/dexwright/dexwright/elfarm/internal/jnispec"
)

// root runs the function at an address as an entry point. Its result is final after [Program.Settle].
func (p *Program) root(library int, address uint64, jni bool, handles []value, enter func(*run, *state)) *Context {
	l := p.libraries[library]
	c := l.function(l.code.At(address)).newContext(nil)
	c.enter, c.jni, c.handles = enter, jni, handles
	p.interpret(c)
	return c
}

// Initialiser runs a function of a library's .init_array. Here and below, an address has the Thumb bit.
func (p *Program) Initialiser(library int, address uint64) *Context {
	return p.root(library, address, false, nil, func(*run, *state) {})
}

// OnLoad runs a library's JNI_OnLoad or JNI_OnUnload.
func (p *Program) OnLoad(library int, address uint64) *Context {
	return p.root(library, address, true, nil, func(_ *run, s *state) { s.regs[0] = javaVM })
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
	places := p.handlePlaces(m.Class)
	var handles []value
	if result == "" || isHandle(result) {
		handles = places
	}
	self := p.named(kindObject, m.Class)
	switch convention {
	case Static:
		self = p.named(kindClass, m.Class)
	case Undeclared:
		self = p.join(self, p.named(kindClass, m.Class))
	}
	return p.root(library, address, true, handles, func(r *run, s *state) {
		slots := slots{word: int(p.word)}
		if convention != Critical {
			s.regs[0], s.regs[1], slots.next = jniEnv, self, 2
		}
		for _, typ := range parameters {
			v := unknown
			if isHandle(typ) {
				v = r.loadHandle(places)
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

// Rest runs the functions that nothing has been seen to call, if they could get a JNIEnv without being given one.
// The system, or a call that is unresolved, may lead there.
func (p *Program) Rest() (contexts []*Context) {
	if !p.sharesEnv {
		return nil
	}
	for _, l := range p.libraries {
		for _, address := range l.Image.Functions() {
			if entry := l.code.At(address); l.functions[entry] == nil && !entry.Inlined {
				contexts = append(contexts, p.contextFor(l.function(entry), nil, 0))
			}
		}
	}
	return contexts
}
