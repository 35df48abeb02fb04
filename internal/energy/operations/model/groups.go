package model

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dexwright/dexwright/internal/energy/operations"
	"github.com/dexwright/dexwright/internal/energy/regress"
)

// A column is some operations, and how often they ran in each case, over what the case cost. Fitting such columns to
// ones makes the errors relative, as NMAE's are.
type column struct {
	operations []operations.Operation
	values     []float64
	sum        float64
}

const (
	// rare is the share of all operations under which one of the language's own gets no cost of its own. It would
	// stand in for whatever else runs when it does, at a price that no instruction has.
	rare = 0.005
	// alike is how much the columns of operations may differ, other than in scale, and still count as one.
	alike = 0.01
	// casesPerGroup leaves the fit room to show its errors.
	casesPerGroup = 3
	// exact is the relative error at which there is nothing left to explain.
	exact = 1e-6
)

// A grouping gives each of its parts to a group.
type grouping struct {
	// parts are never divided: each has operations that always run in the same proportion.
	parts []column
	// moves has the sets of parts that may leave their group for a new one.
	moves [][]int
	// total is the sum of all the parts.
	total float64
}

// fitGroups starts with one cost for each kind of operation. It then gives one of its own to the class or the operation for
// which that explains most, for as long as it explains more than the best of so many tries would by chance.
func fitGroups(samples []Sample) ([]Group, error) {
	g, n := newGrouping(samples), float64(len(samples))
	groupOf, first, err := g.byKind()
	if err != nil {
		return nil, err
	}
	costs, misfit, err := g.solve(groupOf, first)
	if err != nil {
		return nil, err
	}
	// This is the extended Bayesian information criterion, with half its weight on the number of choices.
	gain := math.Exp(-(math.Log(n) + math.Log(float64(max(len(g.moves), 1)))) / n)
	for len(costs) < len(samples)/casesPerGroup && misfit > n*exact*exact {
		var best []int
		groups, bar := len(costs), misfit*gain
		for _, move := range g.moves {
			tried := g.moved(groupOf, move, groups)
			if tried == nil {
				continue
			}
			c, m, err := g.solve(tried, groups+1)
			if err != nil {
				return nil, err
			}
			if m < bar {
				best, costs, misfit, bar = tried, c, m, m*(1-exact)
			}
		}
		if best == nil {
			break
		}
		groupOf = best
	}
	return g.groups(groupOf, costs), nil
}

// A kind is operations that are known beforehand to cost quite differently from the others.
type kind int

const (
	language kind = iota
	library
	nothing
	kinds
)

func (c *column) kind() kind {
	switch o := c.operations[0]; {
	case o.Class == operations.Library:
		return library
	case o == operations.Nop:
		return nothing
	}
	return language
}

// byKind returns a group for each part, and their number. A kind joins the first if the cases do not separate it, or if
// they make it seem what it cannot be: a nop dearer than other instructions, or a call cheaper.
func (g *grouping) byKind() (groupOf []int, groups int, err error) {
	for _, part := range g.parts {
		groupOf = append(groupOf, int(part.kind()))
	}
	dependent := regress.Dependencies(g.matrix(groupOf, int(kinds)), nil, alike)
	costs, _, err := g.solve(groupOf, int(kinds))
	if err != nil {
		return nil, 0, err
	}
	plausible := [kinds]bool{language: true, library: costs[library] >= costs[language], nothing: costs[nothing] <= costs[language]}
	var renumbered [kinds]int
	for k := range renumbered {
		if plausible[k] && !slices.ContainsFunc(dependent, func(d regress.Dependency) bool { return d.Column == k }) {
			renumbered[k], groups = groups, groups+1
		}
	}
	for i := range groupOf {
		groupOf[i] = renumbered[groupOf[i]]
	}
	return groupOf, max(groups, 1), nil
}

// moved returns groupOf with some parts in a new group, or nil if either they or those that stay would be too rare. Of
// parts in several groups, only those of the oldest move.
func (g *grouping) moved(groupOf, move []int, to int) []int {
	from := groupOf[slices.MinFunc(move, func(a, b int) int { return groupOf[a] - groupOf[b] })]
	tried := slices.Clone(groupOf)
	for _, part := range move {
		if tried[part] == from {
			tried[part] = to
		}
	}
	if g.isRare(tried, from) || g.isRare(tried, to) {
		return nil
	}
	return tried
}

