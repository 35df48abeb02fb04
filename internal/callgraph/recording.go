package callgraph

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/appcode"
	"github.com/dexwright/dexwright/internal/probemap"
	"github.com/dexwright/dexwright/internal/prologue"
	"github.com/dexwright/dexwright/profile"
)

// A Recording is what some runs of an app did, in the terms of its graph.
type Recording struct {
	// Mode says what the counts are worth: with coverage each is 0 or 1, and with calls only Calls is set.
	Mode profile.Mode
	// Original is the [appcode.Headers] Identity of the app that was instrumented.
	Original string
	// Files names the recordings.
	Files []string
	// Counts has an entry for each of the app's methods, at its ID. That of a method without probes is zero.
	Counts []Counts
	// Ran is the number of methods that ran, and Missed lists those of them that the analysis alone did not reach.
	Ran    int
	Missed []Miss
}

// Counts says how much of one method ran, without what it called.
type Counts struct {
	Calls, Instructions uint64
	// Sites says how often each of the method's Sites ran. It is nil if the method never did.
	Sites []uint64
}

// BuildRecorded is like [Build] for an instrumented app and the files or folders of its recordings. The graph is that
// of the original code, which is also what each Def decodes to. Every method that ran is reachable in it.
func BuildRecorded(ctx context.Context, app *apk.App, recordings []string, o Options) (*Graph, *Recording, error) {
	p, err := profile.Read(app, recordings...)
	if err != nil {
		return nil, nil, err
	}
	defs, original, err := originalClasses(app, p)
	if err != nil {
		return nil, nil, err
	}
	b, err := analyseApp(ctx, app, defs, o)
	if err != nil {
		return nil, nil, err
	}
	b.Warnings = append(b.Warnings, p.Warnings...)
	var ran []*Method
	counted := map[*Method]*profile.Method{}
	for _, probed := range p.Methods {
		m := b.Method(probed.String())
		if m != nil && m.Def != nil && counted[m] == nil &&
			(probed.Calls > 0 || slices.ContainsFunc(probed.Instructions, func(in profile.Instruction) bool { return in.Count > 0 })) {
			ran, counted[m] = append(ran, m), probed
		}
	}
	r := &Recording{Mode: p.Mode, Original: original, Files: p.Recordings, Ran: len(ran), Missed: b.explainMisses(ran)}
	if err := b.enterMissed(ctx, r.Missed); err != nil {
		return nil, nil, err
	}
	g, err := b.finish(ctx)
	if err != nil {
		return nil, nil, err
	}
	r.Counts = make([]Counts, len(g.appMethods()))
	var code dexfmt.Code
	for _, m := range ran {
		if err := m.Def.Decode(&code); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", m.Name, err)
		}
		r.Counts[m.ID] = count(m, &code, counted[m])
	}
	return g, r, nil
}

func count(m *Method, code *dexfmt.Code, probed *profile.Method) Counts {
	c := Counts{Calls: probed.Calls, Sites: make([]uint64, len(m.Sites))}
	site := 0
	for i, in := range probed.Instructions {
		c.Instructions += in.Count
		for ; site < len(m.Sites) && m.Sites[site].PC == code.Insns[i].PC; site++ {
			c.Sites[site] = in.Count
		}
	}
	return c
}

// originalClasses returns the classes of an instrumented app without the runtime and the probes, and the identity of
// the original app, after which the probes' runtime is named.
func originalClasses(app *apk.App, p *profile.Profile) (defs []*dexfmt.Class, identity string, err error) {
	if err := p.ReadCode(app); err != nil {
		return nil, "", err
	}
	restored := map[string]*dexfmt.Class{}
	for _, m := range p.Methods {
		class, _ := m.Definition()
		if err := removeProbes(m); err != nil {
			return nil, "", err
		}
		restored[m.Class] = class
	}
	offloads := false
	err = appcode.EachClass(app, func(class *dexfmt.Class) error {
		name := class.Pool.Type(class.Type)
		if restored[name] != nil {
			class = restored[name]
		}
		if !strings.HasPrefix(name, probemap.RuntimePackage) {
			defs = append(defs, class)
		} else if own, found := strings.CutSuffix(name, "/Recorder;"); strings.HasPrefix(name, prologue.Package) {
			offloads = true
		} else if found {
			identity = strings.TrimPrefix(own, probemap.RuntimePackage+"b")
		}
		return nil
	})
	for i := 0; i < len(defs) && offloads && err == nil; i++ {
		err = removePrologues(defs[i])
	}
	return defs, identity, err
}

// removePrologues is for the methods without probes. The others have lost theirs along with those.
func removePrologues(class *dexfmt.Class) error {
	var code dexfmt.Code
	for i := range class.Methods {
		// The analysis reports code that cannot be read.
		if m := &class.Methods[i]; m.Units() > 0 && m.Decode(&code) == nil && prologue.Remove(&code) {
			if err := m.SetCode(&code); err != nil {
				return fmt.Errorf("%s: %w", class.Pool.MethodName(m.ID), err)
			}
		}
	}
	return nil
}

func removeProbes(m *profile.Method) error {
	code, err := m.Code()
	if err != nil {
		return err
	}
	_, def := m.Definition()
	if err := def.SetCode(code); err != nil {
		return fmt.Errorf("%v: %w", m, err)
	}
	return nil
}
