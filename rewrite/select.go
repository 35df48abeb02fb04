package rewrite

import (
	"fmt"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/glob"
	"github.com/dexwright/dexwright/internal/mapping"
)

// A selection decides which methods go through the pipeline.
type selection struct {
	include, exclude, libraries *glob.Set
	names                       *mapping.Map
}

func newSelection(o *Options, ownPackage string) (s *selection, err error) {
	s = new(selection)
	if !o.hasPasses() {
		o = new(Options)
	}
	if s.include, err = glob.Compile(o.Include); err != nil {
		return nil, err
	}
	if s.exclude, err = glob.Compile(o.Exclude); err != nil {
		return nil, err
	}
	if o.AppOnly {
		s.libraries = glob.Libraries(ownPackage)
	}
	if o.Mapping != "" {
		s.names, err = mapping.ReadFile(o.Mapping)
	}
	return s, err
}

func (s *selection) everything() bool {
	return s.include.Empty() && s.exclude.Empty() && s.libraries.Empty()
}

// in returns the test for the methods of a class.
func (s *selection) in(class *dexfmt.Class) func(*dexfmt.Method) bool {
	if s.everything() {
		return func(*dexfmt.Method) bool { return true }
	}
	pool, descriptor := class.Pool, class.Pool.Type(class.Type)
	original := s.names.Class(descriptor)
	own := s.matchClass(original)
	return func(m *dexfmt.Method) bool {
		key := pool.Method(m.ID)
		method := s.names.Method(descriptor, pool.String(key.Name), pool.Signature(key.Proto))
		// An optimiser moves methods between classes, and folds several into one.
		for _, member := range append([]mapping.Member{method.Member}, method.Merged...) {
			match := own
			if member.Class != original {
				match = s.matchClass(member.Class)
			}
			if match(member.Name, member.Signature) {
				return true
			}
		}
		return false
	}
}

func (s *selection) matchClass(descriptor string) func(name, signature string) bool {
	include, exclude, library := s.include.MatchClass(descriptor), s.exclude.MatchClass(descriptor), s.libraries.MatchClass(descriptor)
	return func(name, signature string) bool {
		// Both are always tried, so that each knows which of its patterns were of use.
		included, excluded := s.include.Empty() || include.Match(name, signature), exclude.Match(name, signature)
		return included && !excluded && !library.All()
	}
}

func (s *selection) warnings() []string {
	warnings := s.names.Warnings()
	for _, pattern := range append(s.include.Unmatched(), s.exclude.Unmatched()...) {
		warnings = append(warnings, fmt.Sprintf("the pattern %q matches no method", pattern))
	}
	return warnings
}
