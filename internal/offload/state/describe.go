package state

import (
	"slices"
	"strconv"
	"strings"
)

// describe spells the state of an offloadable method.
func (st *stability) describe(m *method, sum *summary, r *Result) {
	for i, used := range m.used {
		if used {
			r.Reads = append(r.Reads, paramName(i))
		}
	}
	var sent []*field
	for _, e := range sum.effects {
		if root := e.root(); root != nil && !st.stable(e) {
			sent = append(sent, root)
		}
	}
	for _, e := range sum.effects {
		root := e.root()
		switch {
		case root != nil && root.native:
			if r.NativeReads = append(r.NativeReads, root.name); e.write {
				r.NativeWrites = append(r.NativeWrites, root.name)
			}
		case st.stable(e) && !slices.Contains(sent, root):
			r.Remade = append(r.Remade, root.name)
		case e.write:
			// The old value goes out too, in case the write does not happen.
			if r.Writes = append(r.Writes, st.path(e)); !m.surelyWrites(e) {
				r.Reads = append(r.Reads, st.path(e))
			}
		default:
			r.Reads = append(r.Reads, st.path(e))
		}
	}
	r.Reads, r.Writes = minimal(r.Reads, true), minimal(r.Writes, false)
	for _, list := range []*[]string{&r.NativeReads, &r.NativeWrites, &r.Remade} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
}

func (m *method) surelyWrites(e effect) bool {
	return (e.on.kind == statics || e.on.kind == param && e.on.param == 0) && slices.Contains(m.surely, e.field)
}

func paramName(i int) string {
	if i == 0 {
		return "this"
	}
	return "arg" + strconv.Itoa(i-1)
}

// path spells the place of an effect. Whatever lies inside a platform object is ".*".
func (st *stability) path(e effect) string {
	e.write = false
	text, known := st.paths[e]
	if known {
		return text
	}
	n, f := e.on, e.field
	base := n
	if n.kind == anything {
		base = n.parent
	}
	switch base.kind {
	case param:
		text = paramName(int(base.param))
	case stepped:
		text = st.path(effect{on: base.parent, field: base.step})
	}
	switch {
	case n.kind == statics:
		text = f.name
	case strings.HasSuffix(text, ".*"):
	case n.kind != anything && f.owner != nil:
		_, name, _ := strings.Cut(f.name, "->")
		text += "." + name[:strings.LastIndexByte(name, ':')]
	case n.kind != anything && n.typ.elem != nil:
		text += "[]"
	default:
		text += ".*"
	}
	st.paths[e] = text
	return text
}

// minimal sorts paths, and drops those below a star. If prefixes is set, it also drops those on the way to another.
func minimal(paths []string, prefixes bool) []string {
	if len(paths) < 2 {
		return paths
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	extends := func(path, prefix string) bool {
		return len(path) > len(prefix) && (path[len(prefix)] == '.' || path[len(prefix)] == '[')
	}
	drop := make([]bool, len(paths))
	for i, path := range paths {
		prefix, star := strings.CutSuffix(path, ".*")
		for j := i + 1; j < len(paths) && strings.HasPrefix(paths[j], prefix); j++ {
			if extends(paths[j], prefix) {
				drop[i], drop[j] = drop[i] || !star && prefixes, drop[j] || star
			}
		}
	}
	kept := paths[:0]
	for i, path := range paths {
		if !drop[i] {
			kept = append(kept, path)
		}
	}
	return kept
}
