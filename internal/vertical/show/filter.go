package show

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/internal/glob"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

// A Filter chooses samples. A sample passes if it matches one pattern of each list that has any.
type Filter struct {
	// Event is a name, or "" for the first event that is time, or else the first.
	Event string
	// Processes and Threads are ids or names, with * and ?.
	Processes, Threads []string
	// Packages are as for package glob. So are Methods, which may also be any function's name, with * and ?.
	Packages, Methods []string
}

// Check reports a pattern that cannot be read.
func (f Filter) Check() error {
	if _, err := glob.Compile(f.Packages); err != nil {
		return fmt.Errorf("--package: %w", err)
	}
	return nil
}

// mainThread names each process's first thread, which Java calls so and the kernel calls after the process.
const mainThread = "main"

// A level is one list of a filter.
type level struct {
	flag, plural string
	patterns     []string
	// ofThread or ofFrame, whichever is set, compiles a pattern to a test of an index into the profile's.
	ofThread, ofFrame func(pattern string) func(int) bool
	// choice is how a thread or a frame is offered to the user, or "".
	choice func(int) string
}

func (v *View) levels() []level {
	f, threads, frames := v.options.Filter, v.profile.Threads, v.profile.Frames
	byThread := func(flag, plural string, patterns []string, identify func(sampled.Thread) (string, int)) level {
		return level{flag: flag, plural: plural, patterns: patterns,
			ofThread: func(pattern string) func(int) bool {
				matches := wildcards(pattern)
				return func(i int) bool {
					name, id := identify(threads[i])
					return matches(name) || pattern == strconv.Itoa(id) || flag == "thread" && pattern == mainThread && id == threads[i].PID
				}
			},
			choice: func(i int) string {
				name, id := identify(threads[i])
				return fmt.Sprintf("%s (%d)", name, id)
			},
		}
	}
	return []level{
		byThread("process", "processes", f.Processes, func(t sampled.Thread) (string, int) { return t.Process, t.PID }),
		byThread("thread", "threads", f.Threads, func(t sampled.Thread) (string, int) { return t.Name, t.TID }),
		{flag: "package", plural: "packages", patterns: f.Packages, ofFrame: v.matchMethods, choice: func(i int) string {
			class, _ := splitName(frames[i])
			return class[:max(0, strings.LastIndexByte(class, '.'))]
		}},
		{flag: "method", plural: "functions", patterns: f.Methods, choice: func(i int) string { return frames[i].Name },
			ofFrame: func(pattern string) func(int) bool {
				asGlob, asName := v.matchMethods(pattern), wildcards(pattern)
				return func(i int) bool {
					bare, _, _ := strings.Cut(frames[i].Name, "(")
					return asGlob(i) || asName(bare) || asName(v.functions[v.functionOf[i]].name) || asName(frames[i].Name)
				}
			},
		},
	}
}

func wildcards(pattern string) func(string) bool {
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?")))
	return regexp.MustCompile("(?s)^" + expression + "$").MatchString
}

// splitName returns the class and name of a method, and nothing for machine code.
func splitName(f sampled.Frame) (class, name string) {
	dot := strings.LastIndexByte(f.Name, '.')
	if f.Kind == sampled.Machine || dot < 0 {
		return "", ""
	}
	return f.Name[:dot], f.Name[dot+1:]
}

func (v *View) matchMethods(pattern string) func(int) bool {
	set, err := glob.Compile([]string{pattern})
	if err != nil || strings.Contains(pattern, "::") { // It can still be the name of a native function.
		return func(int) bool { return false }
	}
	return func(i int) bool {
		f := v.profile.Frames[i]
		class, name := splitName(f)
		if class == "" {
			return false
		}
		if set.Match(class, name, signatureOf(f.Method)) {
			return true
		}
		// A shrunk app's own names serve too.
		class, member, found := strings.Cut(f.Method, "->")
		name, _, _ = strings.Cut(member, "(")
		return found && set.Match(class, name, signatureOf(member))
	}
}

