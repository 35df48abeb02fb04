package cases

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/platform"
)

// outputs has the beginnings of the names of the platform's methods that only show what they are given.
var outputs = map[string][]string{
	"Ljava/io/PrintStream;": {"print"}, "Landroid/util/Log;": {""}, "Landroid/graphics/Canvas;": {"draw"}, "Landroid/graphics/Paint;": {"set"},
	"Landroid/opengl/GLES20;": {"glDraw", "glUniform", "glClear"}, "Landroid/opengl/GLES30;": {"glDraw", "glUniform", "glClear"},
	"Ljavax/microedition/khronos/opengles/GL10;": {"glDraw", "glClear", "glColor4", "glTranslate", "glRotate", "glScale", "glMultMatrix"},
}

// The platform's methods that change nothing are those of these classes, and those whose names begin with these words,
// if they are called for their result.
var (
	pureClasses = []string{"Math", "StrictMath", "String", "Integer", "Long", "Float", "Double", "Boolean", "Character", "Byte", "Short"}
	queries     = []string{"get", "is", "has", "to", "size", "length", "equals", "contains", "indexOf", "valueOf", "compare", "nanoTime", "currentTime"}
)

func beginsWithAny(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func isOutput(class, name string) bool { return beginsWithAny(name, outputs[class]) }

// isHarmless reports whether an app is likely to get by without a call of a method that it does not define.
func isHarmless(class, name string, resultUsed bool) bool {
	simple := strings.TrimSuffix(strings.TrimPrefix(class, "Ljava/lang/"), ";")
	// A buffer's get moves its position.
	query := beginsWithAny(name, queries) && !strings.HasPrefix(class, "Ljava/nio/") || slices.Contains(pureClasses, simple)
	return name == "<init>" || isOutput(class, name) || query && resultUsed
}

// A selector stands for all the methods that a call may reach: those of its name and signature. That of a constructor
// has its class too.
type selector struct{ class, name, signature string }

func selectorOf(pool *dexfmt.Pool, id dexfmt.MethodID) selector {
	key := pool.Method(id)
	s := selector{name: pool.String(key.Name), signature: pool.Signature(key.Proto)}
	if s.name == "<init>" {
		s.class = pool.Type(key.Class)
	}
	return s
}

// effects knows which calls may change what steers the app.
type effects struct {
	*steering
	// defined has the selectors of the app's methods that have code.
	defined map[selector]bool
	risky   map[selector]bool
	callers map[selector][]selector
}

// note takes in a method's own stores and calls. The steering places must all be known.
func (e *effects) note(g *cfg.Graph) {
	pool, self := g.Code.Pool, selectorOf(g.Code.Pool, g.Method.ID)
	for at := range dexfmt.Label(len(g.Code.Insns)) {
		in := &g.Code.Insns[at]
		if in.Op.Ref() == dexfmt.MethodRef {
			callee := selectorOf(pool, dexfmt.MethodID(in.Ref))
			e.callers[callee] = append(e.callers[callee], self)
		}
		// A constructor fills in an object that would not be missed.
		if own := self.name == "<init>" && between(in.Op, dexfmt.Iput, dexfmt.IputShort); !own && e.isRisky(g.Code, at) {
			e.risky[self] = true
		}
	}
}

// spread makes the callers of risky methods risky, once all are noted.
func (e *effects) spread() {
	var work []selector
	for s := range e.risky {
		work = append(work, s)
	}
	for ; len(work) > 0; work = work[1:] {
		for _, caller := range e.callers[work[0]] {
			if !e.risky[caller] {
				e.risky[caller], work = true, append(work, caller)
			}
		}
	}
}

// isRisky reports whether leaving out an instruction may change what steers the app.
func (e *effects) isRisky(code *dexfmt.Code, at dexfmt.Label) bool {
	in, pool := &code.Insns[at], code.Pool
	if isStore(in.Op) {
		return storesObject(in.Op) || e.has(placesOf(code, at))
	}
	if in.Op.Ref() != dexfmt.MethodRef {
		return in.Op.IsInvoke()
	}
	class, callee := pool.Type(pool.Method(dexfmt.MethodID(in.Ref)).Class), selectorOf(pool, dexfmt.MethodID(in.Ref))
	if platform.Lookup(class) != nil || !e.defined[callee] {
		return !isHarmless(class, callee.name, usesResult(code, at))
	}
	return e.risky[callee]
}
