package callgraph

import (
	"slices"

	"github.com/dexwright/dexwright/dexfmt"
)

// A value is the index of the step that gives an object. The value 0 stands for null and for any primitive.
type value = int32

// A step is something that a method does with objects or classes. A method's body is its steps, without registers or
// control flow: one that does nothing, the parameters, the instructions in order, and then the merges.
type step struct {
	op action
	pc int32
	// id is the instruction's Ref, a parameter's position, or the type that a handler catches.
	id uint32
	// args has a value for each declared argument, and first for the receiver.
	args []value
}

type action uint8

const (
	nothing action = iota
	parameter
	merge
	newObject
	newArray // args are its elements
	constString
	constClass
	constHandle
	constType
	cast
	caught
	throw
	result
	getField
	putField
	getStatic
	putStatic
	getElement
	putElement // args are the value and the array
	callVirtual
	callSuper
	callDirect
	callStatic
	callPolymorphic
	callCustom
)

// actions has the step of each opcode that has one, and how many of its registers, from which, are the step's args.
var actions = func() (table [256]struct {
	op          action
	first, args uint8
}) {
	set := func(op action, first, args uint8, codes ...dexfmt.Op) {
		for _, code := range codes {
			table[code].op, table[code].first, table[code].args = op, first, args
		}
	}
	for code := dexfmt.Sget; code <= dexfmt.SgetShort; code++ {
		set(getStatic, 0, 0, code)
		set(putStatic, 0, 1, code+dexfmt.Sput-dexfmt.Sget)
	}
	set(newObject, 0, 0, dexfmt.NewInstance)
	set(newArray, 0, 0, dexfmt.NewArray, dexfmt.FilledNewArray, dexfmt.FilledNewArrayRange)
	set(constString, 0, 0, dexfmt.ConstString, dexfmt.ConstStringJumbo)
	set(constClass, 0, 0, dexfmt.ConstClass)
	set(constHandle, 0, 0, dexfmt.ConstMethodHandle)
	set(constType, 0, 0, dexfmt.ConstMethodType)
	set(cast, 0, 1, dexfmt.CheckCast)
	set(caught, 0, 0, dexfmt.MoveException)
	set(throw, 0, 1, dexfmt.Throw)
	set(result, 0, 1, dexfmt.ReturnObject)
	set(getField, 0, 0, dexfmt.IgetObject)
	set(putField, 0, 1, dexfmt.IputObject)
	set(getElement, 1, 1, dexfmt.AgetObject)
	set(putElement, 0, 2, dexfmt.AputObject)
	set(callVirtual, 0, 0, dexfmt.InvokeVirtual, dexfmt.InvokeVirtualRange, dexfmt.InvokeInterface, dexfmt.InvokeInterfaceRange)
	set(callSuper, 0, 0, dexfmt.InvokeSuper, dexfmt.InvokeSuperRange)
	set(callDirect, 0, 0, dexfmt.InvokeDirect, dexfmt.InvokeDirectRange)
	set(callStatic, 0, 0, dexfmt.InvokeStatic, dexfmt.InvokeStaticRange)
	set(callPolymorphic, 0, 0, dexfmt.InvokePolymorphic, dexfmt.InvokePolymorphicRange)
	set(callCustom, 0, 0, dexfmt.InvokeCustom, dexfmt.InvokeCustomRange)
	return table
}()

// sources returns the steps other than merges that a value can come from.
func sources(body []step, v value) (found []*step) {
	if v == 0 {
		return nil
	}
	if body[v].op != merge {
		return []*step{&body[v]}
	}
	seen := map[value]bool{0: true, v: true}
	for todo := []value{v}; len(todo) > 0; todo = todo[1:] {
		st := &body[todo[0]]
		if st.op != merge {
			found = append(found, st)
			continue
		}
		for _, arg := range st.args {
			if !seen[arg] {
				seen[arg], todo = true, append(todo, arg)
			}
		}
	}
	return found
}

// literalElements returns the values in an array that a method makes, fills, and uses in only one call, as it does with
// variable arguments. It reports false for any other value.
func literalElements(body []step, array value) (elements []value, ok bool) {
	const longestBody = 2000 // which keeps the work on a method linear
	if body[array].op != newArray || len(body) > longestBody {
		return nil, false
	}
	elements, uses := slices.Clone(body[array].args), 0
	for i := range body {
		switch st := &body[i]; {
		case st.op == putElement && st.args[1] == array && st.args[0] != array:
			elements = append(elements, st.args[0])
		case slices.Contains(st.args, array):
			uses++
		}
	}
	return elements, uses == 1
}
