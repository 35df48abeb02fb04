package elfarm

import (
	"context"
	"fmt"
	"slices"

	"github.com/dexwright/dexwright/elfarm/internal/image"
	"github.com/dexwright/dexwright/elfarm/internal/interp"
	"github.com/dexwright/dexwright/internal/jnispec"
)

// An analysis is one call of Analyze.
type analysis struct {
	names  []string
	images []*image.Image
	// program is nil if the libraries are not for ARM.
	program *interp.Program

	declared  map[jnispec.Method]Declaration
	declarers map[jnispec.Method][]string // the classes that declare a method, by the method without its class
	natives   []*native
	loads     []*native // those of onLoad that loading a library runs
	onLoad    []*interp.Context
	rest      []*interp.Context
}

// Analyze finds the native methods of libraries that share an ABI, and what each can reach. The declarations may be
// empty, as for a library without its app. A library that is not sound ELF is an error, which begins with its name.
func Analyze(ctx context.Context, libraries []Library, declarations []Declaration) (*Result, error) {
	a := &analysis{declared: map[jnispec.Method]Declaration{}, declarers: map[jnispec.Method][]string{}}
	for _, d := range declarations {
		m, ok := jnispec.ParseMethod(d.Method)
		if !ok {
			return nil, fmt.Errorf("%q is not a method, written like Lcom/x/A;->f(I)V", d.Method)
		}
		if _, repeated := a.declared[m]; !repeated {
			classless := jnispec.Method{Class: unknownClass, Name: m.Name, Signature: m.Signature}
			a.declarers[classless] = append(a.declarers[classless], m.Class)
		}
		a.declared[m] = d
	}
	for _, l := range libraries {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		im, err := image.Load(l.Data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.Name, err)
		}
		if len(a.images) > 0 && im.ABI != a.images[0].ABI {
			return nil, fmt.Errorf("%s: is for %s, but %s is for %s; analyse them apart", l.Name, im.ABI, a.names[0], a.images[0].ABI)
		}
		a.names, a.images = append(a.names, l.Name), append(a.images, im)
	}
	a.bindExports()
	if len(a.images) > 0 && a.images[0].Machine != image.Other {
		a.interpret(ctx)
	}
	return a.result(ctx)
}

func (a *analysis) interpret(ctx context.Context) {
	libraries := make([]interp.Library, len(a.images))
	for i, im := range a.images {
		libraries[i] = interp.Library{Image: im, Needs: a.needs(i)}
	}
	p := interp.New(ctx, libraries)
	a.program = p

	loaded := make([]bool, len(libraries))
	for i, l := range libraries {
		for _, index := range slices.Backward(append([]int{i}, l.Needs...)) {
			if !loaded[index] {
				loaded[index] = true
				for _, address := range a.images[index].Init {
					a.addLoad(index, address, p.Initialiser(index, address))
				}
			}
		}
		if address, ok := exportOf(l.Image, "JNI_OnLoad"); ok {
			a.addLoad(i, address, p.OnLoad(i, address))
		}
	}
	// Without the first, android_main is that of another glue, whose android_app is laid out otherwise.
	if created := a.runExports("ANativeActivity_onCreate", p.CreateActivity); created != nil {
		a.onLoad = slices.Concat(a.onLoad, created, a.runExports("android_main", p.ActivityMain))
	}
	a.runNatives(ctx)
	a.rest = append(a.runExports("JNI_OnUnload", p.OnLoad), p.Rest()...)
	a.runNatives(ctx)
}

func (a *analysis) addLoad(library int, address uint64, c *interp.Context) {
	a.onLoad, a.loads = append(a.onLoad, c), append(a.loads, &native{binding: binding{library: library, address: address}, context: c})
}

func exportOf(im *image.Image, name string) (address uint64, ok bool) {
	i := slices.IndexFunc(im.Exports, func(s image.Symbol) bool { return s.Name == name })
	if i < 0 {
		return 0, false
	}
	return im.Exports[i].Address, true
}

// runExports runs each library's function of a name.
func (a *analysis) runExports(name string, run func(library int, address uint64) *interp.Context) (contexts []*interp.Context) {
	for i, im := range a.images {
		if address, ok := exportOf(im, name); ok {
			contexts = append(contexts, run(i, address))
		}
	}
	return contexts
}

// runNatives runs the native methods and an activity's callbacks that have not run, and those that they register in turn.
func (a *analysis) runNatives(ctx context.Context) {
	for again := true; again && ctx.Err() == nil; {
		a.program.Settle()
		a.bindRegistered()
		callbacks := a.program.ActivityCallbacks()
		a.onLoad, again = append(a.onLoad, callbacks...), callbacks != nil
		for _, n := range a.natives {
			if n.context == nil && ctx.Err() == nil {
				n.context, again = a.program.Native(n.library, n.address, n.method, a.convention(n.method)), true
			}
		}
	}
}

func (a *analysis) convention(m jnispec.Method) interp.Convention {
	switch d, ok := a.declared[m]; {
	case !ok:
		return interp.Undeclared
	case d.Critical:
		return interp.Critical
	case d.Static:
		return interp.Static
	}
	return interp.Instance
}

// needs returns the libraries in which the linker looks for a library's imports: those it needs, breadth first.
func (a *analysis) needs(library int) []int {
	order := []int{library}
	for i := 0; i < len(order); i++ {
		for _, name := range a.images[order[i]].Needed {
			index := slices.Index(a.names, name)
			if index < 0 {
				index = slices.IndexFunc(a.images, func(im *image.Image) bool { return im.SOName == name })
			}
			if index >= 0 && !slices.Contains(order, index) {
				order = append(order, index)
			}
		}
	}
	return order[1:]
}
