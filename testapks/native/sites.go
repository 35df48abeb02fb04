package native

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A Site is an instruction that calls, or jumps to, a function of JNIEnv or JavaVM.
type Site struct {
	Address  uint64
	Function string
	// Source is the line that names the function, or the first of several.
	Source string
	// Dead reports that the source marks every such line as dead.
	Dead bool
}

// A routine is a symbol's code in llvm-objdump's listing.
type routine struct {
	name  string
	steps []step
}

// A step is an indirect branch, or a call of an outlined function.
type step struct {
	address  uint64
	register string
	tag      int
	outlined uint64 // the function that it calls
	shared   bool   // it is inside an outlined function
}

const condition = `(?:eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?`

var (
	listedSymbol   = regexp.MustCompile(`^([0-9a-f]+) <([^$].*)>:$`)
	listedIndirect = regexp.MustCompile(`^ *([0-9a-f]+):\s+(?:(?:blx` + condition + `|blr)\t(\w+)|(?:bx` + condition + `|br)\t([rx]\d+))$`)
	listedOutlined = regexp.MustCompile(`^ *([0-9a-f]+):\s+b\S*\t0x([0-9a-f]+) <OUTLINED_FUNCTION_\d+>`)
	// The linker writes these.
	linkerSymbol = regexp.MustCompile(`^(?:\.plt|.*@plt|__\w+Thunk_.*)$`)
)

func readListing(listing string) (map[uint64]*routine, error) {
	routines := map[uint64]*routine{}
	current := &routine{}
	for line := range strings.SplitSeq(listing, "\n") {
		if strings.HasPrefix(line, "Disassembly of section .plt") {
			current = &routine{}
		} else if m := listedSymbol.FindStringSubmatch(line); m != nil {
			current = &routine{name: m[2]}
			routines[hex(m[1])] = current
		} else if m := listedIndirect.FindStringSubmatch(line); m != nil {
			register := strings.NewReplacer("x30", "lr", "x29", "fp").Replace(m[2] + m[3])
			current.steps = append(current.steps, step{address: hex(m[1]), register: "$" + register, shared: strings.HasPrefix(current.name, "OUTLINED_")})
		} else if m := listedOutlined.FindStringSubmatch(line); m != nil {
			current.steps = append(current.steps, step{address: hex(m[1]), outlined: hex(m[2])})
		} else if strings.Contains(line, "<unknown>") && current.name != "" {
			return nil, fmt.Errorf("llvm-objdump could not read %s: %s", current.name, line)
		}
	}
	return routines, nil
}

// inlined returns a routine's indirect branches, with those of the outlined functions in the place of their calls.
func inlined(r *routine, routines map[uint64]*routine) []step {
	var steps []step
	for _, s := range r.steps {
		if s.outlined != 0 {
			steps = append(steps, inlined(routines[s.outlined], routines)...)
		} else {
			steps = append(steps, s)
		}
	}
	return steps
}

// findSites gives addresses to the compiler's indirect branches.
func (l *Library) findSites(listing string, functions map[string]*machineFunction) error {
	routines, err := readListing(listing)
	if err != nil {
		return err
	}
	l.branches = map[uint64]string{}
	explained := map[uint64]bool{}
	for _, address := range slices.Sorted(maps.Keys(routines)) {
		r := routines[address]
		if function, ok := strings.CutPrefix(r.name, "jni."); ok {
			explained[address] = true
			l.addSite(address, callee{function: function, source: "assembly"})
		} else if f := functions[r.name]; f != nil {
			steps := inlined(r, routines)
			if err := l.pair(steps, f.branches); err != nil {
				return fmt.Errorf("%s: %w", r.name, err)
			}
			for _, s := range steps {
				explained[s.address] = true
			}
		}
	}
	for _, r := range routines {
		for _, s := range r.steps {
			if s.outlined == 0 && !explained[s.address] && !linkerSymbol.MatchString(r.name) {
				return fmt.Errorf("cannot classify the branch at %#x in %s", s.address, r.name)
			}
		}
	}
	slices.SortFunc(l.Sites, func(a, b Site) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.Function, b.Function))
	})
	return nil
}

// pair matches instructions with the compiler's branches: by tag where the line table has one, and the rest in order.
func (l *Library) pair(steps []step, branches []machineBranch) error {
	if len(steps) != len(branches) {
		return fmt.Errorf("the library has %d indirect branches, and the compiler printed %d", len(steps), len(branches))
	}
	left := slices.Clone(branches)
	take := func(s step, i int) error {
		if i < 0 || left[i].register != s.register || !s.shared && left[i].tag != s.tag {
			return fmt.Errorf("the compiler printed no branch like that at %#x", s.address)
		}
		for _, call := range left[i].calls {
			l.branches[s.address] = call.source
			for _, c := range call.callees {
				l.addSite(s.address, c)
			}
		}
		left = slices.Delete(left, i, i+1)
		return nil
	}
	var untagged []step
	for _, s := range steps {
		row := l.lines.at(s.address)
		if s.shared || row.line == 0 || row.column < firstTag {
			untagged = append(untagged, s)
			continue
		}
		s.tag = row.column
		if err := take(s, slices.IndexFunc(left, func(b machineBranch) bool { return b.tag == s.tag })); err != nil {
			return err
		}
	}
	if len(left) > 1 && slices.ContainsFunc(left, func(b machineBranch) bool { return b.movable }) {
		return errors.New("a branch without a tag may be out of order")
	}
	for _, s := range untagged {
		if err := take(s, 0); err != nil {
			return err
		}
	}
	return nil
}

func (l *Library) addSite(address uint64, c callee) {
	if i := slices.IndexFunc(l.Sites, func(s Site) bool { return s.Address == address && s.Function == c.function }); i >= 0 {
		l.Sites[i].Dead = l.Sites[i].Dead && c.dead
		return
	}
	l.Sites = append(l.Sites, Site{address, c.function, c.source, c.dead})
}

func (l *Library) listSites() []byte {
	var list []byte
	for _, s := range l.Sites {
		list = fmt.Appendf(list, "%x\t%s\t%s\t%s\n", s.Address, s.Function, l.SymbolAt(s.Address).Name, s.Source)
	}
	return list
}
