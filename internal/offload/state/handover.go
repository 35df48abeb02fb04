package state

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/platform"
)

// A handover is an object that the platform has as one of its own types.
type handover struct {
	on  *node
	typ *typ
	// receiver reports that the platform's code runs on it only if its class does not override the method being called.
	receiver bool
	// operand reports that the call itself is given it, so that the graph knows what it can be.
	operand bool
	// looks reports that the platform does not change it, if it is a collection.
	looks bool
	// walks reports that it only goes through its content, to hash or print it.
	walks bool
}

// callAll applies the app's methods that override those of each object's type, and then those of the objects that they
// return, such as an iterator. It returns all that they return. The call is nil if a hook caused this.
func (s *solver) callAll(work []handover, p *platformCall) (answers set) {
	if s.mode == lenient {
		ofApp := func(w handover) bool { return w.on.kind != given && w.on.typ.platform == nil }
		if p != nil && len(p.call.handed) > 0 && slices.ContainsFunc(work, ofApp) {
			return s.lose(p.args)
		}
		return nil
	}
	var pool set
	pooled := false
	if p != nil {
		pool = p.call.pool
	}
	for i := 0; i < len(work) && s.stop == nil && !s.exhausted(); i++ {
		w := work[i]
		work = s.appendBehind(work, w)
		for _, m := range s.overrides(w, p) {
			sig := s.methods[m.ID].signatureIn(s.analysis)
			args := []set{{w.on}}
			for _, t := range sig.params[1:] {
				if p != nil && !t.value && !pooled {
					pool, pooled = pool.union(p.pool()), true
				}
				args = append(args, pool.with(s.blur(s.anyNew(given, t))))
			}
			result := s.enter(m, args)
			answers = answers.union(result)
			for _, n := range result {
				if next := (handover{on: n, typ: s.handedAs(n, sig.result), looks: w.looks, walks: w.walks}); next.typ != nil && !slices.Contains(work, next) {
					work = append(work, next)
				}
			}
		}
	}
	// A collection's answers are themselves collections or iterators, whose content counts as its own.
	var inner set
	for _, name := range []string{"Ljava/lang/Iterable;", "Ljava/util/Iterator;", "[Ljava/lang/Object;"} {
		if len(answers) > 0 {
			inner = inner.union(s.load(s.only(answers, s.typeOf(name)), s.content))
		}
	}
	// One callback's answer can be the argument of another, which then has to run again.
	if answers = answers.union(inner); p != nil && len(p.call.pool.union(answers)) > len(p.call.pool) {
		p.call.pool = p.call.pool.union(answers)
		s.version++
	}
	return answers
}

// appendBehind adds the app's objects that a platform object was made from, and may call now.
func (s *solver) appendBehind(work []handover, w handover) []handover {
	n := w.on
	if !s.linked {
		return work
	}
	for _, inner := range s.behind(set{n}, s.viewed, s.wrapped, s.function) {
		next := handover{on: inner, looks: w.looks, walks: w.walks}
		if inner.outside() && inner.typ.platform != nil && inner.typ.iface &&
			(strings.Contains(inner.typ.name, "/function/") || inner.typ.name == "Ljava/util/Comparator;") {
			next.typ = inner.typ
		}
		if inner != n && (inner.typ.app != nil || next.typ != nil) && !slices.Contains(work, next) {
			work = append(work, next)
		}
	}
	return work
}

// handedAs returns the type by which the platform may use a callback's result, or nil if it only holds it.
func (s *solver) handedAs(n *node, declared *typ) *typ {
	if entry := s.typeOf("Ljava/util/Map$Entry;"); n.typ.app != nil && n.typ.is(entry) {
		return entry
	}
	if declared.platform != nil && declared != s.object && !declared.value {
		return declared
	}
	return nil
}

// mutators names the methods that change a collection.
var mutators = strings.Fields(`add addAll addFirst addLast clear compute computeIfAbsent computeIfPresent merge offer poll pop push
	put putAll putIfAbsent remove removeAll removeIf removeRange replace replaceAll retainAll set setValue sort`)

// walkers names the methods by which the platform hashes or prints a collection, a date or an exception.
var walkers = strings.Fields("entrySet get getKey getLocalizedMessage getMessage getTime getValue hasNext iterator listIterator next size")

func nameOf(m *callgraph.Method) string {
	name, _, _ := strings.Cut(selector(m), "(")
	return name
}

func isMutator(m *callgraph.Method) bool { return slices.Contains(mutators, nameOf(m)) }

// overrides returns the methods that the platform may call on an object that it was handed.
func (s *solver) overrides(w handover, p *platformCall) []*callgraph.Method {
	n := w.on
	if n.kind == given || n.kind == made && n.typ.app == nil {
		return nil
	}
	classes, open := s.classesOf(n), n.typ.app == nil
	// The graph names the platform class that a receiver extends, but lists only the callbacks of the type that is called.
	byGraph := open && w.operand && (!w.receiver || w.typ.iface)
	if byGraph && len(p.call.handed) == 0 {
		return nil
	}
	if open && len(w.typ.below) < len(classes) {
		classes = w.typ.below
	}
	var found ordered[*callgraph.Method]
	for _, class := range classes {
		if w.typ != nil && !class.is(w.typ) || open && (!class.is(n.typ) || !s.exists(class)) || w.receiver && class.virtuals()[p.selector] != nil {
			continue
		}
		if w.receiver && !w.typ.iface && platformBase(class) != w.typ && open ||
			byGraph && !slices.ContainsFunc(s.overridesOf(class, nil), p.call.hands) {
			continue
		}
		for _, m := range s.overridesOf(class, w.typ) {
			switch name := nameOf(m); {
			case p != nil && p.rule.Overrides != nil && !slices.Contains(p.rule.Overrides, name):
			case w.looks && isMutator(m) && class.collection:
			case w.walks && (class.collection || class.is(s.throwable)) && !slices.Contains(walkers, name):
			default:
				found.add(m)
			}
		}
	}
	return found.list
}

// exists reports whether the method being solved can meet an instance of a class.
func (s *solver) exists(class *typ) bool {
	return class.app.Instantiated || s.method.Method != nil && !s.method.Reachable
}

// hands reports whether the call graph has a callback at a call.
func (c *call) hands(m *callgraph.Method) bool {
	_, found := slices.BinarySearchFunc(c.handed, m, func(x, y *callgraph.Method) int { return x.ID - y.ID })
	return found
}

// overridesOf returns a class's methods that override those of a platform type other than Object, or of any if that is nil.
func (a *analysis) overridesOf(class, of *typ) []*callgraph.Method {
	key := [2]*typ{class, of}
	list, known := a.overriders[key]
	if !known {
		// What a class inherits from the platform may call any of its methods, as AbstractList's toArray calls get.
		if of == nil || platformBase(class) != a.object {
			of = class
		}
		for selector, m := range class.virtuals() {
			if (!platform.Lookup(a.object.name).Declares(selector) || nameOf(m) == "toString" && of.is(a.typeOf("Ljava/lang/CharSequence;"))) &&
				slices.ContainsFunc(of.above, func(t *typ) bool { return t.platform != nil && t.platform.Overridable(selector) }) {
				list = append(list, m)
			}
		}
		slices.SortFunc(list, func(m, n *callgraph.Method) int { return m.ID - n.ID })
		a.overriders[key] = list
	}
	return list
}
