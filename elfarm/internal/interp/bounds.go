package interp

// The whole analysis may take this many steps, and more for each byte of code. A step is an operation, or other work
// of about that cost.
const baseSteps, stepsPerByte = 20_000_000, 8

// What other work is charged.
const (
	stepsPerRun  = 32
	bytesPerStep = 8 // of a name
	itemsPerStep = 8 // cells, needs or the like, in a list that is copied or searched
)

const (
	// maxNodes bounds the states of one run, and with them its memory.
	maxNodes = 1 << 16
	// maxNesting bounds the tail calls and callbacks that follow each other within one block.
	maxNesting = 16
)

// The reasons for a Limit.
const (
	outOfSteps    = "the bound on all work was reached"
	stillChanging = "what it reads or calls changed after its last run"
	tooLarge      = "it has too many blocks"
	tooNested     = "its tail calls or callbacks lead to each other without end"
	tooManyNames  = "it is called with too many different names"
	tooManyNeeds  = "it takes too many names from its callers"
	tooManyStores = "it stores too many classes or ids for its callers"
	notCode       = "it runs into bytes that are not an instruction"
	partialTable  = "it passes RegisterNatives a table that could not be read in full"
)

// exhausted reports whether the analysis must stop: it was cancelled, or has used up its steps or a value's indexes.
func (p *Program) exhausted() bool { return p.steps <= p.checkpoint && p.check() }

func (p *Program) check() bool {
	const interval = 1 << 12
	if p.cancel.Err() != nil || max(len(p.all), len(p.names.items), len(p.inputs.items), len(p.sites.items)) > maxIndex {
		p.steps = min(p.steps, 0)
	}
	p.checkpoint = max(p.steps-interval, 0)
	return p.steps <= 0
}

// nest reports whether one more tail call or callback may begin. If so, the caller must lower r.nesting after it.
func (r *run) nest() bool {
	if r.nesting >= maxNesting || r.exhausted() {
		r.giveUp(tooNested)
		return false
	}
	r.nesting++
	return true
}

// giveUp notes that a path is followed no further, so that the function may return anything.
func (r *run) giveUp(reason string) {
	if r.steps <= 0 {
		reason = outOfSteps
	}
	r.limit(reason)
	r.result = r.join(r.result, unknown)
}
