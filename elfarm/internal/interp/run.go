package interp

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/dexwright/dexwright/elfarm/internal/code"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// A run interprets one context, until the states at its blocks cover all that can arrive there.
type run struct {
	*Program
	context *Context
	library *library
	serial  uint32

	indexes [ir.Registers]tableIndex // while table.watching

	queue  queue[*node]
	nodes  []*node
	states []*state // spare

	// block is the function's own block that is being run. At is the same, or a block of a straight function that it calls.
	block *code.Block
	at    position
	// caller is the last block, of either sort, whose call was begun.
	caller *code.Block
	// inlined counts the straight functions that are being run in place.
	inlined int
	nesting int  // see nest
	apart   bool // as the node that is being run
	unsure  bool // the store that is being made is one that a callee makes on some paths only
	fork    fork
	table   tableProbe

	progress  progress
	unrolled  int
	published []value // the pointers into the stack that were stored in shared memory

	summary
	noted        []int32
	callees      []*Context
	unknownRead  bool
	unknownWrite bool

	joining, widening, freezing merger
}

// progress counts what makes a loop worth unrolling, if each turn has both.
type progress struct {
	decided int // branches that known values decided
	walked  int // lookups by a known name, and calls through a known pointer
}

type position struct {
	library *library
	block   *code.Block
}

// A node is the state at the start of a block.
type node struct {
	standing
	state
}

// standing is what a run knows of a node besides its state.
type standing struct {
	block          *code.Block
	owner          *run
	hidden         *node // the block's node in an outer run
	visits, splits int
	progress       progress // at its last visit
	queued         bool
	apart          bool // it is never joined with another state
	spent          bool // the next state replaces this one
}

// smallFunction is the most blocks of a function that is cheap enough to get more precision.
const smallFunction = 24

func (p *Program) newRun() *run {
	if n := len(p.spareRuns); n > 0 {
		r := p.spareRuns[n-1]
		p.spareRuns = p.spareRuns[:n-1]
		return r
	}
	r := &run{Program: p, widening: p.widen, freezing: p.freeze}
	r.joining = r.joinHere
	return r
}

// joinHere keeps several integers apart only where one may be an offset in JNI's table.
func (r *run) joinHere(a, b value) value {
	if !r.context.jni && a.kind() == kindInteger && b.kind() == kindInteger && a&^marks != b&^marks {
		return unknown
	}
	return r.join(a, b)
}

func (p *Program) interpret(c *Context) {
	r := p.newRun()
	p.stamp++
	r.context, r.library, r.serial = c, c.function.library, p.stamp
	r.summary = summary{nothing, r.needs[:0], r.effects[:0], r.accesses[:0]}
	r.noted, r.callees, r.published, r.block = r.noted[:0], r.callees[:0], r.published[:0], nil
	r.unknownRead, r.unknownWrite, r.progress, r.unrolled = false, false, progress{}, 0
	c.running, p.depth = true, p.depth+1
	defer func(outer bool) { p.twoInputs = outer }(p.twoInputs)
	p.steps -= stepsPerRun

	s := r.newState()
	r.enter(s)
	r.flow(s, c.function.entry)
	for n, ok := r.queue.pop(); ok; n, ok = r.queue.pop() {
		n.queued = false
		if p.exhausted() || len(r.nodes) > maxNodes {
			r.giveUp(tooLarge)
			continue
		}
		n.visits++
		r.twoInputs = len(r.nodes) <= smallFunction
		n.progress = r.progress
		s.copyFrom(&n.state)
		r.block, r.apart, r.table = n.block, n.apart, tableProbe{from: &n.state, forced: -1}
		r.execute(s, 0)
	}
	r.states = append(r.states, s)
	if p.exhausted() {
		r.giveUp(outOfSteps)
	}

	c.running, p.depth = false, p.depth-1
	r.finish()
	p.spareRuns = append(p.spareRuns, r)
}

func (r *run) newState() *state {
	if n := len(r.states); n > 0 {
		s := r.states[n-1]
		r.states = r.states[:n-1]
		return s
	}
	return new(state)
}

func (r *run) enter(s *state) {
	*s = state{cells: s.cells[:0], escaped: notEscaped, flags: anyFlags, compared: -1}
	s.regs[ir.SP], s.regs[ir.LR], s.regs[ir.Zero] = stackTop, caller, null
	if r.context.enter != nil {
		r.context.enter(r, s)
		return
	}
	for register := range r.argumentRegisters() {
		s.regs[register] = r.input(register)
	}
	for _, b := range r.context.bindings {
		if in := r.inputs.items[b.input]; in.parent == stackInput {
			s.put(in.offset, r.word, b.v)
		}
	}
}

