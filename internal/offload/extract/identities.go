package extract

import "github.com/dexwright/dexwright/dexfmt"

const identitiesClass = "Ldexwright/runtime/standin/Identities;"

// A shown is an argument that a call hashes or prints, with the method of Identities that checks it.
type shown struct {
	check string
	arg   uint16
}

// showers has methods by their whole names, and virtual ones of any class without theirs.
var showers = map[string]shown{
	"hashCode()I":                  {"hash", 0},
	"toString()Ljava/lang/String;": {"text", 0},

	"Ljava/util/Objects;->hashCode(Ljava/lang/Object;)I":     {"hash", 0},
	"Ljava/util/Objects;->hash([Ljava/lang/Object;)I":        {"hashElements", 0},
	"Ljava/util/Arrays;->hashCode([Ljava/lang/Object;)I":     {"hashElements", 0},
	"Ljava/util/Arrays;->deepHashCode([Ljava/lang/Object;)I": {"hashDeep", 0},

	"Ljava/lang/String;->valueOf(Ljava/lang/Object;)Ljava/lang/String;":                                     {"text", 0},
	"Ljava/lang/String;->format(Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/String;":                   {"textElements", 1},
	"Ljava/lang/String;->format(Ljava/util/Locale;Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/String;": {"textElements", 2},
	"Ljava/lang/StringBuilder;->append(Ljava/lang/Object;)Ljava/lang/StringBuilder;":                        {"text", 1},
	"Ljava/lang/StringBuilder;->insert(ILjava/lang/Object;)Ljava/lang/StringBuilder;":                       {"text", 2},
	"Ljava/lang/StringBuffer;->append(Ljava/lang/Object;)Ljava/lang/StringBuffer;":                          {"text", 1},
	"Ljava/lang/StringBuffer;->insert(ILjava/lang/Object;)Ljava/lang/StringBuffer;":                         {"text", 2},
	"Ljava/util/Objects;->toString(Ljava/lang/Object;)Ljava/lang/String;":                                   {"text", 0},
	"Ljava/util/Objects;->toString(Ljava/lang/Object;Ljava/lang/String;)Ljava/lang/String;":                 {"text", 0},
	"Ljava/util/Arrays;->toString([Ljava/lang/Object;)Ljava/lang/String;":                                   {"textElements", 0},
	"Ljava/util/Arrays;->deepToString([Ljava/lang/Object;)Ljava/lang/String;":                               {"textDeep", 0},
}

// showing returns what an instruction hashes or prints, if anything.
func showing(c *dexfmt.Code, at int) shown {
	in := &c.Insns[at]
	if in.Op.Ref() != dexfmt.MethodRef || in.Args == 0 {
		return shown{}
	}
	name := c.Pool.MethodName(dexfmt.MethodID(in.Ref))
	s, found := showers[name]
	if !found && name != "Ljava/lang/StringBuilder;->toString()Ljava/lang/String;" {
		s = showers[nameAndProto(name)]
	}
	return s
}

func (s shown) invoke(pool *dexfmt.Pool, call *dexfmt.Insn) dexfmt.Insn {
	reg := call.Regs[s.arg]
	switch call.Op {
	case dexfmt.InvokeStaticRange, dexfmt.InvokeVirtualRange, dexfmt.InvokeInterfaceRange, dexfmt.InvokeSuperRange, dexfmt.InvokeDirectRange:
		reg = call.Regs[0] + s.arg
	}
	return dexfmt.Insn{Op: dexfmt.InvokeStaticRange, Args: 1, Regs: [5]uint16{reg}, Ref: uint32(pool.AddMethod(identitiesClass, s.check, "V", object))}
}
