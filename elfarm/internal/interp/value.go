package interp

// A value is what a register or a word of memory may hold. It is an atom, or a set of atoms, with two marks.
//
// From the top, its bits are a kind (5), the marks (3), an index whose meaning depends on the kind (22), and a signed
// offset or integer (34). Values compare with ==.
type value uint64

type kind uint8

const (
	kindUnknown  kind = iota
	kindNothing       // no value yet: it joins to the other side
	kindInteger       // the offset is the number
	kindInput         // what the function was given; the index is in Program.inputs
	kindPrivate       // points into a Java array, string or buffer, or the thread's own memory
	kindLocal         // points into the stack, from where its top was when the function began
	kindHeap          // points into a block; the index is in Program.sites
	kindImage         // points into a library; the index is in Program.libraries, and the offset is the address
	kindImported      // the address of a symbol that none of the libraries has; the index is in Program.names
	kindCaller        // the function's return address
	kindObject        // a Java reference; the index is its declared type, in Program.names
	kindClass         // a jclass; the index is in Program.names
	kindMember        // a jmethodID or jfieldID; the index is in Program.names
	kindFunction      // the entry at this offset of a JNI table; the index is envTable or vmTable
	kindTable         // points into a JNI table; likewise
	kindEnv           // a JNIEnv* or JavaVM*; likewise
	kindSet           // the index is in Program.sets
)

const (
	envTable = 0
	vmTable  = 1
)

const (
	offsetBits = 34
	indexBits  = 22
	kindShift  = 59
	maxIndex   = 1<<indexBits - 1

	// open marks a value that may also be something unknown.
	open value = 1 << 58
	// soft marks a value that may also be null, or may have been changed by code that was not seen. It decides no branch.
	soft value = 1 << 57
	// vague marks a pointer atom to which an unknown amount was added.
	vague value = 1 << 56

	marks            = open | soft
	offsetMask value = 1<<offsetBits - 1

	unknown  value = 0
	nothing        = value(kindNothing) << kindShift
	null           = value(kindInteger) << kindShift
	private        = value(kindPrivate)<<kindShift | vague
	stackTop       = value(kindLocal) << kindShift
	caller         = value(kindCaller) << kindShift
	jniEnv         = value(kindEnv)<<kindShift | envTable<<offsetBits
	javaVM         = value(kindEnv)<<kindShift | vmTable<<offsetBits
)

func atom(k kind, index int, offset int64) value {
	if index > maxIndex {
		return unknown
	}
	return (value(k)<<kindShift | value(index)<<offsetBits).at(offset)
}

func integer(n int64) value { return null.at(n) }

func (v value) kind() kind    { return kind(v >> kindShift) }
func (v value) index() int    { return int(v >> offsetBits & maxIndex) }
func (v value) offset() int64 { return int64(v) << (64 - offsetBits) >> (64 - offsetBits) }

// base returns what two pointers into the same thing have in common.
func (v value) base() value { return v &^ (marks | vague | offsetMask) }

// at returns v with another offset, or unknown if that does not fit.
func (v value) at(offset int64) value {
	if offset<<(64-offsetBits)>>(64-offsetBits) != offset {
		return unknown
	}
	return v&^offsetMask | value(offset)&offsetMask
}

// blur returns a pointer atom with an unknown amount added. Where in its block it began is of no use.
func (v value) blur() value {
	if v.kind() == kindHeap {
		v &^= offsetMask
	}
	return v | vague
}

// with adds those marks that are set in m.
func (v value) with(m value) value {
	if v.kind() <= kindNothing {
		return v
	}
	return v | m&marks
}

// is reports whether v is one atom of the kind, without an unknown offset.
func (v value) is(k kind) bool { return v.kind() == k && v&vague == 0 }

// certain reports whether v can decide a branch.
func (v value) certain() bool { return v&(marks|vague) == 0 }

// kinds is a set of kinds.
type kinds uint32

const (
	pointers      kinds = 1<<kindInput | 1<<kindPrivate | 1<<kindLocal | 1<<kindHeap | 1<<kindImage | 1<<kindImported | 1<<kindTable
	callables     kinds = 1<<kindImage | 1<<kindImported | 1<<kindFunction
	jniKinds      kinds = 1<<kindObject | 1<<kindClass | 1<<kindMember | 1<<kindFunction | 1<<kindTable | 1<<kindEnv
	plainPointers kinds = 1<<kindHeap | 1<<kindImage | 1<<kindImported
	// lasting are the kinds that mean the same in every function, and are worth keeping in memory that they share.
	lasting = jniKinds | plainPointers | 1<<kindPrivate
)

func (ks kinds) has(k kind) bool { return ks>>k&1 != 0 }