// isRare reports whether a group runs too seldom to have a cost of its own. A library function may cost anything.
func (g *grouping) isRare(groupOf []int, group int) bool {
	sum := 0.0
	for i := range g.parts {
		if part := &g.parts[i]; groupOf[i] == group {
			if sum += part.sum; part.kind() == library {
				return false
			}
		}
	}
	return sum < rare*g.total
}

func newGrouping(samples []Sample) *grouping {
	columns := map[operations.Operation]*column{}
	for i, s := range samples {
		for o, count := range s.Counts {
			if columns[o] == nil {
				columns[o] = &column{operations: []operations.Operation{o}, values: make([]float64, len(samples))}
			}
			columns[o].values[i] = float64(count) / s.Measured
			columns[o].sum += columns[o].values[i]
		}
	}
	sorted := slices.SortedFunc(maps.Values(columns), func(a, b *column) int {
		return cmp.Or(cmp.Compare(b.sum, a.sum), cmp.Compare(a.operations[0].Name, b.operations[0].Name))
	})
	g := new(grouping)
	for _, c := range sorted {
		g.total += c.sum
		if i := slices.IndexFunc(g.parts, c.runsWith); i < 0 {
			g.parts = append(g.parts, *c)
		} else {
			part := &g.parts[i]
			part.operations, part.sum = append(part.operations, c.operations[0]), part.sum+c.sum
			floats.Add(part.values, c.values)
		}
	}
	g.findMoves()
	return g
}

// runsWith reports whether no fit could tell the costs of two columns apart, and they are fit to share one.
func (c *column) runsWith(other column) bool {
	if c.kind() != other.kind() {
		return false
	}
	cosine := floats.Dot(c.values, other.values) / floats.Norm(c.values, 2) / floats.Norm(other.values, 2)
	return 1-cosine*cosine < alike*alike
}

// findMoves puts the classes first, so that of two that explain as much the wider one is taken.
func (g *grouping) findMoves() {
	classes := map[operations.Class][]int{}
	for i, part := range g.parts {
		if class := part.operations[0].Class; part.kind() == language {
			classes[class] = append(classes[class], i)
		}
	}
	for _, class := range slices.Sorted(maps.Keys(classes)) {
		g.moves = append(g.moves, classes[class])
	}
	for i := range g.parts {
		if part := &g.parts[i]; part.kind() == library || part.sum >= rare*g.total {
			g.moves = append(g.moves, []int{i})
		}
	}
}

// matrix has a row for each case and a column for each group.
func (g *grouping) matrix(groupOf []int, groups int) *mat.Dense {
	x := mat.NewDense(len(g.parts[0].values), groups, nil)
	data := x.RawMatrix().Data
	for i, part := range g.parts {
		for row, v := range part.values {
			data[row*groups+groupOf[i]] += v
		}
	}
	return x
}

// solve returns the cost of each group, and the sum of the squares of the relative errors.
func (g *grouping) solve(groupOf []int, groups int) (costs []float64, misfit float64, err error) {
	ones := slices.Repeat([]float64{1}, len(g.parts[0].values))
	fit, err := regress.Solve(g.matrix(groupOf, groups), ones, regress.Options{NonNegative: true, SkipCovariance: true})
	if err != nil {
		return nil, 0, err
	}
	return fit.Coefficients, floats.Dot(fit.Residuals, fit.Residuals), nil
}

func (g *grouping) groups(groupOf []int, costs []float64) []Group {
	groups, total := make([]Group, len(costs)), 0.0
	for i, part := range g.parts {
		group := &groups[groupOf[i]]
		group.Cost, group.Operations = costs[groupOf[i]], append(group.Operations, part.operations...)
		group.Share += group.Cost * part.sum
		total += group.Cost * part.sum
	}
	for i := range groups {
		groups[i].Share /= total
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(b.Share, a.Share) })
	return groups
}
