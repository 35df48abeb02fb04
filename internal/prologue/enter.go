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
	w.storeArguments()
	// The cast of the result must not be the first to load its class, as it is then too late to fail.
	if result := w.result(); needsCast(result) {
		w.op(dexfmt.ConstClass, uint32(w.pool.AddType(result)), 1)
		w.guard()
	}
	w.Add(w.invoke(0, 1, dispatchClass, "attempt", "Z", callClass))
	w.guard()
	w.op(dexfmt.MoveResult, 0, 1)
	w.ifNull(1, w.local)
}

func (w *writer) proto() dexfmt.Proto { return w.pool.Proto(w.pool.Method(w.g.Method.ID).Proto) }

func (w *writer) result() string { return w.pool.Type(w.proto().Return) }

func needsCast(typ string) bool { return len(typ) > 1 && typ != object }

// storeArguments fills the array in v1.
func (w *writer) storeArguments() {
	var types []string
	if w.g.Method.Access&dexfmt.Static == 0 {
		types = append(types, object)
	}
	for _, param := range w.proto().Params {
		types = append(types, w.pool.Type(param))
	}
	reg := w.call + 1
	for i, typ := range types {
		size := uint8(1)
		if typ == "J" || typ == "D" {
			size = 2
		}
		if box := boxes[typ]; box != "" {
			class := "Ljava/lang/" + box + ";"
			w.Add(w.invoke(reg, size, class, "valueOf", class, typ))
			w.guard()
			w.op(dexfmt.MoveResultObject, 0, 2)
		} else {
			w.Move(cfg.Reference, 2, reg)
		}
		w.Const(3, int32(i))
		w.op(dexfmt.AputObject, 0, 2, 1, 3)
		w.guard()
		reg += uint16(size)
	}
}

// get loads a field of the Call in v0.
func (w *writer) get(op dexfmt.Op, to uint16, name, typ string) {
	w.op(op, uint32(w.pool.AddField(callClass, name, typ)), to, 0)
}

// remoteResult ends the method as it ended on the server. It makes no call, and nothing catches for it.
func (w *writer) remoteResult() {
	returned := w.NewLabel()
	w.get(dexfmt.IgetObject, 1, "thrown", "Ljava/lang/Throwable;")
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
