package interp

import "slices"

// An urgency is why a context should run again, now that something which it read or called has changed.
type urgency uint8

const (
	ignorable urgency = iota
	// refining makes its facts more exact. It has reported what it could not follow.
	refining
	// correcting is for a context that took something for certain which is not.
	correcting
	// vital may find JNI calls or their names.
	vital
)

// An allowance is how many more blocks may be run again for what is not vital.
type allowance struct{ correcting, refining, nearJNI int }

// grant adds to the allowance for a library's code.
func (a *allowance) grant(bytes int) {
	a.correcting += bytes / 128
	a.refining += bytes / 256
	a.nearJNI += bytes / 128
}

// urgencyOf judges a change from one value to another.
func (p *Program) urgencyOf(old, next value) urgency {
	switch {
	case old == next || old&^soft == next&^soft && old&soft != 0:
		return ignorable
	case p.isPrecious(next) && p.preciousPart(old) != p.preciousPart(next):
		return vital
	case old != unknown && old&open == 0:
		return correcting
	}
	return refining
}

// invalidate has a context run again if that can be afforded, and reports whether it will be. A small program can afford
// every such run.
func (p *Program) invalidate(c *Context, u urgency) bool {
	if c.dirty || u == ignorable {
		return c.dirty
	}
	if u != vital && c.runs > 0 {
		left := &p.allowance.correcting
		switch {
		case u == correcting:
		case c.runs >= maxRuns/2:
			return false
		case p.isNearJNI(c.function.library, c.function.entry.Address) && (c.jni || p.sharesEnv):
			left = &p.allowance.nearJNI
		case c.blocks > smallFunction || c.runs >= maxRuns/6:
			return false
		default:
			left = &p.allowance.refining
		}
		if c.blocks > *left || c.runs >= maxRuns {
			if u == correcting {
				c.stale = stillChanging
			}
			return false
		}
		*left -= c.blocks
	}
	c.dirty = true
	p.dirty.push(uint64(c.order), c)
	return true
}

// publish replaces a context's summary, and tells its callers.
func (p *Program) publish(c *Context, s summary) {
	old := c.summary
	c.summary = s
	u := max(refining, p.urgencyOf(old.result, s.result))
	if s.result == nothing && old.result != nothing {
		u = correcting // Its callers have run on into what follows the call.
	}
	for _, e := range s.effects {
		if p.isJNI(e.v) && !slices.Contains(old.effects, e) {
			u = vital
		}
	}
	names := slices.ContainsFunc(s.needs, func(n need) bool {
		return (n.why&toName != 0 || n.why&toFindEnv != 0 && n.input < stackInput) && !slices.Contains(old.needs, n)
	})
	declined := false
	p.steps -= (len(c.callers) + len(s.needs)*len(old.needs)/itemsPerStep) / itemsPerStep
	touchesMore := !slices.Equal(old.accesses, s.accesses)
	for _, caller := range c.callers {
		if names && caller.jni {
			p.invalidate(caller, vital)
		}
		if !p.invalidate(caller, u) {
			declined, caller.blurred = true, caller.blurred || touchesMore
		}
	}
	for _, e := range s.effects {
		if declined && e.address.kind() != kindInput && !slices.Contains(old.effects, e) {
			p.share(e.address, unknown)
		}
	}
}

// maxRuns bounds how often a context is run.
const maxRuns = 24

// Settle runs again whatever has read something that changed later, until nothing changes. Each round goes from callees
// to callers, so that a caller is run once for all of them.
func (p *Program) Settle() {
	for c, ok := p.dirty.pop(); ok; c, ok = p.dirty.pop() {
		c.dirty = false
		switch {
		case c.runs >= maxRuns:
			c.stale = stillChanging
		case c.runs > 0 && p.exhausted():
			c.stale = outOfSteps
		default:
			c.stale = ""
			p.interpret(c)
		}
	}
}
