package native

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// firstTag is beyond any real column.
const firstTag = 1000

// A module is a source file's optimised IR, with its indirect calls tagged.
type module struct {
	text      string
	functions map[string]*irFunction
	metadata  map[string]string // by name, such as "!12"
	source    *source
}

type irFunction struct {
	internal bool
	calls    []*irCall
	values   map[string]string   // the instruction that defines each value
	stores   map[string][]string // the values stored through each pointer
	used     map[string]bool     // the table slots that some call was traced to
}

// An irCall is an indirect call.
type irCall struct {
	tag     int
	source  string
	callees []callee // empty unless it calls JNI
	loads   []string // the pointers from which its target is loaded
}

// A callee is a JNI function, and the place that picks it from the table.
type callee struct {
	function, source string
	dead             bool
}

const value = `%[\w.]+`

var (
	numberedValue = regexp.MustCompile(`%(\d+)\b`)
	numberedBlock = regexp.MustCompile(`(?m)^(\d+):`)
	quotedType    = regexp.MustCompile(`%"[^"]*"`)
	irDefine      = regexp.MustCompile(`^define (internal )?[^@]*@"?([\w.$]+)`)
	irStore       = regexp.MustCompile(`^  store .* (` + value + `), .*\* (` + value + `), align`)
	irIndirect    = regexp.MustCompile(`^  (?:` + value + ` = )?(?:\w*tail )?(?:call|invoke) [^@"]*? (` + value + `)\(`)
	irLoad        = regexp.MustCompile(`^load .*\* (` + value + `), align`)
	irCast        = regexp.MustCompile(`^(?:bitcast|inttoptr|ptrtoint) .* (` + value + `) to `)
	irChoice      = regexp.MustCompile(`(` + value + `)(?:,|$)`)
	irSlot        = regexp.MustCompile(`^getelementptr inbounds %struct\.(JNI(?:Native|Invoke)Interface), .*, i\d+ 0, i32 (\d+)`)
	irLocation    = regexp.MustCompile(`, !dbg (!\d+)`)
	metadataField = regexp.MustCompile(`(\w+): "?([^,")]+)`)
	jniCallText   = regexp.MustCompile(`\(\*[\w.>-]+\)->\w+\(|functions->`)
)

// tagCalls classifies the indirect calls in ir, and gives each a debug location with a column of its own.
func tagCalls(ir string, source *source) (*module, error) {
	// Numbers would change in the back end, where names stay.
	ir = numberedBlock.ReplaceAllString(numberedValue.ReplaceAllString(ir, "%v.$1"), "v.$1:")
	lines := strings.Split(ir, "\n")
	m := &module{functions: map[string]*irFunction{}, metadata: map[string]string{}, source: source}
	for _, line := range lines {
		if name, node, ok := strings.Cut(line, " = "); ok && line[0] == '!' {
			m.metadata[name] = node
		}
	}
	tag := firstTag
	var locations []string
	for start, line := range lines {
		head := irDefine.FindStringSubmatch(line)
		if head == nil {
			continue
		}
		body := lines[start : start+slices.Index(lines[start:], "}")]
		f := readFunction(body)
		f.internal = head[1] != ""
		m.functions[head[2]] = f
		for i, line := range body {
			target := irIndirect.FindStringSubmatch(quotedType.ReplaceAllString(line, "type"))
			if target == nil {
				continue
			}
			if strings.HasPrefix(strings.TrimSpace(body[min(i+1, len(body)-1)]), "to label") {
				i++ // An invoke has its location on its second line.
			}
			location := m.fields(locationOf(body[i]))
			if location["scope"] == "" {
				return nil, fmt.Errorf("%s: no location in %s", head[2], line)
			}
			call, err := m.classify(f, target[1], locationOf(body[i]))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", head[2], err)
			}
			tag++
			call.tag = tag
			f.calls = append(f.calls, call)
			name := fmt.Sprintf("!%d", len(m.metadata)+tag)
			number, _ := strconv.Atoi(location["line"]) // The line table has no columns for line 0.
			node := fmt.Sprintf("%s = !DILocation(line: %d, column: %d, scope: %s", name, max(number, 1), tag, location["scope"])
			if at := location["inlinedAt"]; at != "" {
				node += ", inlinedAt: " + at
			}
			locations = append(locations, node+")\n")
			body[i] = irLocation.ReplaceAllString(body[i], ", !dbg "+name)
		}
		for name, instruction := range f.values {
			if irSlot.MatchString(instruction) && !f.used[name] {
				return nil, fmt.Errorf("%s: no call was traced to %s = %s", head[2], name, instruction)
			}
		}
	}
	m.text = strings.Join(lines, "\n") + strings.Join(locations, "")
	return m, nil
}

