package operations

import (
	"strings"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/appcode"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/platform"
	"github.com/dexwright/dexwright/internal/report/coverage"
)

// A library tells the calls whose callee's operations are counted from those of a library function: a method of the
// platform, a native one, or one that got no probes.
type library struct {
	report  *coverage.Report
	classes map[string]*appClass
}

type appClass struct {
	super      string
	interfaces []string
	// counted has each method by name and signature. It is true for those that are probed or abstract.
	counted map[string]bool
}

func newLibrary(r *coverage.Report, path string) (*library, error) {
	app, err := apk.Open(path)
	if err != nil {
		return nil, err
	}
	defer app.Close()
	l := &library{r, map[string]*appClass{}}
	if err := appcode.EachClass(app, l.add); err != nil {
		return nil, err
	}
	for _, m := range r.Profile.Methods {
		l.classes[m.Class].counted[m.Name+m.Signature] = true
	}
	return l, nil
}

func (l *library) add(class *dexfmt.Class) error {
	pool := class.Pool
	c := l.classes[pool.Type(class.Type)]
	if c == nil {
		c = &appClass{counted: make(map[string]bool, len(class.Methods))}
		if l.classes[pool.Type(class.Type)] = c; class.Super != dexfmt.NoType {
			c.super = pool.Type(class.Super)
		}
		for _, t := range class.Interfaces {
			c.interfaces = append(c.interfaces, pool.Type(t))
		}
	}
	for i := range class.Methods {
		key := pool.Method(class.Methods[i].ID)
		c.counted[pool.String(key.Name)+pool.Signature(key.Proto)] = class.Methods[i].Access&dexfmt.Abstract != 0
	}
	return nil
}

// resolve returns the library function that a call names, under its original name, if it names one.
func (l *library) resolve(pool *dexfmt.Pool, key dexfmt.MethodKey) (callee mapping.Member, outside bool) {
	callee = mapping.Member{Class: pool.Type(key.Class), Name: pool.String(key.Name), Signature: pool.Signature(key.Proto)}
	member := callee.Name + callee.Signature
	if strings.HasPrefix(callee.Class, "[") {
		callee.Class = "Ljava/lang/Object;"
	}
	var interfaces []string
	// A broken app may have a class that inherits from itself.
	seen := map[string]bool{}
	for c := l.classes[callee.Class]; c != nil && !seen[callee.Class]; c = l.classes[callee.Class] {
		if counted, declared := c.counted[member]; declared {
			return l.report.Original(callee), !counted
		}
		seen[callee.Class], callee.Class, interfaces = true, c.super, append(interfaces, c.interfaces...)
	}
	if class, found := declaring(callee.Class, member); found {
		callee.Class = class
		return callee, true
	}
	for ; len(interfaces) > 0; interfaces = interfaces[1:] {
		name := interfaces[0]
		if c := l.classes[name]; c != nil && !seen[name] {
			if counted, declared := c.counted[member]; declared {
				callee.Class = name
				return l.report.Original(callee), !counted
			}
			seen[name], interfaces = true, append(interfaces, c.interfaces...)
		} else if class, found := declaring(name, member); found {
			callee.Class = class
			break
		}
	}
	return callee, true
}

// declaring returns the platform's class that declares a method of a class, so that it has one name however it is called.
func declaring(class, member string) (string, bool) {
	for c := platform.Lookup(class); c != nil; c = platform.Lookup(c.Super) {
		if c.Declares(member) {
			return c.Name, true
		}
	}
	return "", false
}
