// Package classfile reads the declarations in a Java class file, as chapter 4 of the Java Virtual Machine
// Specification lays it out. Of the attributes it reads only the annotations of native methods.
package classfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Magic starts every class file.
const Magic = "\xca\xfe\xba\xbe"

// A Class is what a class file declares.
type Class struct {
	// Name is written like "com/x/A$B", as are Super and Interfaces. Only java/lang/Object and modules have no Super.
	Name, Super              string
	Interfaces               []string
	Public, Final, Interface bool
	Methods                  []Method
}

// A Method is a declaration, with a descriptor like "(I)V".
type Method struct {
	Name, Descriptor                         string
	Public, Protected, Static, Final, Native bool
	// Annotations lists the types, like "Lcom/x/A;", of a native method's annotations that are hidden from reflection.
	Annotations []string
}

const (
	accessPublic    = 0x1
	accessProtected = 0x4
	accessStatic    = 0x8
	accessFinal     = 0x10
	accessNative    = 0x100
	accessInterface = 0x200

	tagUTF8   = 1
	tagLong   = 5
	tagDouble = 6
	tagClass  = 7
)

// constantSizes gives the bytes that follow each tag of the constant pool, or 0 if the tag is unknown or the size varies.
var constantSizes = [256]uint8{
	3: 4, 4: 4, tagLong: 8, tagDouble: 8, // numbers
	tagClass: 2, 8: 2, 16: 2, 19: 2, 20: 2, // class, string, method type, module, package
	9: 4, 10: 4, 11: 4, 12: 4, // field, method, interface method, name and type
	15: 3, 17: 4, 18: 4, // method handle, dynamic constant, call site
}

// Parse reads a class file of any version.
func Parse(data []byte) (*Class, error) {
	if !bytes.HasPrefix(data, []byte(Magic)) {
		return nil, errors.New("is not a class file")
	}
	r := reader{data: data}
	r.bytes(8) // magic and version
	r.readPool()
	access := r.u16()
	class := &Class{
		Name:   r.className(r.u16()),
		Public: access&accessPublic != 0, Final: access&accessFinal != 0, Interface: access&accessInterface != 0,
	}
	if super := r.u16(); super != 0 {
		class.Super = r.className(super)
	}
	for n := r.u16(); n > 0 && r.err == nil; n-- {
		class.Interfaces = append(class.Interfaces, r.className(r.u16()))
	}
	for n := r.u16(); n > 0 && r.err == nil; n-- {
		r.bytes(6) // a field's access flags, name and type
		r.skipAttributes()
	}
	for n := r.u16(); n > 0 && r.err == nil; n-- {
		access, name, descriptor := r.u16(), r.text(r.u16()), r.text(r.u16())
		m := Method{
			Name: name, Descriptor: descriptor,
			Public: access&accessPublic != 0, Protected: access&accessProtected != 0,
			Static: access&accessStatic != 0, Final: access&accessFinal != 0, Native: access&accessNative != 0,
		}
		if m.Native {
			m.Annotations = r.invisibleAnnotations()
		} else {
			r.skipAttributes()
		}
		class.Methods = append(class.Methods, m)
	}
	r.skipAttributes()
	if r.err != nil {
		return nil, r.err
	}
	return class, nil
}

// A reader keeps its first error, and gives zeros from then on.
type reader struct {
	data   []byte
	offset int
	pool   []constant
	err    error
}

type constant struct {
	tag  byte
	body []byte
	text string // the body, once decoded: many methods may share a long name
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("the class file is damaged at offset %d: %s", r.offset, fmt.Sprintf(format, args...))
	}
}

func (r *reader) bytes(n uint32) []byte {
	if uint64(n) > uint64(len(r.data)-r.offset) {
		r.fail("it is cut short")
	}
	if r.err != nil {
		return nil
	}
	start := r.offset
	r.offset += int(n)
	return r.data[start:r.offset]
}

func (r *reader) number(size uint32) (n uint32) {
	for _, b := range r.bytes(size) {
		n = n<<8 | uint32(b)
	}
	return n
}

func (r *reader) u16() uint16 { return uint16(r.number(2)) }

func (r *reader) readPool() {
	r.pool = make([]constant, 1) // Numbering starts at 1.
	for count := int(r.u16()); len(r.pool) < count && r.err == nil; {
		tag := byte(r.number(1))
		size := uint32(constantSizes[tag])
		if tag == tagUTF8 {
			size = uint32(r.u16())
		} else if size == 0 {
			r.fail("constant %d has the unknown tag %d", len(r.pool), tag)
		}
		r.pool = append(r.pool, constant{tag: tag, body: r.bytes(size)})
		if tag == tagLong || tag == tagDouble {
			r.pool = append(r.pool, constant{}) // These take two numbers.
		}
	}
}

func (r *reader) skipAttributes() {
	for n := r.u16(); n > 0 && r.err == nil; n-- {
		r.bytes(2) // name
		r.bytes(r.number(4))
	}
}

// constant returns nil after an error.
func (r *reader) constant(index uint16, tag byte, what string) *constant {
	if int(index) >= len(r.pool) || r.pool[index].tag != tag {
		r.fail("constant %d is not %s", index, what)
	}
	if r.err != nil {
		return nil
	}
	return &r.pool[index]
}

func (r *reader) className(index uint16) string {
	c := r.constant(index, tagClass, "a class")
	if c == nil {
		return ""
	}
	return r.text(binary.BigEndian.Uint16(c.body))
}

func (r *reader) text(index uint16) string {
	c := r.constant(index, tagUTF8, "a name")
	if c == nil {
		return ""
	}
	if c.text == "" {
		c.text = decode(c.body)
	}
	return c.text
}

// decode turns modified UTF-8 into UTF-8. They differ in NUL, and in characters that take two UTF-16 units.
func decode(b []byte) string {
	surrogate := func(b []byte) rune {
		if len(b) < 3 || b[0] != 0xed {
			return 0
		}
		return 0xd000 | rune(b[1]&0x3f)<<6 | rune(b[2]&0x3f)
	}
	var text strings.Builder
	text.Grow(len(b))
	for len(b) > 0 {
		if bytes.HasPrefix(b, []byte{0xc0, 0x80}) {
			text.WriteByte(0)
			b = b[2:]
		} else if r := utf16.DecodeRune(surrogate(b), surrogate(b[min(3, len(b)):])); r != utf8.RuneError {
			text.WriteRune(r)
			b = b[6:]
		} else {
			text.WriteByte(b[0])
			b = b[1:]
		}
	}
	return text.String()
}
