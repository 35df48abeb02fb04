package classfile

// maxNesting bounds the stack that annotations within annotations can demand.
const maxNesting = 100

// invisibleAnnotations reads a member's attributes, and returns the types of its RuntimeInvisibleAnnotations.
func (r *reader) invisibleAnnotations() []string {
	var types []string
	for n := r.u16(); n > 0 && r.err == nil; n-- {
		name, size := r.text(r.u16()), r.number(4)
		if name != "RuntimeInvisibleAnnotations" {
			r.bytes(size)
			continue
		}
		start := r.offset
		for n := r.u16(); n > 0 && r.err == nil; n-- {
			types = append(types, r.annotation(0))
		}
		if int64(r.offset-start) != int64(size) {
			r.fail("the annotations do not take the %d bytes that they declare", size)
		}
	}
	return types
}

// annotation returns an annotation's type, and skips its elements.
func (r *reader) annotation(depth int) string {
	descriptor := r.text(r.u16())
	for n := r.u16(); n > 0 && r.err == nil; n-- {
		r.bytes(2) // name
		r.skipValue(depth)
	}
	return descriptor
}

func (r *reader) skipValue(depth int) {
	if depth > maxNesting {
		r.fail("annotations are nested more than %d deep", maxNesting)
	}
	switch tag := r.number(1); tag {
	case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z', 's', 'c':
		r.bytes(2)
	case 'e':
		r.bytes(4)
	case '@':
		r.annotation(depth + 1)
	case '[':
		for n := r.u16(); n > 0 && r.err == nil; n-- {
			r.skipValue(depth + 1)
		}
	default:
		r.fail("an annotation has a value with the unknown tag %d", tag)
	}
}
