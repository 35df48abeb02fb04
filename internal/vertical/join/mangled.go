package join

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// exportedMethod returns the method that a symbol such as Java_com_x_A_f__I implements, as far as it tells:
// "Lcom/x/A;->f" or "Lcom/x/A;->f(I)".
func exportedMethod(symbol string) (method string, ok bool) {
	rest, ok := strings.CutPrefix(symbol, "Java_")
	if !ok {
		return "", false
	}
	// The compiler may have split the function, as Java_A_f.cold.
	rest, _, _ = strings.Cut(rest, ".")
	var units []uint16
	for i := 0; i < len(rest); i++ {
		unit := uint16(rest[i])
		if unit == '_' {
			unit = '/'
			switch next := rest[i+1:] + " "; next[0] {
			case '1', '2', '3':
				unit, i = uint16("_;["[next[0]-'1']), i+1
			case '0':
				code, err := strconv.ParseUint(next[1:min(5, len(next))], 16, 16)
				if err != nil {
					return "", false
				}
				unit, i = uint16(code), i+5
			}
		}
		units = append(units, unit)
	}
	name, arguments, overloaded := strings.Cut(string(utf16.Decode(units)), "//")
	slash := strings.LastIndexByte(name, '/')
	if slash < 0 {
		return "", false
	}
	method = "L" + name[:slash] + ";->" + name[slash+1:]
	if overloaded {
		method += "(" + arguments + ")"
	}
	return method, true
}

// namesMethod reports whether a result of exportedMethod can stand for a method.
func namesMethod(exported, method string) bool {
	rest, ok := strings.CutPrefix(method, exported)
	return ok && (rest == "" || rest[0] == '(' || strings.HasSuffix(exported, ")"))
}
