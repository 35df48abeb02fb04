package extract

import (
	"errors"
	"slices"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/emit"
)

const (
	object     = "Ljava/lang/Object;"
	watchClass = "Ldexwright/runtime/standin/Watch;"
	throwable  = "Ljava/lang/Throwable;"
)

// watch makes a method tell the worker what its handlers catch, whose class it asks for, and what it hashes or prints. The
// server's heap, stack, classes and identity hashes are not the phone's, so a call that has noticed them must not count.
func watch(m *dexfmt.Method) error {
	if m.Units() == 0 {
		return nil
	}
	var old, watched dexfmt.Code
	if err := m.Decode(&old); err != nil {
		return err
	}
	asks := false
	for at := range old.Insns {
		asks = asks || takesClass(&old, at) || showing(&old, at).check != ""
	}
	if len(old.Tries) == 0 && !asks {
		return nil
	}
	var g cfg.Graph
	if err := g.Build(m, &old); err != nil {
		return err
	}
	var b emit.Builder
	b.Reset(&old, &watched)
	var handlers []emit.Label
	pads, needsSpare := map[emit.Label]emit.Label{}, false
	for _, try := range old.Tries {
		for _, h := range try.Handlers {
			if _, seen := pads[h.Target]; !seen {
				handlers, pads[h.Target] = append(handlers, h.Target), b.NewLabel()
				b.Land(h.Target, pads[h.Target])
				needsSpare = needsSpare || old.Insns[h.Target].Op != dexfmt.MoveException
			}
		}
	}
	if needsSpare {
		if old.Registers > emit.MaxLow {
			return errors.New("no register is left for an exception")
		}
		if _, err := b.GrowFrame(&g, 1); err != nil {
			return err
		}
	}
	for at := range emit.Label(len(old.Insns)) {
		if b.Begin(at); !g.Blocks[g.BlockAt(at)].Reachable && emit.IsFiller(&old, at) {
			continue
		}
		cover := emit.Cover{Try: g.TryAt(at), CatchAll: emit.NoLabel}
		if takesClass(&old, int(at)) {
			b.Add(invokeWatch(old.Pool, "beforeGetClass", object, old.Insns[at].Regs[0]))
			b.Cover(cover)
		}
		if s := showing(&old, int(at)); s.check != "" {
			b.Add(s.invoke(old.Pool, &old.Insns[at]))
			b.Cover(cover)
		}
		if b.Copy(at); old.Insns[at].Op.CanThrow() {
			b.Cover(cover)
		}
	}
	for _, at := range handlers {
		b.Bind(pads[at])
		if first := &old.Insns[at]; first.Op == dexfmt.MoveException {
			tell(&b, old.Pool, first.Regs[0], at+1)
		} else {
			tell(&b, old.Pool, uint16(old.Registers), at)
		}
	}
	if err := b.Finish(); err != nil {
		return err
	}
	return m.SetCode(&watched)
}

// takesClass is false for a getClass that only checks for null.
func takesClass(c *dexfmt.Code, at int) bool {
	in := &c.Insns[at]
	if in.Op.Ref() != dexfmt.MethodRef || in.Args != 1 || at+1 == len(c.Insns) || c.Insns[at+1].Op != dexfmt.MoveResultObject {
		return false
	}
	return in.Op != dexfmt.InvokeStatic && in.Op != dexfmt.InvokeStaticRange &&
		nameAndProto(c.Pool.MethodName(dexfmt.MethodID(in.Ref))) == "getClass()Ljava/lang/Class;"
}

func invokeWatch(pool *dexfmt.Pool, name, param string, reg uint16) dexfmt.Insn {
	return dexfmt.Insn{Op: dexfmt.InvokeStaticRange, Args: 1, Regs: [5]uint16{reg}, Ref: uint32(pool.AddMethod(watchClass, name, "V", param))}
}

// watchToString overrides Object's toString, which shows an identity hash. The analysis does not block it on an object of
// unknown class, since that would block most code that builds a string.
func watchToString(c *dexfmt.Class) error {
	const text = "Ljava/lang/String;"
	pool := c.Pool
	if c.Access&dexfmt.Interface != 0 || c.Super == dexfmt.NoType || pool.Type(c.Super) != object {
		return nil
	}
	method := dexfmt.Method{ID: pool.AddMethod(pool.Type(c.Type), "toString", text), Access: dexfmt.Public}
	if slices.ContainsFunc(c.Methods, func(m dexfmt.Method) bool { return pool.MethodName(m.ID) == pool.MethodName(method.ID) }) {
		return nil
	}
	err := method.SetCode(&dexfmt.Code{Pool: pool, Registers: 1, Ins: 1, Insns: []dexfmt.Insn{
		invokeWatch(pool, "beforeToString", object, 0),
		{Op: dexfmt.InvokeSuper, Args: 1, Ref: uint32(pool.AddMethod(object, "toString", text))},
		{Op: dexfmt.MoveResultObject},
		{Op: dexfmt.ReturnObject},
	}})
	c.Methods = append(c.Methods, method)
	return err
}

// tell emits the start of a handler. Where the stack has no room for the call, a store takes its place.
func tell(b *emit.Builder, pool *dexfmt.Pool, reg uint16, then emit.Label) {
	regs, failed := [5]uint16{reg}, b.NewLabel()
	b.Add(dexfmt.Insn{Op: dexfmt.MoveException, Regs: regs})
	b.Add(invokeWatch(pool, "caught", throwable, reg))
	b.Cover(emit.Cover{Try: -1, CatchAll: failed})
	b.Goto(then)
	b.Bind(failed)
	b.Guarded(dexfmt.Insn{Op: dexfmt.SputObject, Regs: regs, Ref: uint32(pool.AddField(watchClass, "unexamined", throwable))})
	b.Goto(then)
}