func readFunction(body []string) *irFunction {
	f := &irFunction{values: map[string]string{}, stores: map[string][]string{}, used: map[string]bool{}}
	for _, line := range body {
		if name, instruction, ok := strings.Cut(line, " = "); ok && strings.HasPrefix(line, "  %") {
			f.values[name[2:]] = instruction
		} else if store := irStore.FindStringSubmatch(line); store != nil {
			f.stores[store[2]] = append(f.stores[store[2]], store[1])
		}
	}
	return f
}

// classify traces a call's target back to the slots of the JNI tables that it may be loaded from.
func (m *module) classify(f *irFunction, target, location string) (*irCall, error) {
	call := &irCall{}
	var text string
	call.source, text, _ = m.describe(location)
	seen := map[string]bool{}
	var trace func(target string)
	trace = func(target string) {
		for _, origin := range f.origins(target, seen) {
			load := irLoad.FindStringSubmatch(f.values[origin])
			if load == nil {
				continue
			}
			call.loads = append(call.loads, load[1])
			for _, pointer := range f.origins(load[1], seen) {
				instruction := f.values[pointer]
				if slot := irSlot.FindStringSubmatch(instruction); slot != nil {
					f.used[pointer] = true
					index, _ := strconv.Atoi(slot[2])
					c := callee{function: m.source.tables[slot[1]][index]}
					at := locationOf(instruction)
					if line := m.fields(at)["line"]; line == "" || line == "0" {
						at = location
					}
					c.source, _, c.dead = m.describe(at)
					call.callees = append(call.callees, c)
				} else if strings.HasPrefix(instruction, "alloca") {
					for _, stored := range f.stores[pointer] {
						trace(stored)
					}
				}
			}
		}
	}
	trace(target)
	if len(call.callees) == 0 && jniCallText.MatchString(text) {
		return nil, fmt.Errorf("%s reads like a JNI call, but was traced to no table", call.source)
	}
	return call, nil
}

// origins looks through casts, phis and selects.
func (f *irFunction) origins(name string, seen map[string]bool) []string {
	if seen[name] {
		return nil
	}
	seen[name] = true
	instruction, _, _ := strings.Cut(f.values[name], ", !")
	if cast := irCast.FindStringSubmatch(instruction); cast != nil {
		return f.origins(cast[1], seen)
	}
	if !strings.HasPrefix(instruction, "phi ") && !strings.HasPrefix(instruction, "select ") {
		return []string{name}
	}
	var all []string
	for _, choice := range irChoice.FindAllStringSubmatch(instruction, -1) {
		all = append(all, f.origins(choice[1], seen)...)
	}
	return all
}

func locationOf(instruction string) string {
	if m := irLocation.FindStringSubmatch(instruction); m != nil {
		return m[1]
	}
	return ""
}

func (m *module) fields(node string) map[string]string {
	fields := map[string]string{}
	for _, field := range metadataField.FindAllStringSubmatch(m.metadata[node], -1) {
		fields[field[1]] = field[2]
	}
	return fields
}

// describe gives a location's line and those that it is inlined at, the text of the first, and whether any is dead.
func (m *module) describe(location string) (where, text string, dead bool) {
	var places []string
	for location != "" {
		fields := m.fields(location)
		file := filepath.Base(m.fields(m.fields(fields["scope"])["file"])["filename"])
		if line, _ := strconv.Atoi(fields["line"]); line > 0 && line <= len(m.source.lines[file]) {
			if places == nil {
				text = m.source.lines[file][line-1]
			}
			dead = dead || strings.HasSuffix(m.source.lines[file][line-1], "// dead")
		}
		places = append(places, file+":"+fields["line"])
		location = fields["inlinedAt"]
	}
	return strings.Join(places, " in "), text, dead
}
