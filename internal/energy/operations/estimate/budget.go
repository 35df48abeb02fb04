package estimate

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/dexwright/dexwright/internal/energy/operations/model"
)

// A Budget is the most that a run may cost, as a flag. The zero value allows anything.
type Budget struct {
	text string
	// limit is in the unit of symbol, which is "" for the model's own, or "%" for growth.
	limit  float64
	symbol string
}

var (
	budgetForm = regexp.MustCompile(`^\+?([0-9.]+(?:[eE][-+]?[0-9]+)?) ?(?:(k|m|u|µ|n|)([Js])|(%))?$`)
	prefixes   = map[string]float64{"k": 1e3, "": 1, "m": 1e-3, "u": 1e-6, "µ": 1e-6, "n": 1e-9}
)

// Set takes a figure such as 2.5, 300mJ, 40ms or 5%.
func (b *Budget) Set(text string) error {
	parts := budgetForm.FindStringSubmatch(text)
	if parts != nil {
		if limit, err := strconv.ParseFloat(parts[1], 64); err == nil {
			*b = Budget{text, limit * prefixes[parts[2]], parts[3] + parts[4]}
			return nil
		}
	}
	return errors.New("give a cost such as 2.5J or 40ms, or with --diff a growth such as 5%")
}

func (b *Budget) String() string { return b.text }

// Type names the flag's value in the help.
func (b *Budget) Type() string { return "LIMIT" }

// Fits returns an error if the budget cannot apply to a model's estimates.
func (b *Budget) Fits(measure model.Measure, compared bool) error {
	switch {
	case b.symbol == "%" && !compared:
		return fmt.Errorf("--budget %s is a growth, which needs --diff", b.text)
	case b.symbol != "%" && b.symbol != "" && b.symbol != measure.Symbol():
		return fmt.Errorf("the model is of %s, so --budget must be in %s, not %s", measure.Noun(), measure.Unit(), b.text)
	}
	return nil
}

// Check returns an error if an estimate is over the budget, which must fit it.
func (b *Budget) Check(e *Estimate) error {
	total, format := e.Total, e.Measure.Format
	switch {
	case b.text == "":
	case total.Count == e.Unknown:
		return errors.New("no operation that the model knows has run, so the budget cannot be checked")
	// Another build adds up the same costs in another order.
	case b.symbol == "%" && total.Cost > total.Before.Cost*(1+b.limit/100+1e-9):
		return fmt.Errorf("the estimated %s grew from %s to %s, which is over the budget of %s", e.Measure.Noun(), format(total.Before.Cost), format(total.Cost), b.text)
	case b.symbol != "%" && total.Cost > b.limit:
		return fmt.Errorf("the estimated %s is %s, which is over the budget of %s", e.Measure.Noun(), format(total.Cost), format(b.limit))
	}
	return nil
}
