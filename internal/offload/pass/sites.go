package pass

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/emit"
	"github.com/dexwright/dexwright/internal/prologue"
)

func isNative(m *callgraph.Method) bool { return m.Def != nil && m.Def.Access&dexfmt.Native != 0 }

func (j *judge) callersOf(native *callgraph.Method) []*callgraph.Method {
	if j.callers == nil {
		j.callers = map[*callgraph.Method][]*callgraph.Method{}
		for _, m := range j.Graph.Methods {
			for _, site := range m.Sites {
				for _, target := range site.Targets {
					if isNative(target) && !slices.Contains(j.callers[target], m) {
						j.callers[target] = append(j.callers[target], m)
					}
				}
			}
		}
	}
	return j.callers[native]
}

// startedByCalls returns the initialisers that a call of a native method may start. A site comes before its invoke, so
// the call that starts them has to stay on the phone.
func (j *judge) startedByCalls(native *callgraph.Method) (inits []*callgraph.Method) {
	outside := slices.ContainsFunc(j.callersOf(native), func(m *callgraph.Method) bool { return !m.Class.Extends(native.Class) })
	if !outside || native.Def.Access&dexfmt.Static == 0 {
		return nil
	}
	for c := native.Class; c != nil && c.Def != nil; c = c.Super {
		if c.Init != nil {
			return append(inits, c.Init)
		}
		inits = append(inits, interfaceInitialisers(c)...)
	}
	return inits
}

// interfaceInitialisers returns those that start along with a class: of its interfaces that have default methods.
func interfaceInitialisers(c *callgraph.Class) (inits []*callgraph.Method) {
	for _, i := range c.Interfaces {
		isDefault := func(m *callgraph.Method) bool { return m.Def.Access&(dexfmt.Static|dexfmt.Abstract) == 0 }
		if inits = append(inits, interfaceInitialisers(i)...); i.Init != nil && slices.ContainsFunc(i.Methods, isDefault) {
			inits = append(inits, i.Init)
		}
	}
	return inits
}

// declared returns the method that a class has or inherits under the name of another class's, or nil.
func (j *judge) declared(c *callgraph.Class, name string) *callgraph.Method {
	_, member, _ := strings.Cut(name, "->")
	for ; c != nil; c = c.Super {
		if m := j.Graph.Method(c.Name + "->" + member); m != nil && m.Def != nil {
			return m
		}
	}
	return nil
}

// checkOverrides refuses a native method for which an invoke may run another.
func (j *judge) checkOverrides(m *callgraph.Method) error {
	for _, c := range j.Graph.Classes {
		if m.Def.Access&(dexfmt.Static|dexfmt.Private) == 0 && c.Extends(m.Class) {
			if other := j.declared(c, m.Name); other != nil && other != m {
				return fmt.Errorf("it is native, and %s overrides it: choose a method that calls it", other.Name)
			}
		}
	}
	return nil
}

// sitesIn adds to sites the invokes by which a method calls a native one, and reports whether it has other ways too.
func (j *judge) sitesIn(caller, native *callgraph.Method, id int, sites prologue.Sites) (others bool) {
	var code dexfmt.Code
	if caller.Def == nil || caller.Def.Units() == 0 || caller.Def.Decode(&code) != nil {
		return true
	}
	for _, site := range caller.Sites {
		if !slices.Contains(site.Targets, native) {
			continue
		}
		name := ""
		if at := slices.IndexFunc(code.Insns, func(in dexfmt.Insn) bool { return in.PC == site.PC }); at >= 0 && code.Insns[at].Op.Ref() == dexfmt.MethodRef {
			name = code.Pool.MethodName(dexfmt.MethodID(code.Insns[at].Ref))
		}
		if class, _, _ := strings.Cut(name, "->"); j.declared(j.Graph.Class(class), name) == native {
			sites[name] = id
		} else {
			others = true
		}
	}
	return others
}

// giveSites has the callers of a native method dispatch for it, and warns of those that cannot.
func (r *Result) giveSites(j *judge, native *callgraph.Method, id int) error {
	if err := j.checkOverrides(native); err != nil {
		return err
	}
	var left []string
	given := false
	for _, caller := range j.callersOf(native) {
		had, sites := r.Code.Callers[caller.Class.Name][caller.Name], prologue.Sites{}
		if j.sitesIn(caller, native, id, sites) {
			left = append(left, caller.Name+" calls it through a supertype, reflection, the platform or JNI")
		}
		if len(sites) == 0 {
			continue
		}
		maps.Copy(sites, had)
		err := tryAdding(*caller.Def, func(g *cfg.Graph, dst *dexfmt.Code) error { return prologue.AddSites(new(emit.Builder), g, sites, dst) })
		if err != nil {
			left = append(left, fmt.Sprintf("%s cannot be changed, as %v", caller.Name, err))
			continue
		}
		if r.Code.Callers[caller.Class.Name] == nil {
			r.Code.Callers[caller.Class.Name] = map[string]prologue.Sites{}
		}
		r.Code.Callers[caller.Class.Name][caller.Name], given = sites, true
	}
	switch {
	case !given && left == nil:
		return errors.New("it is native, and no bytecode of the app calls it")
	case !given:
		return errors.New("it is native, and " + left[0])
	case left != nil:
		r.Warnings = append(r.Warnings, fmt.Sprintf("some calls of %s stay on the phone, uncounted: %s", native.Name, strings.Join(left, "; ")))
	}
	return nil
}
