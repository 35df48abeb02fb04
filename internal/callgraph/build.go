package callgraph

import (
	"context"
	"path"
	"slices"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/appcode"
	"github.com/dexwright/dexwright/internal/callgraph/declared"
	"github.com/dexwright/dexwright/internal/glob"
	"github.com/dexwright/dexwright/internal/probemap"
)

// An Algorithm resolves virtual calls.
type Algorithm uint8

// The algorithms.
const (
	VTA Algorithm = iota // by the classes that can flow to the receiver
	RTA                  // by the classes that reachable code instantiates
	CHA                  // by the class hierarchy
)

// String returns the algorithm's name on the command line.
func (a Algorithm) String() string { return [...]string{"vta", "rta", "cha"}[a] }

// Options says how a graph is built. The zero value is the default.
type Options struct {
	Algorithm Algorithm
	// Entries holds patterns of methods that are entry points. Without a manifest, they replace the main methods.
	Entries []string
	// ABI picks the native libraries; the default is the first of arm64-v8a, armeabi-v7a and the others that the app has.
	ABI string
}

// Build returns the call graph of an app, which must stay open while the graph is used.
func Build(ctx context.Context, app *apk.App, o Options) (*Graph, error) {
	defs, err := classesOf(app)
	if err != nil {
		return nil, err
	}
	b, err := analyseApp(ctx, app, defs, o)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(app.Parts()[0].FileNames(), func(name string) bool { return path.Dir(name) == path.Dir(probemap.FileName) }) {
		b.Warnings = append(b.Warnings, "the app is instrumented, so its probes count as its code: give --recording, or the original app")
	}
	return b.finish(ctx)
}

func classesOf(app *apk.App) (defs []*dexfmt.Class, err error) {
	err = appcode.EachClass(app, func(c *dexfmt.Class) error {
		defs = append(defs, c)
		return nil
	})
	return defs, err
}

// analyseApp finds all that can run from the app's entry points.
func analyseApp(ctx context.Context, app *apk.App, defs []*dexfmt.Class, o Options) (*builder, error) {
	patterns, err := glob.Compile(o.Entries)
	if err != nil {
		return nil, err
	}
	names, err := declared.Read(app)
	if err != nil {
		return nil, err
	}
	libraries, err := analyseLibraries(ctx, app, o.ABI)
	if err != nil {
		return nil, err
	}
	b := newBuilder(newGraph(defs))
	b.Algorithm, b.Package, b.Warnings = o.Algorithm, names.Package, append(b.Warnings, names.Warnings...)
	if libraries != nil {
		b.bindNatives(libraries)
	}
	b.enterDeclared(names)
	if !names.HasManifest && patterns.Empty() {
		b.enterMains()
	}
	if err := b.enterMatching(patterns); err != nil {
		return nil, err
	}
	if len(b.Entries) == 0 {
		b.Warnings = append(b.Warnings, "the app has no entry point, so nothing is reachable: name some with --entry")
	}
	loading := b.enterFromLibraries()
	err = b.solve(ctx)
	called, _ := loading.flatten()
	for _, m := range sorted(called) {
		if m.Def != nil {
			b.Entries = append(b.Entries, Entry{m, "called by a native library"})
		}
	}
	return b, err
}

// finish writes the sites, and frees what only the analysis needed.
func (b *builder) finish(ctx context.Context) (*Graph, error) {
	l := newLister(b)
	for _, c := range b.Classes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, m := range c.Methods {
			l.list(m)
		}
	}
	b.markReachable()
	for _, m := range b.reached {
		m.activation = nil
	}
	for _, c := range b.classes {
		c.population = population{}
		for _, f := range c.Fields {
			f.node = nil
		}
	}
	b.refs = nil
	for _, l := range b.linkers {
		l.refAt = nil
	}
	return b.Graph, nil
}
