package jni

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/elfarm"
)

// A Report is what an app's native code does.
type Report struct {
	// ABIs is sorted by name. If the app has no library it holds one without a name, in which every declared method
	// is unbound.
	ABIs    []ABI
	Skipped []Skipped
}

// An ABI is the result for the libraries that one kind of device loads.
type ABI struct {
	Name      string
	Libraries []Library
	elfarm.Result
}

// A Library is one that was analysed.
type Library struct {
	// Name is its file name, by which the results refer to it.
	Name string
	// Path says where it was found, such as "app.apk!lib/x86/libx.so".
	Path string
	Size int
}

// Warnings returns a line for each library that is left out.
func (r *Report) Warnings() []string {
	var lines []string
	for _, s := range r.Skipped {
		if !s.stray {
			lines = append(lines, fmt.Sprintf("%s is not analysed: it %s", s.Path, s.Reason))
		}
	}
	return lines
}

// Analyze reads and analyses the libraries of one ABI, or of all if that is "". A broken library is an error if it was
// given by itself, and is skipped if it is part of an app.
func Analyze(ctx context.Context, in *Input, only string) (*Report, error) {
	names := in.abis()
	switch {
	case only == "" && names == nil:
		names = []string{""}
	case only == "":
	case names == nil:
		return nil, fmt.Errorf("there is no library for %s, nor for any other ABI; if the app has splits, give them too", only)
	case !slices.Contains(names, only):
		return nil, fmt.Errorf("there is no library for %s; choose from %s", only, strings.Join(names, ", "))
	default:
		names = []string{only}
	}
	r := new(Report)
	for _, s := range in.skipped {
		if s.ABI == "" || slices.Contains(names, s.ABI) {
			r.Skipped = append(r.Skipped, s)
		}
	}
	declarations := in.declared()
	for _, name := range names {
		libraries, err := r.load(in, name)
		if err != nil {
			return nil, err
		}
		abi, err := r.analyze(ctx, name, libraries, declarations)
		if err != nil {
			return nil, err
		}
		r.ABIs = append(r.ABIs, abi)
	}
	slices.SortStableFunc(r.Skipped, func(a, b Skipped) int { return strings.Compare(a.Path, b.Path) })
	return r, nil
}

type loaded struct {
	library
	content elfarm.Library
}

// load reads an ABI's libraries, and sorts them by name. A process can hold only one of each name.
func (r *Report) load(in *Input, abi string) ([]loaded, error) {
	var libraries []loaded
	byName := map[string]int{}
	for _, l := range in.libraries {
		if l.abi != abi {
			continue
		}
		name := path.Base(l.name)
		data, err := l.read()
		switch first, repeated := byName[name]; {
		case err != nil:
			if err := r.skip(l, fmt.Errorf("cannot be read: %w", err)); err != nil {
				return nil, err
			}
		case !repeated:
			byName[name] = len(libraries)
			libraries = append(libraries, loaded{l, elfarm.Library{Name: name, Data: data}})
		case !bytes.Equal(data, libraries[first].content.Data):
			reason := fmt.Sprintf("has the name and ABI of %s; give it alone to analyse it", libraries[first].path)
			r.Skipped = append(r.Skipped, Skipped{Path: l.path, ABI: abi, Reason: reason})
		}
	}
	slices.SortFunc(libraries, func(a, b loaded) int { return strings.Compare(a.content.Name, b.content.Name) })
	return libraries, nil
}

// skip notes a broken library, or returns the error if the user named that library.
func (r *Report) skip(l library, err error) error {
	if l.alone {
		return fmt.Errorf("%s: %w", l.path, err)
	}
	r.Skipped = append(r.Skipped, Skipped{Path: l.path, ABI: l.abi, Reason: err.Error()})
	return nil
}

// analyze tries again without each library that turns out to be broken. That costs little, as elfarm checks them all
// before it looks at any code.
func (r *Report) analyze(ctx context.Context, name string, libraries []loaded, declarations []elfarm.Declaration) (ABI, error) {
	for {
		result, err := elfarm.Analyze(ctx, convert(libraries, func(l loaded) elfarm.Library { return l.content }), declarations)
		if err == nil {
			return ABI{name, convert(libraries, func(l loaded) Library { return Library{l.content.Name, l.path, len(l.content.Data)} }), *result}, nil
		}
		i := slices.IndexFunc(libraries, func(l loaded) bool { return strings.HasPrefix(err.Error(), l.content.Name+": ") })
		if i < 0 {
			return ABI{}, err
		}
		reason := strings.TrimPrefix(err.Error(), libraries[i].content.Name+": ")
		if err := r.skip(libraries[i].library, fmt.Errorf("is broken: %s", reason)); err != nil {
			return ABI{}, err
		}
		libraries = slices.Delete(libraries, i, i+1)
	}
}
