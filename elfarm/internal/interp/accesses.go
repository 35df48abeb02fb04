package interp

import "github.com/dexwright/dexwright/elfarm/internal/image"

// touch notes an access to memory whose length is not known.
func (r *run) touch(address value, read, write bool) { r.touchBytes(address, 0, read, write) }

func (r *run) touchBytes(address value, size uint8, read, write bool) {
	if address.kind() <= kindInteger && address != null && address != nothing || address&open != 0 {
		r.unknownRead, r.unknownWrite = r.unknownRead || read, r.unknownWrite || write
	}
	var one [1]value
	for _, a := range r.atomsOf(address, &one) {
		var f Fact
		switch k := a.kind(); {
		case k == kindInput:
			r.touchInput(access{int32(a.index()), read, write, write && (a&vague != 0 || a.offset() < 0)})
			continue
		case k == kindHeap:
			site := r.sites.items[a.index()]
			if site.call == nil {
				if r.isThreadBlock(a) {
					r.touch(unknown, read, write)
				}
				continue
			}
			f = Fact{Kind: HeapAccess, Library: int32(site.library.index), Address: site.call.Last}
		case k == kindImported && r.nameOf(a) != "__stack_chk_guard":
			f = Fact{Kind: GlobalAccess, Name: Name(a.index())}
		case r.accessOf(a) == image.Writable:
			f = Fact{Kind: GlobalAccess, Library: int32(a.index()), Address: uint64(a.offset())}
			if a&vague == 0 {
				f.Size = size
			}
			if write {
				r.markWritten(a)
			}
		case k == kindImage && a&vague != 0 && write:
			r.unknownWrite = true // An index with a bias has moved the array's address out of the data.
			continue
		default:
			continue
		}
		if read {
			r.note(f)
		}
		if f.Write = true; write {
			r.note(f)
		}
	}
}

func (r *run) touchInput(next access) {
	for i := range r.accesses {
		if a := &r.accesses[i]; a.input == next.input {
			a.read, a.write, a.roams = a.read || next.read, a.write || next.write, a.roams || next.roams
			return
		}
	}
	const maxAccesses = 12
	if len(r.accesses) < maxAccesses || next.input < stackInput {
		r.accesses = append(r.accesses, next)
	} else {
		r.touch(unknown, next.read, next.write)
	}
}

// writtenMark is the shared word that is unknown once a variable is seen to be written, at any width.
func writtenMark(a value) value { return a&^vague | open }

func (p *Program) markWritten(a value) {
	if w := p.sharedWord(writtenMark(a)); w.v == nothing {
		for _, c := range w.readers {
			p.invalidate(c, correcting)
		}
		w.v, w.readers = unknown, nil
	}
}

// isWritten reports whether a number or a string in writable data may differ from what the library was loaded with.
func (r *run) isWritten(a value) bool { return r.peekShared(writtenMark(a)) != nothing }
