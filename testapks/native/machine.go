package native

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A machineFunction is a function's indirect branches, in the order of its code before outlining.
type machineFunction struct {
	name     string
	internal bool
	branches []machineBranch
}

type machineBranch struct {
	register string
	tag      int       // 0 if it has none
	calls    []*irCall // what it was made from; none for a jump table or a return
	movable  bool      // a later pass may move its block
}

type machineBlock struct {
	predecessors []string
	code         []string
}

// machineBranches says whether each indirect branch of LLVM's is a call.
var machineBranches = map[string]bool{
	"BLR": true, "TCRETURNri": true, "BR": false,
	"BLX": true, "BLX_pred": true, "TAILJMPr": true, "tBLXr": true, "tTAILJMPr": true, "tBX": false,
}

var (
	mirBlock    = regexp.MustCompile(`^bb\.\d+`)
	mirBlocks   = regexp.MustCompile(`bb\.\d+`)
	mirOpcode   = regexp.MustCompile(`^\s+(?:([^:;]*?) = )?(?:[a-z-]+ )*(\w+)(.*)`)
	mirRegister = regexp.MustCompile(`\$([rx]\d+|lr|fp)\b`)
	mirTag      = regexp.MustCompile(`; [^ :]+:\d+:(\d{4,})`)
	mirLoad     = regexp.MustCompile(`load \(\w+\) from %ir\.([\w.]+)`)
	thumbTable  = regexp.MustCompile(`\bt2?BR_JT`)
	mirCopy     = regexp.MustCompile(`^(?:ORRXrs|MOVr|tMOVr|tMOVSr|CSELXr)$`)
)

// readMachineCode reads what LLVM prints after a pass of its back end.
func readMachineCode(mir string, m *module) ([]*machineFunction, error) {
	var functions []*machineFunction
	for _, text := range strings.Split(mir, "# Machine code for function ")[1:] {
		name, _, _ := strings.Cut(text, ":")
		ir := m.functions[name]
		if ir == nil {
			return nil, fmt.Errorf("the IR has no %s", name)
		}
		branches, err := findBranches(text, ir)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		functions = append(functions, &machineFunction{name, ir.internal, branches})
	}
	return functions, nil
}

// addFunctions keeps the first copy of an inline function, as the linker does.
func addFunctions(all map[string]*machineFunction, more []*machineFunction) error {
	for _, f := range more {
		if first := all[f.name]; first == nil {
			all[f.name] = f
		} else if f.internal && len(first.branches)+len(f.branches) > 0 {
			return fmt.Errorf("two files of a library define %s: rename one", f.name)
		}
	}
	return nil
}

func readBlocks(text string) (blocks map[string]*machineBlock, order []*machineBlock) {
	blocks = map[string]*machineBlock{}
	block := &machineBlock{}
	for line := range strings.SplitSeq(text, "\n") {
		switch name := mirBlock.FindString(line); {
		case name != "":
			block = &machineBlock{}
			blocks[name], order = block, append(order, block)
		case strings.HasPrefix(line, "; predecessors:"):
			block.predecessors = mirBlocks.FindAllString(line, -1)
		case strings.HasPrefix(line, "  ") && !strings.Contains(line, "BUNDLE"):
			block.code = append(block.code, line)
		}
	}
	return blocks, order
}

func findBranches(text string, ir *irFunction) ([]machineBranch, error) {
	blocks, order := readBlocks(text)
	var branches []machineBranch
	copies := map[*irCall]int{}
	for number, block := range order {
		// Thumb's jump tables go only forward, so a case that lies before its table is put after it.
		movable := slices.ContainsFunc(block.predecessors, func(name string) bool {
			return slices.Index(order, blocks[name]) > number && slices.ContainsFunc(blocks[name].code, thumbTable.MatchString)
		})
		for i, line := range block.code {
			if !strings.Contains(line, "B") && !strings.Contains(line, "JMP") && !strings.Contains(line, "TCRETURN") {
				continue
			}
			parts := mirOpcode.FindStringSubmatch(line)
			if parts == nil {
				continue
			}
			isCall, ok := machineBranches[parts[2]]
			if !ok {
				continue
			}
			b := machineBranch{register: mirRegister.FindString(parts[3]), movable: movable}
			if isCall {
				if tag := mirTag.FindStringSubmatch(line); tag != nil {
					b.tag, _ = strconv.Atoi(tag[1])
					at := slices.IndexFunc(ir.calls, func(c *irCall) bool { return c.tag == b.tag })
					b.calls = ir.calls[at : at+1]
				} else {
					trace := &tracer{ir: ir, blocks: blocks, seen: map[string]bool{}}
					if err := trace.back(block, i, b.register); err != nil {
						return nil, fmt.Errorf("cannot classify %.200s: %w", line, err)
					}
					b.calls = trace.calls
				}
			}
			for _, call := range b.calls {
				copies[call]++
			}
			branches = append(branches, b)
		}
	}
	for _, call := range ir.calls {
		if copies[call] == 0 {
			return nil, fmt.Errorf("no instruction was found for the call at %s", call.source)
		}
		if copies[call] > 1 && slices.ContainsFunc(call.callees, func(c callee) bool { return c.function != call.callees[0].function }) {
			return nil, fmt.Errorf("cannot tell which function each copy of the call at %s has", call.source)
		}
	}
	return branches, nil
}

// A tracer finds the IR calls that were merged into one instruction, by the loads that reach its register.
type tracer struct {
	ir     *irFunction
	blocks map[string]*machineBlock
	seen   map[string]bool
	calls  []*irCall
}

// back follows a register from before the block's instruction number end.
func (t *tracer) back(block *machineBlock, end int, register string) error {
	for i := end - 1; i >= 0; i-- {
		parts := mirOpcode.FindStringSubmatch(block.code[i])
		if parts == nil || !slices.Contains(mirRegister.FindAllString(parts[1], -1), register) {
			continue
		}
		if err := t.definition(block, i, parts[2], parts[3]); err != nil {
			return err
		}
		// A conditional instruction on ARM also uses the value that it may replace.
		if !regexp.MustCompile(`implicit (killed )?\` + register + `\b`).MatchString(parts[3]) {
			return nil
		}
	}
	if len(block.predecessors) == 0 {
		return fmt.Errorf("nothing sets %s", register)
	}
	for _, name := range block.predecessors {
		if t.seen[name+register] {
			continue
		}
		t.seen[name+register] = true
		if err := t.back(t.blocks[name], len(t.blocks[name].code), register); err != nil {
			return err
		}
	}
	return nil
}

func (t *tracer) definition(block *machineBlock, i int, opcode, operands string) error {
	if mirCopy.MatchString(opcode) {
		explicit, _, _ := strings.Cut(operands, "implicit")
		for _, from := range mirRegister.FindAllString(explicit, -1) {
			if err := t.back(block, i, from); err != nil {
				return err
			}
		}
		return nil
	}
	loads := mirLoad.FindAllStringSubmatch(operands, -1)
	if loads == nil {
		return fmt.Errorf("its target comes from %s", block.code[i])
	}
	for _, load := range loads {
		found := false
		for _, call := range t.ir.calls {
			if slices.Contains(call.loads, "%"+load[1]) {
				found = true
				if !slices.Contains(t.calls, call) {
					t.calls = append(t.calls, call)
				}
			}
		}
		if !found {
			return fmt.Errorf("no call in the IR loads its target from %s", load[1])
		}
	}
	return nil
}
