package jnispec

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// A Method is a Java method in parts, such as "Lcom/x/A;", "f" and "(I)V".
type Method struct{ Class, Name, Signature string }

// ParseMethod splits a method that is written like "Lcom/x/A;->f(I)V".
func ParseMethod(text string) (Method, bool) {
	class, rest, ok := strings.Cut(text, ";->")
	open := strings.IndexByte(rest, '(')
	if !ok || open < 1 || !strings.HasPrefix(class, "L") {
		return Method{}, false
	}
	m := Method{class + ";", rest[:open], rest[open:]}
	_, _, ok = Types(m.Signature)
	return m, ok
}

func (m Method) String() string { return m.Class + "->" + m.Name + m.Signature }

// IsMethodName reports whether a dex file could give a native method this name. In ASCII it allows only letters,
// digits, space, $, - and _.
func IsMethodName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return r < 0xa0 && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" $-_", r)
	})
}

// Types splits a signature into descriptors. The result is "" if the signature stops after its parameters.
func Types(signature string) (parameters []string, result string, ok bool) {
	rest, ok := strings.CutPrefix(signature, "(")
	for ok && rest != "" {
		if rest[0] == ')' {
			return parameters, rest[1:], true
		}
		end := len(rest) - len(strings.TrimLeft(rest, "["))
		switch {
		case end == len(rest):
			ok = false
		case rest[end] == 'L':
			end = strings.IndexByte(rest, ';')
			ok = end > 0
		default:
			ok = strings.IndexByte("ZBCSIJFD", rest[end]) >= 0
		}
		if ok {
			parameters, rest = append(parameters, rest[:end+1]), rest[end+1:]
		}
	}
	return nil, "", false
}

// Descriptor turns the name that FindClass takes into a descriptor.
func Descriptor(name string) string {
	if strings.HasPrefix(name, "[") {
		return name
	}
	return "L" + name + ";"
}

const prefix = "Java_"

// Symbols returns the two names that a library can export for m, in the order in which the VM tries them.
func (m Method) Symbols() (short, long string) {
	short = prefix + escape(m.Class[1:len(m.Class)-1]) + "_" + escape(m.Name)
	parameters, _, _ := Types(m.Signature)
	return short, short + "__" + escape(strings.Join(parameters, ""))
}

// escaped lists the characters that are written _1, _2 and _3.
const escaped = "_;["

func escape(name string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(name)) {
		switch c := byte(unit); {
		case unit >= 128:
			fmt.Fprintf(&out, "_0%04x", unit)
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9':
			out.WriteByte(c)
		case c == '/':
			out.WriteByte('_')
		case strings.IndexByte(escaped, c) >= 0:
			fmt.Fprintf(&out, "_%d", 1+strings.IndexByte(escaped, c))
		default:
			fmt.Fprintf(&out, "_0%04x", unit)
		}
	}
	return out.String()
}

// ParseSymbol reads an exported name. The signature is "" for a short name, and lacks its result for a long one.
func ParseSymbol(symbol string) (Method, bool) {
	rest, ok := strings.CutPrefix(symbol, prefix)
	if !ok {
		return Method{}, false
	}
	var units []uint16
	for i := 0; i < len(rest); i++ {
		unit := uint16(rest[i])
		switch after := rest[i+1:]; {
		case unit != '_':
		case after == "" || after[0] < '0' || after[0] > '3':
			unit = '/'
		case after[0] != '0':
			unit, i = uint16(escaped[after[0]-'1']), i+1
		default:
			n, err := strconv.ParseUint(after[1:min(5, len(after))], 16, 16)
			if err != nil || len(after) < 5 {
				return Method{}, false
			}
			unit, i = uint16(n), i+5
		}
		units = append(units, unit)
	}
	path, parameters, long := strings.Cut(string(utf16.Decode(units)), "//")
	slash := strings.LastIndexByte(path, '/')
	if slash < 1 || slash == len(path)-1 {
		return Method{}, false
	}
	m := Method{Class: Descriptor(path[:slash]), Name: path[slash+1:]}
	if long {
		m.Signature = "(" + parameters + ")"
		_, _, ok = Types(m.Signature)
	}
	return m, ok
}

// DecodeString converts the modified UTF-8 that JNI takes, in which a character beyond U+FFFF is two surrogates.
func DecodeString(data []byte) string {
	unit := func(s []byte) rune { return 0xd000 | rune(s[1]&0x3f)<<6 | rune(s[2]&0x3f) }
	var text strings.Builder
	text.Grow(len(data))
	for len(data) > 0 {
		if len(data) >= 6 && data[0] == 0xed && data[1]&0xf0 == 0xa0 && data[3] == 0xed && data[4]&0xf0 == 0xb0 {
			text.WriteRune(utf16.DecodeRune(unit(data), unit(data[3:])))
			data = data[6:]
		} else {
			text.WriteByte(data[0])
			data = data[1:]
		}
	}
	return strings.ToValidUTF8(text.String(), "\ufffd")
}
