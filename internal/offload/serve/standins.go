package serve

import (
	"errors"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/offload/runtimedex"
	"github.com/dexwright/dexwright/internal/platform"
)

// sentContexts are the platform's own classes of the contexts that apps are given, with their superclasses.
var sentContexts = map[string]string{
	"Landroid/app/ContextImpl;":               "Landroid/content/Context;",
	"Landroid/app/ReceiverRestrictedContext;": "Landroid/content/ContextWrapper;",
	"Landroid/app/Application;":               "Landroid/content/ContextWrapper;",
	"Landroid/view/ContextThemeWrapper;":      "Landroid/content/ContextWrapper;",
}

// standIns are the classes that a worker has under Android's names: the few with answers, which are written in Java, and an
// empty one for each other that the served code names, so that an Activity with its views loads. Each method that the code
// calls and they lack is added as one that refuses, since the app could catch the error of a missing one.
type standIns struct {
	file      *dexfmt.File
	app, ours map[string]*dexfmt.Class
}

// buildStandIns returns their dex file.
func buildStandIns(served [][]byte) ([]byte, error) {
	written, err := dexfmt.Parse(runtimedex.StandIns)
	if err != nil {
		return nil, err
	}
	s := standIns{file: written[0], app: map[string]*dexfmt.Class{}, ours: map[string]*dexfmt.Class{}}
	for _, c := range s.file.Classes {
		s.ours[c.Pool.Type(c.Type)] = c
	}
	var files []*dexfmt.File
	for _, data := range served {
		parsed, err := dexfmt.Parse(data)
		if err != nil {
			return nil, err
		}
		files = append(files, parsed...)
	}
	var classes []*dexfmt.Class
	for _, file := range files {
		classes = append(classes, file.Classes...)
	}
	for _, c := range classes {
		s.app[c.Pool.Type(c.Type)] = c
	}
	for name, super := range sentContexts {
		s.addClass(name, super)
	}
	for _, file := range files {
		for id := range file.Pool.Len(dexfmt.TypeRef) {
			s.addClass(strings.TrimLeft(file.Pool.Type(dexfmt.TypeID(id)), "["), "")
		}
	}
	for _, c := range classes {
		if err := s.addCalled(c); err != nil {
			return nil, err
		}
	}
	images, err := s.file.Encode()
	if err != nil {
		return nil, err
	}
	if len(images) != 1 {
		return nil, errors.New("it calls more of Android's methods than a dex file holds")
	}
	return images[0].Data, nil
}

// addClass takes a superclass for a class that is not in the platform's table. Where the runtime has the class
// itself, the worker takes that one, unless it is a context.
func (s *standIns) addClass(name, super string) {
	known := platform.Lookup(name)
	if known == nil && super != "" {
		known = &platform.Class{Super: super}
	}
	if known == nil || strings.HasPrefix(name, "Ljava/") || s.ours[name] != nil || s.app[name] != nil {
		return
	}
	pool := s.file.Pool
	c := &dexfmt.Class{Pool: pool, Type: pool.AddType(name), Access: dexfmt.Public, Super: pool.AddType(known.Super), SourceFile: dexfmt.NoString}
	if known.Interface {
		c.Access |= dexfmt.Interface | dexfmt.Abstract
	}
	s.ours[name], s.file.Classes = c, append(s.file.Classes, c)
	s.addClass(known.Super, "")
	for _, above := range known.Interfaces {
		s.addClass(above, "")
		c.Interfaces = append(c.Interfaces, pool.AddType(above))
	}
}

func (s *standIns) addCalled(c *dexfmt.Class) error {
	var code dexfmt.Code
	for i := range c.Methods {
		if c.Methods[i].Units() == 0 {
			continue
		}
		if err := c.Methods[i].Decode(&code); err != nil {
			return err
		}
		for _, in := range code.Insns {
			if in.Op.Ref() != dexfmt.MethodRef {
				continue
			}
			if owner := s.lacking(c.Pool.MethodName(dexfmt.MethodID(in.Ref))); owner != nil {
				static := in.Op == dexfmt.InvokeStatic || in.Op == dexfmt.InvokeStaticRange
				if err := addRefusal(owner, c.Pool, dexfmt.MethodID(in.Ref), static, int(in.Args)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// lacking returns the stand-in that should have a method, or nil if the method is there or belongs elsewhere.
func (s *standIns) lacking(method string) (owner *dexfmt.Class) {
	name, member, _ := strings.Cut(method, "->")
	constructs := strings.HasPrefix(member, "<init>")
	// The count ends a cycle of superclasses.
	for range len(s.app) + len(s.ours) {
		c := s.app[name]
		if c == nil {
			if c = s.ours[name]; owner == nil {
				owner = c
			}
		}
		if c == nil {
			break
		}
		has := slices.ContainsFunc(c.Methods, func(m dexfmt.Method) bool { return c.Pool.MethodName(m.ID) == name+"->"+member })
		if has || c.Access&dexfmt.Interface != 0 || c.Super == dexfmt.NoType {
			return nil
		}
		if constructs {
			return owner
		}
		name = c.Pool.Type(c.Super)
	}
	for above := platform.Lookup(name); above != nil; above = platform.Lookup(above.Super) {
		if above.Declares(member) {
			return nil
		}
	}
	return owner
}

// addRefusal takes the method's name and prototype from another pool, and the number of its arguments' registers.
func addRefusal(owner *dexfmt.Class, from *dexfmt.Pool, id dexfmt.MethodID, static bool, ins int) error {
	pool, class := owner.Pool, owner.Pool.Type(owner.Type)
	name, proto := from.String(from.Method(id).Name), from.Proto(from.Method(id).Proto)
	var params []string
	for _, param := range proto.Params {
		params = append(params, from.Type(param))
	}
	method := dexfmt.Method{ID: pool.AddMethod(class, name, from.Type(proto.Return), params...), Access: dexfmt.Public}
	if static {
		method.Access |= dexfmt.Static
	} else if name == "<init>" {
		method.Access |= dexfmt.Constructor
	}
	reason := "no stand-in for " + class[strings.LastIndex(class, "/")+1:len(class)-1] + "." + name
	refuse := pool.AddMethod("Ldexwright/runtime/standin/Packaged;", "refuse", "Ljava/lang/Error;", "Ljava/lang/String;")
	err := method.SetCode(&dexfmt.Code{Pool: pool, Registers: 1 + ins, Ins: ins, Insns: []dexfmt.Insn{
		{Op: dexfmt.ConstString, Ref: uint32(pool.AddString(reason))},
		{Op: dexfmt.InvokeStatic, Args: 1, Ref: uint32(refuse)},
		{Op: dexfmt.MoveResultObject},
		{Op: dexfmt.Throw},
	}})
	owner.Methods = append(owner.Methods, method)
	return err
}
