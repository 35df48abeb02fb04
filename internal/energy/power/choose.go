package power

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func those(columns []column, keep func(column) bool) []column {
	return slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return !keep(c) })
}

// prefer narrows the columns to those that pass a test, unless none does.
func prefer(columns []column, test func(column) bool) []column {
	if passed := those(columns, test); len(passed) > 0 {
		return passed
	}
	return columns
}

// list names columns for a message.
func list(columns []column) string {
	const most = 12
	var names []string
	for _, c := range columns[:min(len(columns), most)] {
		names = append(names, fmt.Sprintf("%.60q", c.name))
	}
	if len(columns) > most {
		names = append(names, fmt.Sprintf("%d more", len(columns)-most))
	}
	return strings.Join(names, ", ")
}

// matching returns the columns that a flag's value stands for.
func matching(columns []column, wanted string) []column {
	if named := those(columns, func(c column) bool { return c.is(strings.TrimSpace(wanted)) }); len(named) > 0 {
		return named
	}
	if n, err := strconv.Atoi(wanted); err == nil {
		return those(columns, func(c column) bool { return c.index == n-1 })
	}
	pattern := regexp.MustCompile(`(?i)^` + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(wanted, "µ")), `\*`, `.*`) + `$`)
	return those(columns, func(c column) bool { return pattern.MatchString(c.name) })
}

var clockWords = []string{"wall", "clock", "utc", "unix", "local", "relative", "monotonic", "realtime", "stamp", "in"}

// namesOnlyAClock is true of "Wall-clock time (UTC)", and not of "CPU time (ms)".
func namesOnlyAClock(c column) bool {
	return !slices.ContainsFunc(c.words, func(w string) bool {
		return quantityWords[w] != elapsed && unitNamed(w).quantity != elapsed && !slices.Contains(clockWords, w)
	})
}

func chooseTime(columns []column, o Options) (column, error) {
	found := those(columns, func(c column) bool { return c.quantity == elapsed })
	if o.TimeColumn != "" {
		if found = matching(columns, o.TimeColumn); len(found) == 0 {
			return column{}, fmt.Errorf("has no column %q for --time-column: choose from %s", o.TimeColumn, list(columns))
		}
	} else if clocks := those(found, namesOnlyAClock); len(clocks) > 0 {
		// Any of these tells the same intervals.
		clocks = prefer(clocks, func(c column) bool { return !c.is("date") })
		found = prefer(clocks, func(c column) bool { return c.scale != 0 })[:1]
	}
	switch {
	case len(found) == 0:
		return column{}, fmt.Errorf("has no column of time among %s: name it with --time-column, or give --sample-rate", list(columns))
	case len(found) > 1:
		return column{}, fmt.Errorf("has several columns of time, %s: choose with --time-column", list(found))
	}
	c := found[0]
	if c.quantity != elapsed {
		c.unit = unit{quantity: elapsed}
	}
	return c, nil
}

// A choice is the columns to read.
type choice struct {
	// uses are added up.
	uses []column
	// voltages has the column for each use that needs one.
	voltages map[int]column
}

// columns returns each column of the choice once.
func (c choice) columns() []column {
	all := slices.Clone(c.uses)
	for _, use := range c.uses {
		v, ok := c.voltages[use.index]
		if ok && !slices.ContainsFunc(all, func(c column) bool { return c.index == v.index }) {
			all = append(all, v)
		}
	}
	return all
}

