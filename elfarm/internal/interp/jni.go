package interp

import (
	"bytes"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/elfarm/internal/image"
	"github.com/dexwright/dexwright/internal/jnispec"
)

// unnamed stands for a name, or a part of one, that is not known.
const unnamed = "?"

// jniFunction returns the function that a kindFunction atom is, or nil.
func (p *Program) jniFunction(a value) *jnispec.Function {
	table := jnispec.Env()
	if a.index() == vmTable {
		table = jnispec.VM
	}
	index := a.offset() / int64(p.word)
	if a.offset()%int64(p.word) != 0 || index < 0 || index >= int64(len(table)) || table[index].Name == "" {
		return nil
	}
	return &table[index]
}

// callJNI applies a JNI function to s, and reports whether it returns.
func (r *run) callJNI(s *state, f *jnispec.Function) bool {
	r.context.jni = true
	result, named := unknown, []string(nil)
	// A function that waits for its caller to bind a name gives nothing, lest half a name be stored.
	complete := true
	names := func(n int, k kind) []string {
		found, ok := r.namesIn(r.argument(s, n), k)
		complete = complete && ok
		return found
	}
	switch f.Role {
	case jnispec.FindsClass:
		named = names(1, kindImage)
		for i, name := range named {
			if name != unnamed {
				named[i] = jnispec.Descriptor(name)
			}
		}
		result = r.refer(kindClass, named)
	case jnispec.ClassOfObject:
		result = r.refer(kindClass, names(1, kindObject))
	case jnispec.FindsMethod, jnispec.FindsField:
		named = members(names(1, kindClass), names(2, kindImage), names(3, kindImage), f.Role == jnispec.FindsField)
		result = r.refer(kindMember, named)
	case jnispec.Calls, jnispec.Constructs, jnispec.GetsField, jnispec.SetsField:
		named = names(f.Subject, kindMember)
		result = r.useMembers(s, f, named)
	case jnispec.NamesClass:
		named = names(f.Subject, kindClass)
	case jnispec.CopiesRef:
		result = r.argument(s, 1)
	case jnispec.LendsData:
		result = private
	case jnispec.Registers:
		named = names(1, kindClass)
		r.register(s, named)
	case jnispec.GivesVM:
		r.giveOut(s, javaVM)
	case jnispec.GivesEnv:
		// The same function gives a JVMTI environment, for a version with this top byte.
		const jvmti = 0x30
		if version := r.argument(s, 2); f.Name == "GetEnv" && version.is(kindInteger) && version.offset()>>24&0x3f == jvmti {
			r.giveOut(s, unknown)
		} else {
			r.giveOut(s, jniEnv)
		}
	}
	if !complete && f.Role != jnispec.GetsField {
		result = nothing
	}
	if f.Reads != 0 {
		r.touch(r.argument(s, f.Reads), true, false)
	}
	if f.Writes != 0 {
		r.touch(r.argument(s, f.Writes), false, true)
		r.escape(s, r.argument(s, f.Writes))
	}
	call := r.here(JNICall)
	call.Name = r.name(f.Name)
	r.note(call)
	for _, name := range named {
		call.Detail = r.name(name)
		r.note(call)
	}
	// Java code may call back into native code that has a pointer into this stack.
	if s.escaped != notEscaped {
		s.soften(s.escaped)
	}
	r.clobber(s)
	s.regs[0] = result
	return f.Role != jnispec.DoesNotReturn
}

func (r *run) giveOut(s *state, v value) {
	to := r.argument(s, 1)
	r.touch(to, false, true)
	r.store(s, to, r.word, v.with(soft))
}

// namesIn returns the names of v's atoms of a kind; for kindImage, the strings that they point to. If v depends on an
// input, the function needs that, and the names are not complete.
func (r *run) namesIn(v value, k kind) (names []string, complete bool) {
	complete = v != nothing
	var one [1]value
	atoms := r.atomsOf(v, &one)
	sure := len(atoms) > 0 && v&open == 0
	for _, a := range atoms {
		name, ok := "", false
		switch {
		case a.kind() == kindInput:
			r.need(a.index(), toName)
			complete = false
		case a.kind() != k:
		case k == kindImage:
			if name, ok = r.text(a); ok && len(atoms) == 1 {
				r.walk(v)
			}
		default:
			name, ok = r.nameOf(a), true
		}
		if sure = sure && ok; ok {
			names = append(names, name)
		}
	}
	if !sure && !slices.Contains(names, unnamed) {
		names = append(names, unnamed)
	}
	return names, complete
}

// text returns the string that a library holds at an address. One in writable memory that is empty, or is written,
// is a buffer.
func (r *run) text(a value) (string, bool) {
	const maxLength = 1 << 16
	if !a.is(kindImage) {
		return "", false
	}
	l, address := r.place(a)
	data := l.Image.Bytes(address)
	end := bytes.IndexByte(data[:min(len(data), maxLength)], 0)
	if end < 0 {
		r.steps -= min(len(data), maxLength) / bytesPerStep / itemsPerStep
	}
	r.steps -= end / bytesPerStep
	if end < 0 || l.Image.Access(address) == image.Writable && (end == 0 || r.isWritten(a)) {
		return "", false
	}
	return jnispec.DecodeString(data[:end]), true
}

