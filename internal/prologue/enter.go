package prologue

import (
	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/emit"
)

var boxes = map[string]string{
	"Z": "Boolean", "B": "Byte", "C": "Character", "S": "Short", "I": "Integer", "J": "Long", "F": "Float", "D": "Double",
}

// guard has the method run locally if the last instruction throws.
func (w *writer) guard() { w.Cover(emit.Cover{Try: -1, CatchAll: w.local}) }

// enter falls through, with the Call in v0, only if the method has run on the server.
func (w *writer) enter(id int) {
	w.Const(0, 0)
	w.Move(cfg.Reference, w.call, 0)
	w.Const(0, int32(id))
	w.Add(w.invoke(0, 1, dispatchClass, "enter", callClass, "I"))
	w.guard()
	w.op(dexfmt.MoveResultObject, 0, 0)
	w.ifNull(0, w.local)
	w.Move(cfg.Reference, w.call, 0)
	w.get(dexfmt.IgetObject, 1, "args", "["+object)
	w.guard()
	w.ifNull(1, w.local)
	w.storeArguments(0, w.proto(), w.g.Method.Access&dexfmt.Static != 0, func(i int) uint16 { return w.call + 1 + uint16(i) })
	w.loadClass(1, w.result())
	w.askServer(0)
}

// loadClass sees to it that the cast of a result is not the first to load its class, as it is then too late to fail.
func (w *writer) loadClass(spare uint16, result string) {
	if needsCast(result) {
		w.op(dexfmt.ConstClass, uint32(w.pool.AddType(result)), spare)
		w.guard()
	}
}

// askServer overwrites the register after that of the Call.
func (w *writer) askServer(call uint16) {
	w.Add(w.invoke(call, 1, dispatchClass, "attempt", "Z", callClass))
	w.guard()
	w.op(dexfmt.MoveResult, 0, call+1)
	w.ifNull(call+1, w.local)
}

func (w *writer) proto() dexfmt.Proto { return w.pool.Proto(w.pool.Method(w.g.Method.ID).Proto) }

func (w *writer) result() string { return w.pool.Type(w.proto().Return) }

func needsCast(typ string) bool { return len(typ) > 1 && typ != object }

// storeArguments fills the array in the register after that of the Call, by way of the next two.
func (w *writer) storeArguments(call uint16, proto dexfmt.Proto, static bool, register func(word int) uint16) {
	var types []string
	if !static {
		types = append(types, object)
	}
	for _, param := range proto.Params {
		types = append(types, w.pool.Type(param))
	}
	array, value, index, word := call+1, call+2, call+3, 0
	for i, typ := range types {
		size := uint8(1)
		if typ == "J" || typ == "D" {
			size = 2
		}
		if box := boxes[typ]; box != "" {
			class := "Ljava/lang/" + box + ";"
			w.Add(w.invoke(register(word), size, class, "valueOf", class, typ))
			w.guard()
			w.op(dexfmt.MoveResultObject, 0, value)
		} else {
			w.Move(cfg.Reference, value, register(word))
		}
		w.Const(index, int32(i))
		w.op(dexfmt.AputObject, 0, value, array, index)
		w.guard()
		word += int(size)
	}
}

// get loads a field of the Call in v0.
func (w *writer) get(op dexfmt.Op, to uint16, name, typ string) {
	w.op(op, uint32(w.pool.AddField(callClass, name, typ)), to, 0)
}

// remoteResult ends the method as it ended on the server. It makes no call, and nothing catches for it.
func (w *writer) remoteResult() {
	returned := w.NewLabel()
	w.get(dexfmt.IgetObject, 1, "thrown", throwable)
	w.Cover(emit.Uncovered)
	w.ifNull(1, returned)
	w.op(dexfmt.Throw, 0, 1)
	w.Bind(returned)
	switch result := w.result(); result {
	case "V":
		w.op(dexfmt.ReturnVoid, 0)
	case "J":
		w.get(dexfmt.IgetWide, 2, "bits", "J")
		w.op(dexfmt.ReturnWide, 0, 2)
	case "D":
		w.get(dexfmt.IgetWide, 2, "real", "D")
		w.op(dexfmt.ReturnWide, 0, 2)
	case "F":
		w.get(dexfmt.Iget, 2, "single", "F")
		w.op(dexfmt.Return, 0, 2)
	case "Z", "B", "C", "S", "I":
		w.get(dexfmt.IgetWide, 2, "bits", "J")
		w.op(dexfmt.LongToInt, 0, 1, 2)
		w.op(dexfmt.Return, 0, 1)
	default:
		if w.get(dexfmt.IgetObject, 2, "result", object); needsCast(result) {
			w.op(dexfmt.CheckCast, uint32(w.pool.AddType(result)), 2)
		}
		w.op(dexfmt.ReturnObject, 0, 2)
	}
}
