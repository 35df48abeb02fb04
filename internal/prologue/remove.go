package prologue

import (
	"slices"

	"github.com/dexwright/dexwright/dexfmt"
)

// Remove takes out of a method's code what [Add] and [AddSites] put there, and reports whether there was any. What is left has no debug
// information, and only its throwers are sure to be in their try ranges. A method without arguments may have more
// registers than it had.
func Remove(c *dexfmt.Code) bool {
	hadSites := removeSites(c)
	const watchLen, enterAt, leaveLen = 2, 3, 3
	start := watchLen
	if !calls(c, watchLen-1, initialisersClass, "started") {
		if !calls(c, enterAt, dispatchClass, "enter") || len(c.Tries) == 0 || len(c.Tries[0].Handlers) == 0 {
			return hadSites
		}
		start = restoreFrame(c, int(c.Tries[0].Handlers[0].Target))
	}
	added := make([]bool, len(c.Insns))
	for at := range added {
		added[at] = at < start
		if at >= start+leaveLen-1 && calls(c, at, dispatchClass, "leave") {
			added[at-2], added[at-1], added[at] = true, true, true
		}
	}
	cut(c, added, dexfmt.Label(start))
	return true
}

func calls(c *dexfmt.Code, at int, class, name string) bool {
	if at >= len(c.Insns) || c.Insns[at].Op != dexfmt.InvokeStaticRange {
		return false
	}
	key := c.Pool.Method(dexfmt.MethodID(c.Insns[at].Ref))
	return c.Pool.String(key.Name) == name && c.Pool.Type(key.Class) == class
}

// restoreFrame reads the moves with which a local run begins, and returns where they end. Each has a register that the
// old code cannot name as its source.
func restoreFrame(c *dexfmt.Code, local int) (end int) {
	call := c.Insns[1].Regs[0]
	c.Registers = max(int(call), c.Ins)
	for end = local; end < len(c.Insns); end++ {
		in := &c.Insns[end]
		if in.Op < dexfmt.Move || in.Op > dexfmt.MoveObject16 || in.Regs[1] < call || in.Regs[1] == call && in.Regs[0] < call {
			break
		}
		if end == local {
			c.Registers = int(in.Regs[0]) + c.Ins
		}
	}
	return end
}

// cut drops the added instructions, and the handlers that lie before start.
func cut(c *dexfmt.Code, added []bool, start dexfmt.Label) {
	places, kept := make([]dexfmt.Label, len(added)+1), c.Insns[:0]
	for at, in := range c.Insns {
		if !added[at] {
			kept = append(kept, in)
		}
		places[at+1] = dexfmt.Label(len(kept))
	}
	for i := range kept {
		if in := &kept[i]; in.Op.HasTarget() {
			in.Target = places[in.Target]
		}
	}
	for _, p := range c.Payloads {
		for i, target := range p.Targets {
			p.Targets[i] = places[target]
		}
	}
	var tries []dexfmt.Try
	for _, old := range c.Tries {
		try := dexfmt.Try{Start: places[old.Start], End: places[old.End]}
		for _, h := range old.Handlers {
			if h.Target >= start {
				try.Handlers = append(try.Handlers, dexfmt.Handler{Type: h.Type, Target: places[h.Target]})
			}
		}
		if try.Start < try.End && len(try.Handlers) > 0 {
			tries = append(tries, try)
		}
	}
	c.Insns, c.Tries, c.Debug = kept, tries, slices.Delete(c.Debug, 0, len(c.Debug))
}