func (r *reader) choose(columns []column) (choice, error) {
	uses, err := r.chooseUses(columns)
	if err != nil {
		return choice{}, err
	}
	chosen := choice{uses, map[int]column{}}
	for i := range uses {
		use := &uses[i]
		if r.PowerUnit != "" {
			use.unit = unitNamed(r.PowerUnit)
		}
		if !use.quantity.measuresUse() {
			return choice{}, fmt.Errorf("the name %q tells of no power, current or energy: give its unit with --power-unit", use.name)
		}
		if !use.quantity.needsVoltage() {
			if r.Voltage != 0 && i == 0 {
				r.warnf("--voltage is not used, since %q is no current", use.name)
			}
			continue
		}
		if r.Voltage != 0 {
			continue
		}
		switch found := voltagesFor(*use, columns); len(found) {
		case 0:
			return choice{}, fmt.Errorf("has %q and no voltage: give the supply's volts with --voltage", use.name)
		case 1:
			chosen.voltages[use.index] = found[0]
		default:
			return choice{}, fmt.Errorf("has several voltages for %q, %s: give the volts with --voltage", use.name, list(found))
		}
	}
	return chosen, nil
}

func isUsual(c column) bool { return !c.has("min", "max", "peak", "std", "stddev", "limit", "full") }

// voltagesFor returns the voltages whose names have the most in common with a current's.
func voltagesFor(current column, columns []column) []column {
	found := prefer(those(columns, func(c column) bool { return c.quantity == volts && c.index != current.index }), isUsual)
	for _, word := range current.words {
		found = prefer(found, func(c column) bool { return c.has(word) })
	}
	// Of "batt.voltage_uv" and "batt.other.voltage_uv", the first goes with "batt.current_ua".
	return prefer(found, func(c column) bool { return len(c.words) == len(current.words) })
}

func (r *reader) chooseUses(columns []column) ([]column, error) {
	if len(r.PowerColumns) > 0 {
		var uses []column
		for _, wanted := range r.PowerColumns {
			found := matching(columns, wanted)
			if len(found) == 0 {
				return nil, fmt.Errorf("has no column %q for --power-column: choose from %s", wanted, list(columns))
			}
			uses = append(uses, found...)
		}
		slices.SortFunc(uses, func(a, b column) int { return a.index - b.index })
		return slices.CompactFunc(uses, func(a, b column) bool { return a.index == b.index }), nil
	}
	if rails := those(columns, func(c column) bool { return c.rail }); len(rails) > 0 {
		return rails, nil
	}
	all := prefer(those(columns, func(c column) bool { return c.quantity.measuresUse() }), isUsual)
	if len(all) == 0 {
		if others := those(columns, func(c column) bool { return c.quantity == unknown && c.name != "" }); len(others) == 1 && r.PowerUnit != "" {
			return others, nil
		}
		if len(columns) == 0 {
			return nil, errors.New("has no readings")
		}
		return nil, fmt.Errorf("has no power, current or energy among %s: name it with --power-column and --power-unit", list(columns))
	}
	found := all
	for _, test := range []func(column) bool{
		func(c column) bool { return c.quantity == unitNamed(r.PowerUnit).quantity },
		func(c column) bool { return c.has("main", "total") && !c.quantity.accumulates() },
		// A battery's counters move in coarse steps, and Perfetto works its power out from the current, to the milliwatt.
		func(c column) bool { return !c.battery || !c.quantity.accumulates() },
		func(c column) bool {
			return !c.quantity.needsVoltage() || r.Voltage != 0 || len(voltagesFor(c, columns)) > 0
		},
		func(c column) bool { return c.battery && c.quantity == amperes },
		func(c column) bool { return c.scale != 0 },
		func(c column) bool { return c.quantity == watts },
		func(c column) bool { return c.quantity == amperes },
		func(c column) bool { return c.quantity == joules },
		func(c column) bool { return !c.battery || !c.has("avg", "average") },
	} {
		found = prefer(found, test)
	}
	if len(found) > 1 {
		return nil, fmt.Errorf("has several columns to read, %s: choose with --power-column, or repeat that to add them up", list(found))
	}
	if others := those(all, func(c column) bool { return c.has("usb", "aux") && c.index != found[0].index }); len(others) > 0 {
		r.warnf("only %q is read, and not %s: to add them up, give --power-column for each", found[0].name, list(others))
	}
	return found, nil
}