// finish stores what the run found in its context.
func (r *run) finish() {
	c := r.context
	c.blocks, c.blurred = len(r.nodes), false
	r.dropCostlyNeeds()
	if c.jni {
		r.noteJNI(c.function)
	}
	for _, n := range slices.Backward(r.nodes) {
		if !n.apart {
			r.library.nodes[n.block.ID] = n.hidden
		}
	}
	r.nodesInUse -= len(r.nodes)
	r.spareNodes, r.nodes = append(r.spareNodes, r.nodes...), r.nodes[:0]
	if r.unknownRead {
		r.note(Fact{Kind: UnknownAccess})
	}
	if r.unknownWrite {
		r.note(Fact{Kind: UnknownAccess, Write: true})
	}
	for _, place := range c.handles {
		r.share(place, r.only(r.result, c.handleKinds))
	}
	slices.Sort(r.noted)
	c.facts = append(c.facts[:0], slices.Compact(r.noted)...)

	r.steps -= len(c.callees) / itemsPerStep
	r.stamp++
	for _, callee := range c.callees {
		callee.seen = r.stamp
	}
	r.stamp++
	c.callees = c.callees[:0]
	for _, callee := range r.callees {
		if callee.seen == r.stamp {
			continue
		}
		if callee.seen != r.stamp-1 {
			callee.callers = append(callee.callers, c)
		}
		callee.seen, c.callees = r.stamp, append(c.callees, callee)
	}

	if c.runs++; c.runs == 1 {
		r.finished++
		c.order = r.finished
	}
	slices.SortFunc(r.needs, func(a, b need) int { return cmp.Compare(a.input, b.input) })
	slices.SortFunc(r.effects, func(a, b effect) int { return cmp.Compare(a.address, b.address) })
	slices.SortFunc(r.accesses, func(a, b access) int { return cmp.Compare(a.input, b.input) })
	if !c.equal(&r.summary) {
		r.publish(c, summary{r.result, slices.Clone(r.needs), slices.Clone(r.effects), slices.Clone(r.accesses)})
	}
}

func (r *run) newNode(s *state, b *code.Block) *node {
	var n *node
	if last := len(r.spareNodes) - 1; last >= 0 {
		n, r.spareNodes = r.spareNodes[last], r.spareNodes[:last]
	} else {
		n = new(node)
	}
	n.standing = standing{block: b, owner: r}
	n.copyFrom(s)
	r.nodes = append(r.nodes, n)
	r.nodesInUse++
	return n
}

// runApart has a block run once more, with just this state.
func (r *run) runApart(s *state, b *code.Block) {
	n := r.newNode(s, b)
	n.apart = true
	r.enqueue(n)
}

// enqueue has a node run. Code that uses JNI goes by address, on which unroll relies. For the rest, reverse postorder
// takes a quarter less work, if a loop is settled before what follows it.
func (r *run) enqueue(n *node) {
	const eagerVisits = 3
	switch {
	case n.queued:
	case r.context.jni:
		r.queue.push(n.block.Address, n)
	case n.visits < eagerVisits:
		r.queue.pushNow(r.library.code.Rank(n.block), n)
	default:
		r.queue.push(r.library.code.Rank(n.block), n)
	}
	n.queued = true
}

// flow takes a state to the start of a block. The caller keeps s.
func (r *run) flow(s *state, to *code.Block) {
	const (
		maxSplits   = 16
		maxUnrolled = 512
		maxVisits   = 16
	)
	l := r.library
	r.steps -= 1 + len(s.cells)/itemsPerStep
	if grown := int(to.ID) + 1; grown > len(l.nodes) {
		l.nodes = slices.Grow(l.nodes, grown-len(l.nodes))[:grown]
	}
	n := l.nodes[to.ID]
	first := n == nil || n.owner != r
	if first {
		created := r.newNode(s, to)
		created.hidden, l.nodes[to.ID], n = n, created, created
	}
	back := r.block != nil && to.Address <= r.block.Last|1
	switch {
	case back && r.progress.decided > n.progress.decided && r.progress.walked > n.progress.walked && r.context.jni && r.unrolled < maxUnrolled && !n.queued:
		r.unroll(s, n)
		return
	case first:
		r.enqueue(n)
		return
	}
	join := r.joining
	if back {
		join = r.widening
	}
	if n.visits >= maxVisits {
		join = r.freezing
	}
	switch live := l.code.Live(to); {
	case n.spent:
		n.copyFrom(s)
		n.spent, n.visits, n.splits = false, 0, 0
		r.enqueue(n)
	case r.context.jni && n.splits < maxSplits && r.differInNames(&n.state, s, to, live):
		n.splits++
		r.runApart(s, to)
	case n.merge(s, live, join, &r.spareCells):
		r.enqueue(n)
	}
}

// unroll starts a loop's next turn afresh, in place of joining it with those before. That keeps the rows of a table of
// classes or methods apart.
func (r *run) unroll(s *state, head *node) {
	r.steps -= len(r.nodes) / itemsPerStep
	for _, n := range r.nodes {
		if head.block.Address < n.block.Address && n.block.Address <= r.block.Address && !n.queued {
			n.spent = true
		}
	}
	r.unrolled++
	head.copyFrom(s)
	head.queued, head.spent, head.visits, head.splits = true, false, 0, 0
	r.queue.pushNow(head.block.Address, head)
}

// differInNames reports whether two states should run a call each by itself. Compilers merge calls that differ only in
// their arguments, and a join would pair each function with each name.
func (r *run) differInNames(a, b *state, block *code.Block, live code.Set) bool {
	if exit := block.Exit(); exit == nil || exit.Kind < ir.Jump || exit.Kind == ir.JumpZero || exit.Kind == ir.JumpNonzero ||
		exit.Kind == ir.Return || exit.Cond != ir.Always {
		return false
	}
	const names kinds = 1<<kindImage | 1<<kindClass | 1<<kindMember | 1<<kindFunction
	for rest := uint32(live); rest != 0; rest &= rest - 1 {
		register := bits.TrailingZeros32(rest)
		x, y := a.regs[register], b.regs[register]
		if x&^marks != y&^marks && x.kind() == y.kind() && names.has(x.kind()) && (x|y)&vague == 0 {
			return true
		}
	}
	return false
}
