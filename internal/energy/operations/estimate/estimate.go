// Package estimate applies a model of operations to a recording, compares two such estimates, and holds one to a budget.
package estimate

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/dexwright/dexwright/internal/energy/operations"
	"github.com/dexwright/dexwright/internal/energy/operations/model"
	"github.com/dexwright/dexwright/internal/report/coverage"
)

// An Estimate is the cost of a run. Each list adds up to Total, and has the costliest first, or after [Estimate.Compare]
// those that changed most.
type Estimate struct {
	Version int           `json:"version"`
	Measure model.Measure `json:"measure"`
	Unit    string        `json:"unit"`
	// NMAE is the model's error on the cases that were held out from it.
	NMAE  float64 `json:"nmae"`
	Total Amount  `json:"total"`
	// Unknown counts the operations that ran and that the model has no cost for. They add nothing to any cost.
	Unknown      uint64  `json:"unknown"`
	UnknownShare float64 `json:"unknown_share"`
	Classes      []Entry `json:"classes"`
	Operations   []Entry `json:"operations"`
	Methods      []Entry `json:"methods"`
	Blocks       []Entry `json:"blocks"`
	Lines        []Entry `json:"lines"`
}

// An Amount is some operations that ran.
type Amount struct {
	Count uint64  `json:"count"`
	Cost  float64 `json:"cost"`
	// Before is the same in the run that this one was compared with.
	Before *Amount `json:"before,omitempty"`
}

// A Key says what an entry is for. Each list uses some of the fields.
type Key struct {
	Name   string           `json:"name,omitempty"`
	Class  operations.Class `json:"class,omitempty"`
	Method string           `json:"method,omitempty"`
	File   string           `json:"file,omitempty"`
	// Line is 0 for code without one. For a block it is the first that its instructions have.
	Line int `json:"line,omitempty"`
}

// An Entry is a row of a list.
type Entry struct {
	Key
	// PC is where a block begins.
	PC *int32 `json:"pc,omitempty"`
	Amount
	// Unknown marks an operation that the model has no cost for.
	Unknown bool `json:"unknown,omitempty"`
	// Entries is how often a block began, and Operations how many of each it has.
	Entries    uint64         `json:"entries,omitempty"`
	Operations map[string]int `json:"operations,omitempty"`
	// ByClass divides the cost of a block.
	ByClass map[operations.Class]float64 `json:"by_class,omitempty"`

	title string // of the method, for people
}

func (a *Amount) add(count uint64, cost float64) { a.Count, a.Cost = a.Count+count, a.Cost+cost }

// change is the cost, less what it was before.
func (a *Amount) change() float64 {
	if a.Before == nil {
		return a.Cost
	}
	return a.Cost - a.Before.Cost
}

// A tally gathers a list, in the order in which its entries are met.
type tally struct {
	entries *[]Entry
	index   map[Key]int
}

func newTally(entries *[]Entry) tally {
	*entries = []Entry{}
	return tally{entries, map[Key]int{}}
}

func (t tally) add(key Key, count uint64, cost float64) *Entry {
	i, found := t.index[key]
	if !found {
		i = len(*t.entries)
		t.index[key], *t.entries = i, append(*t.entries, Entry{Key: key})
	}
	(*t.entries)[i].add(count, cost)
	return &(*t.entries)[i]
}

type estimator struct {
	*Estimate
	report                              *coverage.Report
	costs                               map[string]float64
	classes, operations, methods, lines tally
}

// New estimates the cost of a run.
func New(m *model.Model, run *operations.Run) *Estimate {
	e := &Estimate{Version: 1, Measure: m.Measure, Unit: m.Unit, NMAE: m.Validation.HeldOut.NMAE, Blocks: []Entry{}}
	b := estimator{e, run.Report, m.Costs(), newTally(&e.Classes), newTally(&e.Operations), newTally(&e.Methods), newTally(&e.Lines)}
	for _, method := range run.Methods {
		for _, block := range method.Blocks {
			if method.Instructions[block.Start].Count > 0 {
				b.addBlock(method, block.Start, block.End)
			}
		}
	}
	e.UnknownShare = float64(e.Unknown) / float64(max(e.Total.Count, 1))
	e.sort()
	return e
}

