package interp

import (
	"hash/maphash"
	"slices"
)

// A FactKind says what code was seen to do.
type FactKind uint8

// The kinds of fact, with the fields that each uses besides the place.
const (
	JNICall       FactKind = iota // Name is the function, and Detail is a class or member that it names, if any
	ImportCall                    // Name; no place
	SystemCall                    // Name; no place
	GlobalAccess                  // Write, Size if it is known, and for a variable of the system Name but no place
	HeapAccess                    // Write; the place is where the block is allocated
	UnknownAccess                 // Write; no place
	Unresolved                    // an indirect call or jump
	Registration                  // the place is the function, with its Thumb bit; Name is the method, and Detail its class
	Limit                         // the place is the function, and Name the reason
)

// A Fact is one thing that code may do.
type Fact struct {
	Address      uint64
	Library      int32
	Name, Detail Name
	Kind         FactKind
	Write        bool
	Size         uint8
}

func (f Fact) hash() uint64 {
	rest := uint64(f.Name)<<32 ^ uint64(f.Library)<<8 ^ uint64(f.Kind)<<1
	if f.Write {
		rest++
	}
	return mix(mix(0, f.Address^uint64(f.Detail)<<34), rest)
}

// A Name stands for a string; [Program.Text] gives it.
type Name int32

// Text returns the string that a name stands for. That of the zero name is "".
func (p *Program) Text(n Name) string { return p.names.items[n] }

var textSeed = maphash.MakeSeed()

func (p *Program) name(text string) Name {
	p.steps -= len(text) / bytesPerStep
	return Name(p.names.number(text, maphash.String(textSeed, text)))
}

// note records a fact about the context that is running.
func (r *run) note(f Fact) {
	index := r.facts.number(f, f.hash())
	if index == len(r.factSeen) {
		r.factSeen = append(r.factSeen, 0)
	}
	if r.factSeen[index] != r.serial {
		r.factSeen[index] = r.serial
		r.noted = append(r.noted, int32(index))
	}
}

// here returns a fact about the instruction that is being run.
func (r *run) here(k FactKind) Fact {
	return Fact{Kind: k, Library: int32(r.at.library.index), Address: r.at.block.Last}
}

func (r *run) limit(reason string) { r.note(r.limitOf(r.context.function, reason)) }

// LimitOf returns the fact that a bound was hit in a context.
func (p *Program) LimitOf(c *Context, reason string) Fact { return p.limitOf(c.function, reason) }

func (p *Program) limitOf(f *function, reason string) Fact {
	return Fact{Kind: Limit, Library: int32(f.library.index), Address: f.entry.Address &^ 1, Name: p.name(reason)}
}

// Facts returns what some entry points and all that they call may do.
func (p *Program) Facts(roots ...*Context) []Fact {
	p.stamp++
	var facts []Fact
	blurred, before := false, p.Gathered
	for stack := slices.Clone(roots); len(stack) > 0; {
		c := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; c.seen == p.stamp {
			continue
		}
		c.seen = p.stamp
		p.Gathered += 1 + len(c.facts) + len(c.callees)
		for _, index := range c.facts {
			if p.factSeen[index] != p.stamp {
				p.factSeen[index] = p.stamp
				facts = append(facts, p.facts.items[index])
			}
		}
		if c.stale != "" {
			facts = append(facts, p.limitOf(c.function, c.stale))
		}
		blurred = blurred || c.blurred
		stack = append(stack, c.callees...)
	}
	p.steps -= (p.Gathered - before) / itemsPerStep
	if blurred {
		facts = append(facts, Fact{Kind: UnknownAccess}, Fact{Kind: UnknownAccess, Write: true})
	}
	return facts
}