// refer returns a value that is any of the named things.
func (p *Program) refer(k kind, names []string) value {
	v := nothing
	for _, name := range names {
		if name == unnamed {
			v = p.join(v, unknown)
		} else {
			v = p.join(v, p.named(k, name))
		}
	}
	return v
}

// members returns each way to name a method or field with the parts.
func members(classes, names, types []string, field bool) (all []string) {
	const most = 64
	if len(classes)*len(names)*len(types) > most {
		return []string{unnamed}
	}
	for _, class := range classes {
		for _, name := range names {
			for _, typ := range types {
				switch {
				case class == unnamed && name == unnamed && typ == unnamed:
					all = append(all, unnamed)
				case field:
					all = append(all, class+"->"+name+":"+typ)
				case typ == unnamed:
					all = append(all, class+"->"+name+"(?)?")
				default:
					all = append(all, class+"->"+name+typ)
				}
			}
		}
	}
	return all
}

// useMembers returns the result of calling methods or accessing fields.
func (r *run) useMembers(s *state, f *jnispec.Function, members []string) value {
	result := nothing
	for _, member := range members {
		class, _, _ := strings.Cut(member, "->")
		v := unknown
		switch wide := f.Type == 'J' || f.Type == 'I' && r.word == 4; {
		case f.Role == jnispec.Constructs:
			v = r.named(kindObject, class)
		case f.Role == jnispec.SetsField && wide:
			argument := 3
			if f.Type == 'J' && r.word == 4 {
				argument = 4 // It starts at an even word.
			}
			for _, place := range r.handlePlaces(f.Type, member, class) {
				r.storeShared(place, r.only(r.argument(s, argument), handleKinds|1<<kindInput))
			}
		case f.Role == jnispec.GetsField && wide:
			v = r.loadHandle(r.handlePlaces(f.Type, member, class))
		case f.Type == 'L' && f.Role != jnispec.SetsField:
			v = r.named(kindObject, member[strings.LastIndexAny(member, "):")+1:])
		}
		result = r.join(result, v)
	}
	return result
}

// handleKinds are the pointers that are followed through Java's numbers.
const handleKinds kinds = 1<<kindHeap | 1<<kindImage

// handlePlaces returns the words that keep the pointers which Java holds as numbers of a type, I or J: those of each
// owner, such as a field and then its class, and last those of the whole app.
func (p *Program) handlePlaces(typ byte, owners ...string) (places []value) {
	for _, owner := range append(owners, "") {
		if !strings.HasPrefix(owner, unnamed) {
			places = append(places, p.named(kindObject, owner).at(int64(typ)))
		}
	}
	return places
}

// loadHandle returns the pointers in the first of the places that has any. Those of the whole app are only a guess.
func (r *run) loadHandle(places []value) value {
	for i, place := range places {
		v := r.only(r.loadShared(place, nothing), handleKinds)
		if v != nothing && i == len(places)-1 {
			return v | open
		} else if v != nothing {
			return v
		}
	}
	return unknown
}

// register reads the table of a call of RegisterNatives.
func (r *run) register(s *state, classes []string) {
	const maxMethods = 4096
	table, count := r.argument(s, 2), r.argument(s, 3)
	var one, other [1]value
	if count.kind() == kindInput {
		r.need(count.index(), toName)
		// Binding a table's first word binds the table too, if it is in a library.
		r.namesIn(r.load(s, table, r.word, false), kindImage)
	}
	tables := r.atomsOf(table, &one)
	whole := len(tables) > 0 && table&open == 0
	for _, start := range tables {
		// With an unknown count, the table is taken to end at the first row that is none.
		rows, exact := int64(maxMethods), count.is(kindInteger) && 0 <= count.offset() && count.offset() <= maxMethods
		if exact {
			rows = count.offset()
		} else if whole = false; start.kind() == kindInput {
			continue
		}
		for row := range rows {
			if r.steps -= len(classes); r.exhausted() {
				return
			}
			field := func(n int64) value { return r.load(s, r.plus(start, (3*row+n)*int64(r.word)), r.word, false) }
			names, _ := r.namesIn(field(0), kindImage)
			signatures, _ := r.namesIn(field(1), kindImage)
			function := field(2)
			r.namesIn(function, kindImported)
			functions := r.atomsOf(function, &other)
			signature := strings.TrimPrefix(signatures[0], "!")
			_, result, _ := jnispec.Types(signature)
			if len(names) != 1 || len(signatures) != 1 || len(functions) != 1 ||
				!jnispec.IsMethodName(names[0]) || result == "" || !r.isCode(functions[0]) {
				if whole = false; !exact {
					break
				}
				continue
			}
			for _, class := range classes {
				r.note(Fact{
					Kind: Registration, Library: int32(functions[0].index()), Address: uint64(functions[0].offset()),
					Name: r.name(names[0] + signature), Detail: r.name(class),
				})
			}
		}
	}
	if !whole {
		r.limit(partialTable)
	}
}
