package coverage

import (
	"sort"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/profile"
)

// A compiler is a way of making dex files, with its own habits in giving lines to instructions.
type compiler uint8

const (
	debugBuild   compiler = iota // by D8: every instruction has its true line
	releaseBuild                 // by D8 or R8: only those that can throw are sure to
	dx                           // moves, constants and gotos may not, and all returns are one
)

// compilerOf goes by the marks that D8 and R8 leave among a dex file's strings, or if it has none by the app's.
func compilerOf(pool *dexfmt.Pool, appMarks []string) compiler {
	var marks []string
	n := pool.Len(dexfmt.StringRef)
	text := func(i int) string { return pool.String(dexfmt.StringID(i)) }
	for i := sort.Search(n, func(i int) bool { return text(i) >= "~~" }); i < n && strings.HasPrefix(text(i), "~~"); i++ {
		marks = append(marks, text(i))
	}
	if own := markedBy(marks); own != dx {
		return own
	}
	return markedBy(appMarks)
}

func markedBy(marks []string) compiler {
	found := dx
	for _, mark := range marks {
		if strings.Contains(mark, `"compilation-mode":"release"`) {
			return releaseBuild
		} else if strings.Contains(mark, `"compilation-mode":"debug"`) {
			found = debugBuild
		}
	}
	return found
}

// mayOmitLine reports whether the compiler can write an instruction without noting its line.
func (c compiler) mayOmitLine(op dexfmt.Op) bool {
	if c == releaseBuild {
		return !op.CanThrow()
	}
	return dexfmt.Move <= op && op <= dexfmt.MoveObject16 || dexfmt.Const4 <= op && op <= dexfmt.ConstWideHigh16 ||
		op.IsBranch() && !op.Continues() || op.IsReturn()
}

// distrustLines takes the line from each instruction that has one only by chance, and could make it look covered.
//
// An instruction whose line is not noted has that of the one before it in the file, which at the target of a jump is
// unrelated. It gets the line of the next instruction in its block that has its own, or else none.
func (a *analysis) distrustLines(c *Code) {
	m, compiler := c.Probed, c.class.compiler
	if compiler == debugBuild || len(m.Blocks) < 2 {
		return
	}
	loose, jumpedTo := false, jumpTargets(m)
	for n, block := range m.Blocks {
		loose = loose || jumpedTo[n]
		end := block.Start
		for loose && end < block.End && compiler.mayOmitLine(m.Instructions[end].Op) && m.Instructions[end].Line == m.Instructions[end-1].Line {
			end++
		}
		if loose = loose && end == block.End; end > block.Start {
			to := a.lineless(c)
			if !loose {
				to = a.originOf[end]
			}
			for i := block.Start; i < end; i++ {
				a.originOf[i] = to
			}
		}
	}
	if compiler == dx {
		a.distrustReturn(c)
	}
}

// distrustReturn deals with the one return instruction that dx gives a method. It has the line of the source's last
// return, which need not have run if there are several ways to it.
func (a *analysis) distrustReturn(c *Code) {
	m, found := c.Probed, -1
	for n, block := range m.Blocks {
		if !m.Instructions[block.End-1].Op.IsReturn() {
			continue
		}
		if found >= 0 {
			return // Some other compiler left no mark.
		}
		found = n
	}
	ways := 0
	for _, e := range m.Edges {
		if e.To == found {
			ways++
		}
	}
	if ways > 1 && m.Blocks[found].End-m.Blocks[found].Start == 1 {
		a.originOf[m.Blocks[found].Start] = a.lineless(c)
	}
}

// jumpTargets says of each block but the first whether it can be entered other than from the block before it.
func jumpTargets(m *profile.Method) []bool {
	targets, followed := make([]bool, len(m.Blocks)), make([]bool, len(m.Blocks))
	for _, e := range m.Edges {
		if e.To == e.From+1 {
			followed[e.To] = true
		} else {
			targets[e.To] = true
		}
	}
	for n := range targets {
		targets[n] = n > 0 && (targets[n] || !followed[n])
	}
	return targets
}

// lineless returns the index of the origin of the method's own code that has no line.
func (a *analysis) lineless(c *Code) int32 {
	return a.indexOf(origin{Place: Place{Member: c.Original.Member, File: c.FileName}})
}
