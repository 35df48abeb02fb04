// Package declared finds the classes and methods that an app names outside its code: in its manifests, its
// resources and META-INF/services. Android and its libraries reach these by reflection.
//
// It does not look at the code. Where a file does not tell whether a word is a class, the word is listed,
// so a caller should pass over the classes that the app does not define.
package declared

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/dexwright/dexwright/apk"
)

// A Component is a class that a manifest names.
type Component struct {
	// Kind is "application", "activity", "service", "receiver", "provider", "instrumentation", "backup agent",
	// "component factory", "zygote preload", or "meta-data" for a name or value that looks like a class.
	Kind string
	// Class is a descriptor.
	Class string
}

// Names is what an app's files other than dex name. Classes are descriptors, and no list has an item twice.
type Names struct {
	// Package is the application id.
	Package     string
	HasManifest bool
	// Components are sorted by class and kind.
	Components []Component
	// Inflated has the classes named in layouts, preferences, navigation graphs, menus, drawables, styles and other
	// resources: views, fragments, behaviours, layout managers and so on. It is sorted.
	Inflated []string
	// Handlers has the methods' names from android:onClick, sorted.
	Handlers []string
	// Properties has the names of what object animators change, sorted.
	Properties []string
	// Services gives the sorted providers of each interface in META-INF/services.
	Services map[string][]string
	// Warnings has a line for each file that could not be read.
	Warnings []string
}

// Read returns the names in all parts of an app. Only a broken manifest is an error.
func Read(app *apk.App) (*Names, error) {
	r := reader{
		names:    &Names{Services: map[string][]string{}},
		inflated: map[string]bool{},
		strings:  map[uint32][]string{},
		files:    map[string]bool{},
	}
	parts := app.Parts()
	if m := parts[0].Manifest; m != nil {
		r.names.Package, r.names.HasManifest = m.Package, true
		// All tables come first, as one split's file may refer to another's resource.
		for _, p := range parts {
			r.readTable(p)
		}
	}
	for _, p := range parts {
		r.readServices(p)
		if p.Manifest == nil {
			continue
		}
		if err := r.readManifest(p); err != nil {
			return nil, err
		}
		r.readResources(p)
	}
	return r.sorted(), nil
}

type reader struct {
	names    *Names
	inflated map[string]bool
	strings  map[uint32][]string // by resource id
	files    map[string]bool     // those strings that name a file
}

func (r *reader) sorted() *Names {
	n := r.names
	slices.SortFunc(n.Components, func(a, b Component) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Kind, b.Kind))
	})
	n.Components = slices.Compact(n.Components)
	n.Inflated = slices.Sorted(maps.Keys(r.inflated))
	slices.Sort(n.Handlers)
	n.Handlers = slices.Compact(n.Handlers)
	slices.Sort(n.Properties)
	n.Properties = slices.Compact(n.Properties)
	for service, providers := range n.Services {
		slices.Sort(providers)
		n.Services[service] = slices.Compact(providers)
	}
	return n
}

func (r *reader) warn(err error) {
	r.names.Warnings = append(r.names.Warnings, err.Error()+" (the classes that this file names are unknown)")
}

// values returns what an attribute may stand for.
func (r *reader) values(a apk.Attr) []string {
	if a.Ref != 0 {
		return r.strings[a.Ref]
	}
	return []string{a.Text}
}

func descriptor(class string) string { return "L" + strings.ReplaceAll(class, ".", "/") + ";" }

// isName reports whether s is Java identifiers with dots between them.
func isName(s string) bool {
	const longest = 1024 // far above any real name; many resources may share one long string
	if len(s) > longest {
		return false
	}
	start := true
	for _, c := range s {
		letter := unicode.IsLetter(c) || c == '_' || c == '$'
		if !letter && (start || c != '.' && !unicode.IsDigit(c) && !unicode.IsMark(c)) {
			return false
		}
		start = c == '.'
	}
	return !start
}

// isQualified reports whether s could be the name of a class in a package.
func isQualified(s string) bool { return isName(s) && strings.Contains(s, ".") }
