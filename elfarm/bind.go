package elfarm

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/elfarm/internal/interp"
	"github.com/dexwright/dexwright/internal/jnispec"
)

const unknownClass = "?"

// A binding ties a method to a function.
type binding struct {
	method     jnispec.Method
	library    int
	address    uint64 // with the Thumb bit
	registered bool
}

type native struct {
	binding
	context *interp.Context // nil until it has run
}

func compareBindings(a, b binding) int {
	return cmp.Or(strings.Compare(a.method.String(), b.method.String()), a.library-b.library, cmp.Compare(a.address, b.address))
}

// bindExports binds each declared method as the VM would, and keeps the other exported methods under their own names.
func (a *analysis) bindExports() {
	var bindings []binding
	for library, im := range a.images {
		addresses := map[string]uint64{}
		for _, symbol := range im.Exports {
			if strings.HasPrefix(symbol.Name, "Java_") {
				addresses[symbol.Name] = symbol.Address
			}
		}
		if len(addresses) == 0 {
			continue
		}
		unclaimed := maps.Clone(addresses)
		for m := range a.declared {
			symbol, long := m.Symbols()
			if _, ok := addresses[symbol]; !ok {
				symbol = long
			}
			if address, ok := addresses[symbol]; ok {
				bindings = append(bindings, binding{m, library, address, false})
				delete(unclaimed, symbol)
			}
		}
		for symbol, address := range unclaimed {
			if m, ok := jnispec.ParseSymbol(symbol); ok {
				bindings = append(bindings, binding{m, library, address, false})
			}
		}
	}
	slices.SortFunc(bindings, compareBindings)
	for _, b := range bindings {
		a.natives = append(a.natives, &native{binding: b})
	}
}

// bindRegistered brings the registered methods up to date with what has run.
func (a *analysis) bindRegistered() {
	roots := slices.Concat(a.onLoad, a.rest)
	known := map[binding]*native{}
	for _, n := range a.natives {
		if known[n.binding] = n; n.context != nil {
			roots = append(roots, n.context)
		}
	}
	var bindings []binding
	classKnown := map[binding]bool{}
	for _, b := range a.registrations(roots...) {
		if bindings = append(bindings, b); b.method.Class != unknownClass {
			b.method.Class = unknownClass
			classKnown[b] = true
		}
	}
	for _, b := range bindings {
		if classKnown[b] {
			continue
		}
		if b.method.Class == unknownClass {
			b.method = a.soleDeclaration(b.method)
		}
		if known[b] == nil {
			known[b] = &native{binding: b}
			a.natives = append(a.natives, known[b])
		}
	}
}

func (a *analysis) registrations(roots ...*interp.Context) (bindings []binding) {
	for _, f := range a.program.Facts(roots...) {
		if f.Kind == interp.Registration {
			text := a.program.Text(f.Name)
			open := strings.IndexByte(text, '(')
			m := jnispec.Method{Class: a.program.Text(f.Detail), Name: text[:open], Signature: text[open:]}
			bindings = append(bindings, binding{m, int(f.Library), f.Address, true})
		}
	}
	slices.SortFunc(bindings, compareBindings)
	return bindings
}

// soleDeclaration gives a method its class, if just one class declares a native method of its name and signature.
// RegisterNatives would fail on any other.
func (a *analysis) soleDeclaration(m jnispec.Method) jnispec.Method {
	if classes := a.declarers[m]; len(classes) == 1 {
		m.Class = classes[0]
	}
	return m
}

// bound returns the natives in order. A method that is both exported and registered has both, since the registration
// may not happen. If they are one function, it counts as registered.
func (a *analysis) bound() []*native {
	natives := slices.Clone(a.natives)
	slices.Reverse(natives) // The registered ones were added last.
	slices.SortStableFunc(natives, func(a, b *native) int { return compareBindings(a.binding, b.binding) })
	return slices.CompactFunc(natives, func(a, b *native) bool { return compareBindings(a.binding, b.binding) == 0 })
}
