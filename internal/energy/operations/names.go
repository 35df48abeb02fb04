package operations

import (
	"strings"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/report/coverage"
)

// An Operation is the least that has a cost of its own.
type Operation struct {
	Name  string `json:"name"`
	Class Class  `json:"class"`
}

// A Class is a kind of operation.
type Class string

// The classes.
const (
	Control    Class = "control"    // calls, jumps, throws and locks
	Function   Class = "function"   // passing parameters and results
	Boolean    Class = "boolean"    // comparisons
	Arithmetic Class = "arithmetic" // with bitwise operations and conversions
	Assignment Class = "assignment"
	Array      Class = "array"
	Field      Class = "field"
	Object     Class = "object"  // making objects, and testing their types
	Library    Class = "library" // calls of code that has no probes
)

// Nop is what stands in a case for each instruction that it leaves out.
var Nop = Operation{"Nop", Control}

var verbs = map[string]string{
	"add": "Addition", "sub": "Subtraction", "rsub": "Subtraction", "mul": "Multi", "div": "Division", "rem": "Remainder",
	"and": "And", "or": "Or", "xor": "Xor", "shl": "ShiftLeft", "shr": "ShiftRight", "ushr": "ShiftRight",
}

// byWord has the operations that the first word of an opcode's name settles. A * stands for the type in its second.
var byWord = map[string]Operation{
	"nop": Nop, "throw": {"Throw", Control}, "monitor": {"Synchronize", Control},
	"packed": {"BlockGoto_switch", Control}, "sparse": {"BlockGoto_switch", Control},
	"move": {"Assign_*", Assignment}, "const": {"Assign_*_constant", Assignment},
	"aget": {"ArrayReference_*", Array}, "aput": {"ArrayAssign_*", Array}, "array": {"ArrayLength", Array}, "fill": {"ArrayFill", Array},
	"check": {"Cast", Object}, "instance": {"InstanceOf", Object}, "filled": {"NewArray", Object},
	"neg": {"Negation_*", Arithmetic}, "not": {"Not_*", Arithmetic},
	"cmp": {"Compare_*_*", Boolean}, "cmpl": {"Compare_*_*", Boolean}, "cmpg": {"Compare_*_*", Boolean},
}

var (
	fieldVerbs  = map[string]string{"iget": "FieldReference_", "iput": "FieldAssign_", "sget": "StaticReference_", "sput": "StaticAssign_"}
	comparisons = map[string]string{"eq": "Equal_", "ne": "Equal_", "lt": "Less_", "ge": "Less_", "gt": "Greater_", "le": "Greater_"}
	primitives  = map[byte]string{'V': "void", 'Z': "boolean", 'B': "byte", 'C': "char", 'S': "short", 'I': "int", 'J': "long", 'F': "float", 'D': "double"}
)

// spell returns the first two words of an opcode's name, without what only tells its encodings apart.
func spell(op dexfmt.Op) (first, second string) {
	name, _, _ := strings.Cut(op.String(), "/")
	first, second, _ = strings.Cut(name, "-")
	return first, second
}

// operandType names the type that an opcode's second word stands for.
func operandType(word string) string {
	switch word {
	case "":
		return "32bit"
	case "wide":
		return "64bit"
	case "object", "string", "class", "exception", "method-handle", "method-type":
		return "Object"
	}
	return word
}

// typeName names a descriptor's type. All classes and arrays are one.
func typeName(descriptor string) string {
	if name := primitives[descriptor[0]]; name != "" {
		return name
	}
	return "Object"
}

// A namer names the operations of one method.
type namer struct {
	*library
	graph *cfg.Graph
	types *cfg.Types
}

