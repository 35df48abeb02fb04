package state

import "slices"

// summarise returns what the solver found, without the objects that no caller can get at, and with one node for all new
// objects of a type.
func (s *solver) summarise() summary {
	public := func(n *node) *node {
		if n.outside() {
			return n
		}
		return s.anyNew(n.kind, n.typ)
	}
	publicSet := func(nodes set) set {
		list := make([]*node, len(nodes))
		for i, n := range nodes {
			list[i] = public(n)
		}
		return setOf(list)
	}
	sum := summary{
		effects: slices.Clone(s.effects.list), needs: slices.Clone(s.needs.list), origins: slices.Clone(s.origins),
		returns: publicSet(s.vars[returned]),
	}
	escaping := slices.Clone(s.vars[returned])
	for _, n := range s.vars[thrown] {
		// A handler allows for an exception of the platform's anyway.
		if n.kind > given || n.typ.app != nil || len(s.filled[n]) > 0 {
			escaping, sum.throws = append(escaping, n), sum.throws.with(public(n))
		}
	}
	var edges ordered[edge]
	for _, e := range s.stores.list {
		escaping = append(escaping, e.to)
		edges.add(edge{e.from, e.field, public(e.to)})
	}
	for _, p := range s.pending.list {
		arguments := s.arguments[p]
		escaping = append(append(escaping, p.on), arguments...)
		sum.pending, sum.arguments = append(sum.pending, p), append(sum.arguments, publicSet(arguments))
	}
	for _, n := range s.kept(escaping) {
		for _, f := range s.filled[n] {
			for _, to := range s.slots[slotOf(n, f)] {
				edges.add(edge{public(n), f, public(to)})
			}
		}
	}
	sum.edges = edges.list
	sum.hash = sum.digest()
	return sum
}

// digest does not depend on the order of the lists, and is 0 only for a summary that says nothing.
func (sum *summary) digest() (total uint64) {
	id := func(n *node) int32 {
		if n == nil {
			return 0
		}
		return n.id
	}
	add := func(parts ...int32) {
		h := uint64(1)
		for _, part := range parts {
			h = (h + uint64(part)) * 0x9e3779b97f4a7c15
			h ^= h >> 29
		}
		total += h
	}
	for _, e := range sum.effects {
		if e.write {
			add(1, e.on.id, e.field.id)
		} else {
			add(2, e.on.id, e.field.id)
		}
	}
	for _, e := range sum.edges {
		add(3, e.from.id, e.field.id, e.to.id)
	}
	for _, n := range sum.returns {
		add(4, n.id)
	}
	for _, n := range sum.throws {
		add(5, n.id)
	}
	for _, n := range sum.needs {
		var t int32
		if n.typ != nil {
			t = n.typ.id
		}
		add(6, id(n.on), t, int32(n.cause.strength), int32(n.cause.reason[0])<<8|int32(len(n.cause.reason)))
	}
	for i, p := range sum.pending {
		var site int32
		if p.site != nil {
			site = p.site.PC<<12 + int32(len(p.site.Targets))
		}
		add(7, p.on.id, p.typ.id, p.hook.id, site)
		for _, n := range sum.arguments[i] {
			add(8, p.on.id, p.hook.id, n.id)
		}
	}
	if total == 0 && len(sum.effects)+len(sum.edges)+len(sum.returns)+len(sum.throws)+len(sum.needs)+len(sum.pending) > 0 {
		return 1
	}
	return total
}