func (e *estimator) addBlock(m operations.Method, start, end int) {
	code, first := e.report.Code(m.Method), &m.Instructions[start]
	block := Entry{
		Key: Key{Method: code.Original.String()}, PC: &first.PC, Entries: first.Count, title: coverage.JavaName(code.Original.Member),
		Operations: map[string]int{}, ByClass: map[operations.Class]float64{},
	}
	for i := start; i < end; i++ {
		count, line := m.Instructions[i].Count, e.line(code.Place(i))
		if block.Line == 0 {
			block.File, block.Line = line.File, line.Line
		}
		for _, o := range m.Operations[i] {
			if block.Operations[o.Name]++; count == 0 {
				continue
			}
			each, known := e.costs[o.Name]
			cost := each * float64(count)
			if e.operations.add(Key{Name: o.Name, Class: o.Class}, count, cost).Unknown = !known; !known {
				e.Unknown += count
			}
			e.Total.add(count, cost)
			e.classes.add(Key{Class: o.Class}, count, cost)
			e.lines.add(line, count, cost)
			block.add(count, cost)
			block.ByClass[o.Class] += cost
		}
	}
	e.methods.add(Key{Method: block.Method}, block.Count, block.Cost).title = block.title
	e.Blocks = append(e.Blocks, block)
}

func (e *estimator) line(p coverage.Place) Key {
	if f := e.report.File(p); f != nil {
		return Key{File: f.Path(), Line: p.Line}
	}
	return Key{File: path.Join(path.Dir(coverage.ClassPath(p.Member.Class)), p.File), Line: p.Line}
}

func (e *Estimate) lists() []*[]Entry {
	return []*[]Entry{&e.Classes, &e.Operations, &e.Methods, &e.Blocks, &e.Lines}
}

func (e *Estimate) sort() {
	size := func(a *Entry) float64 { return max(a.change(), -a.change()) }
	for _, list := range e.lists() {
		slices.SortStableFunc(*list, func(a, b Entry) int { return cmp.Or(cmp.Compare(size(&b), size(&a)), cmp.Compare(b.Count, a.Count)) })
	}
}

// identity is what an entry keeps from one build to the next. A block's line may move.
type identity struct {
	Key
	pc int32
}

func (e *Entry) identity() identity {
	if e.PC != nil {
		return identity{Key{Method: e.Method}, *e.PC}
	}
	return identity{Key: e.Key}
}

// Compare gives every amount the one that it had in an earlier run, and adds the entries that only that run had.
func (e *Estimate) Compare(before *Estimate) {
	e.Total.Before = &before.Total
	for n, list := range e.lists() {
		index := map[identity]int{}
		for i := range *list {
			index[(*list)[i].identity()], (*list)[i].Before = i, new(Amount)
		}
		for _, old := range *before.lists()[n] {
			i, found := index[old.identity()]
			if !found {
				i, *list = len(*list), append(*list, Entry{Key: old.Key, PC: old.PC, Amount: Amount{Before: new(Amount)}, Unknown: old.Unknown, title: old.title})
			}
			(*list)[i].Before.add(old.Count, old.Cost)
		}
	}
	e.sort()
}

// Warnings tells when the estimate leaves out so much that it may mislead.
func (e *Estimate) Warnings() []string {
	if e.Total.Count == 0 {
		return []string{"no probed code ran in the recordings"}
	}
	// One call of a library can cost more than all the rest.
	const notable = 0.01
	unknown := e.unknown()
	if e.UnknownShare < notable && !slices.ContainsFunc(unknown, func(o Entry) bool { return o.Class == operations.Library }) {
		return nil
	}
	return []string{fmt.Sprintf("the model does not know %s of the operations that ran, such as %s, so the estimate is too low: fit one to cases that run them",
		percent(e.UnknownShare), unknown[0].Name)}
}

// unknown returns the operations that ran and have no cost, the most run first.
func (e *Estimate) unknown() []Entry {
	unknown := slices.DeleteFunc(slices.Clone(e.Operations), func(o Entry) bool { return !o.Unknown || o.Count == 0 })
	slices.SortStableFunc(unknown, func(a, b Entry) int { return cmp.Compare(b.Count, a.Count) })
	return unknown
}