func (n *namer) operations(at dexfmt.Label) []Operation {
	code := n.graph.Code
	in, pool := &code.Insns[at], code.Pool
	first, second := spell(in.Op)
	one := func(class Class, name string) []Operation { return []Operation{{name, class}} }
	switch {
	case in.Op.IsInvoke():
		return n.call(in, second)
	case in.Op.IsReturn():
		return one(Function, "Return_"+typeName(pool.Type(pool.Proto(pool.Method(n.graph.Method.ID).Proto).Return)))
	case strings.HasPrefix(second, "result"):
		return one(Function, "Result_"+operandType(strings.TrimPrefix(second[len("result"):], "-")))
	case first == "goto" && in.Target <= at:
		return one(Control, "BlockGoto_loop")
	case first == "goto":
		return one(Control, "BlockGoto_jump")
	case first == "if" && n.testsComparison(at):
		return one(Control, "BlockGoto_if")
	case first == "if":
		return []Operation{{comparisons[second[:2]] + n.compared(at), Boolean}, {"BlockGoto_if", Control}}
	case n.testsComparison(at + 1):
		_, test := spell(code.Insns[at+1].Op)
		return one(Boolean, comparisons[test[:2]]+second+"_"+second)
	case fieldVerbs[first] != "":
		return one(Field, fieldVerbs[first]+typeName(pool.Type(pool.Field(dexfmt.FieldID(in.Ref)).Type)))
	case in.Op == dexfmt.NewInstance:
		return one(Object, "NewObject")
	case in.Op == dexfmt.NewArray:
		return one(Object, "NewArray")
	case strings.HasPrefix(second, "to-"):
		return one(Arithmetic, "Convert_"+first+"_"+second[len("to-"):])
	case verbs[first] != "":
		return one(Arithmetic, arithmetic(in, verbs[first], second))
	}
	o := byWord[first]
	return one(o.Class, strings.ReplaceAll(o.Name, "*", operandType(second)))
}

func arithmetic(in *dexfmt.Insn, verb, operand string) string {
	stepped := (in.Op == dexfmt.AddIntLit8 || in.Op == dexfmt.AddIntLit16) && (in.Lit == 1 || in.Lit == -1)
	switch {
	case stepped && in.Lit == 1:
		return "Increment"
	case stepped:
		return "Decrement"
	case strings.HasPrefix(verb, "Shift"):
		return verb + "_" + operand + "_int"
	}
	return verb + "_" + operand + "_" + operand
}

// testsComparison reports whether an instruction is an if on the cmp before it. The source had one operator for both.
func (n *namer) testsComparison(at dexfmt.Label) bool {
	insns := n.graph.Code.Insns
	if at == 0 || int(at) >= len(insns) || n.graph.BlockAt(at-1) != n.graph.BlockAt(at) {
		return false
	}
	before, in := &insns[at-1], &insns[at]
	return dexfmt.CmplFloat <= before.Op && before.Op <= dexfmt.CmpLong && dexfmt.IfEqz <= in.Op && in.Op <= dexfmt.IfLez && in.Regs[0] == before.Regs[0]
}

// compared names the operands of an if.
func (n *namer) compared(at dexfmt.Label) string {
	in, types := &n.graph.Code.Insns[at], n.types.Before(at)
	a, b := types[in.Regs[0]], cfg.Zero
	if in.Op < dexfmt.IfEqz {
		b = types[in.Regs[1]]
	}
	switch {
	case a != cfg.Reference && b != cfg.Reference:
		return "int_int"
	case a == b:
		return "Object_Object"
	}
	return "Object_null"
}

// call names an invoke. A library function is one operation, parameters and all.
func (n *namer) call(in *dexfmt.Insn, kind string) []Operation {
	if in.Op.Ref() != dexfmt.MethodRef {
		return []Operation{{"MethodInvocation_" + kind, Control}}
	}
	pool := n.graph.Code.Pool
	key := pool.Method(dexfmt.MethodID(in.Ref))
	if callee, outside := n.resolve(pool, key); outside {
		return []Operation{{coverage.JavaName(callee), Library}}
	}
	all := []Operation{{"MethodInvocation_" + kind, Control}}
	for _, param := range pool.Proto(key.Proto).Params {
		all = append(all, Operation{"Parameter_" + typeName(pool.Type(param)), Function})
	}
	return all
}