func (v *View) filter() error {
	if err := v.chooseEvent(); err != nil {
		return err
	}
	for _, s := range v.profile.Samples {
		v.recorded.add(weightOf(s))
	}
	for _, l := range v.levels() {
		if len(l.patterns) > 0 {
			if err := v.narrow(l); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *View) chooseEvent() error {
	p, want := v.profile, v.options.Filter.Event
	if len(p.Samples) == 0 {
		return errors.New("the recording has no samples: record for longer, or while the app is busy")
	}
	seen := make([]bool, len(p.Events))
	for _, s := range p.Samples {
		seen[s.Event] = true
	}
	// perf adds modifiers that the user never typed, as in cpu-clock:ppp.
	if !slices.ContainsFunc(p.Events, func(e sampled.Event) bool { return e.Name == want }) {
		modified := slices.DeleteFunc(slices.Clone(p.Events), func(e sampled.Event) bool { return !strings.HasPrefix(e.Name, want+":") })
		if len(modified) == 1 {
			want = modified[0].Name
		}
	}
	var names []string
	for i, e := range p.Events {
		if !seen[i] || slices.Contains(names, e.Name) {
			continue
		}
		if want == e.Name || want == "" && (names == nil || e.Timed && !v.event.Timed) {
			v.event = e
		}
		names = append(names, e.Name)
	}
	if want != "" && v.event.Name != want {
		return fmt.Errorf("--event %s has no samples: choose from %s", want, strings.Join(names, ", "))
	}
	if want == "" && len(names) > 1 {
		p.Warnings = append(p.Warnings, fmt.Sprintf("the recording has the events %s; this is %s, and --event chooses another", strings.Join(names, ", "), v.event.Name))
	}
	p.Samples = slices.DeleteFunc(p.Samples, func(s sampled.Sample) bool { return p.Events[s.Event].Name != v.event.Name })
	return nil
}

// narrow drops the samples that match none of a level's patterns.
func (v *View) narrow(l level) error {
	p := v.profile
	compile, periods := l.ofThread, make([]uint64, len(p.Threads))
	stacks := make([]uint64, len(p.Stacks))
	for _, s := range p.Samples {
		// A sample whose period is 0 is there all the same.
		periods[s.Thread] += max(s.Period, 1)
		stacks[s.Stack] += max(s.Period, 1)
	}
	if l.ofFrame != nil {
		compile, periods = l.ofFrame, make([]uint64, len(p.Frames))
		for i, period := range stacks {
			for _, id := range p.Stacks[i] {
				periods[id] += period
			}
		}
	}
	matched := make([]bool, len(periods))
	for _, pattern := range l.patterns {
		matches, found := compile(pattern), false
		for i, period := range periods {
			if period > 0 && matches(i) {
				matched[i], found = true, true
			}
		}
		if !found {
			return fmt.Errorf("--%s %s matches no sample: %s", l.flag, pattern, v.choices(l, periods))
		}
	}
	if l.flag == "package" {
		v.charged = matched
	}
	p.Samples = slices.DeleteFunc(p.Samples, func(s sampled.Sample) bool {
		if l.ofFrame == nil {
			return !matched[s.Thread]
		}
		return !slices.ContainsFunc(p.Stacks[s.Stack], func(id sampled.FrameID) bool { return matched[id] })
	})
	return nil
}

// choices lists what a level could have matched: the app's code first, and then the busiest.
func (v *View) choices(l level, periods []uint64) string {
	const most = 12
	sums, foreign := map[string]uint64{}, map[string]int{}
	for i, period := range periods {
		if name := l.choice(i); period > 0 && name != "" {
			sums[name] += period
			if l.ofFrame != nil && v.profile.Frames[i].Layer != sampled.App {
				foreign[name] = 1
			}
		}
	}
	names := slices.SortedFunc(maps.Keys(sums), func(a, b string) int {
		return cmp.Or(cmp.Compare(foreign[a], foreign[b]), cmp.Compare(sums[b], sums[a]), cmp.Compare(a, b))
	})
	if len(names) == 0 {
		return "the samples name no " + l.plural
	}
	list := "the " + l.plural + " are " + strings.Join(names[:min(most, len(names))], ", ")
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}
