package measure

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/energy/operations/cases"
	"github.com/dexwright/dexwright/internal/energy/operations/model"
	"github.com/dexwright/dexwright/internal/energy/power"
)

// A Table holds the measured runs of each case, by its name.
type Table struct {
	Measure model.Measure
	Runs    map[string][]Run
	// Paired says that each run has an idle one.
	Paired bool
	// failed has the cases that a runner has dropped.
	failed map[string]bool
}

// A Run is one measurement of a case, and that of the idle run that goes with it.
type Run struct{ Value, Idle float64 }

// A quantity is what a column may hold. That of the idle runs has idle before its name.
type quantity struct {
	name    string
	measure model.Measure
	scale   float64
}

const logs = "log"

var quantities = []quantity{
	{"joules", model.Energy, 1}, {"millijoules", model.Energy, 1e-3}, {"seconds", model.Time, 1}, {"milliseconds", model.Time, 1e-3}, {logs, model.Energy, 1},
}

var unspaced = strings.NewReplacer(" ", "", "_", "", "-", "", "\u00a0", "")

func columnNamed(header []string, name string) int {
	return slices.IndexFunc(header, func(cell string) bool { return strings.EqualFold(unspaced.Replace(cell), name) })
}

// A tableReader knows the columns of a table. That of the idle runs may be -1.
type tableReader struct {
	*power.Sheet
	quantity
	dir                string
	value, idle, named int
	number             func(string) (float64, error)
	options            power.Options
	warn               func(...string)
}

// ReadTable reads the measurements that a user has filled in. The options are for its numbers, and the logs that it names.
func ReadTable(path string, list *cases.List, o power.Options, warn func(...string)) (*Table, error) {
	sheet, err := power.ReadSheet(path, func(cells []string) bool { return columnNamed(cells, "case") >= 0 })
	if err != nil {
		return nil, err
	} else if sheet == nil {
		return nil, fmt.Errorf("%s has no header with a column named case: begin it with case,run,joules,idle_joules", path)
	}
	r := tableReader{Sheet: sheet, dir: filepath.Dir(path), named: columnNamed(sheet.Header, "case"), options: o, warn: warn}
	if err := r.chooseColumns(); err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	t := &Table{Measure: r.measure, Runs: map[string][]Run{}, Paired: r.idle >= 0}
	for _, row := range sheet.Rows {
		if row.Cells[r.value] == "" {
			continue
		}
		i := slices.IndexFunc(list.Cases, func(c cases.Case) bool { return strings.EqualFold(c.Name, row.Cells[r.named]) })
		if i < 0 {
			return nil, fmt.Errorf("%s: line %d: there is no case %.40q: each row needs a name such as %s", path, row.Line, row.Cells[r.named], list.Cases[0].Name)
		}
		run, err := r.read(row.Cells)
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", path, row.Line, err)
		}
		if name := list.Cases[i].Name; !math.IsNaN(run.Value) {
			t.Runs[name] = append(t.Runs[name], run)
		}
	}
	if len(t.Runs) == 0 {
		return nil, fmt.Errorf("%s %w", path, errBlank)
	}
	return t, nil
}

var errBlank = errors.New("has no measurement yet: fill it in, or give a command after -- to measure CPU time")

func (r *tableReader) isFilled(column int) bool {
	return column >= 0 && slices.ContainsFunc(r.Rows, func(row power.Row) bool { return row.Cells[column] != "" })
}

func (r *tableReader) chooseColumns() error {
	present := slices.DeleteFunc(slices.Clone(quantities), func(q quantity) bool { return columnNamed(r.Header, q.name) < 0 })
	if len(present) == 0 {
		return errors.New("needs a column named joules, millijoules, seconds, milliseconds or log")
	}
	switch filled := slices.DeleteFunc(present, func(q quantity) bool { return !r.isFilled(columnNamed(r.Header, q.name)) }); len(filled) {
	case 0:
		return errBlank
	case 1:
		r.quantity = filled[0]
	default:
		return fmt.Errorf("has both %s and %s: keep the one to fit", filled[0].name, filled[1].name)
	}
	r.value, r.idle = columnNamed(r.Header, r.name), columnNamed(r.Header, "idle"+r.name)
	for i, cell := range r.Header {
		name := strings.ToLower(unspaced.Replace(cell))
		if i != r.value && i != r.idle && r.isFilled(i) && (name == r.name || strings.HasPrefix(name, "idle")) {
			return fmt.Errorf("has a column %q that would not be used: it needs one named %s, and one named idle_%s", cell, r.name, r.name)
		}
	}
	if r.number = r.Numbers(r.options, r.value); r.isFilled(r.idle) {
		r.number = r.Numbers(r.options, r.value, r.idle)
	} else {
		r.idle = -1
	}
	return nil
}

func (r *tableReader) read(cells []string) (run Run, err error) {
	var seconds, idleSeconds float64
	if run.Value, seconds, err = r.cell(cells, r.value); err != nil || r.idle < 0 || math.IsNaN(run.Value) {
		return run, err
	}
	if run.Idle, idleSeconds, err = r.cell(cells, r.idle); err == nil && math.IsNaN(run.Idle) {
		err = fmt.Errorf("the run has no %s, though others do: fill that in, or clear the row", r.Header[r.idle])
	}
	// An idle log need not be as long as its case's.
	run.Idle *= cmp.Or(seconds, 1) / cmp.Or(idleSeconds, 1)
	return run, err
}

// cell returns NaN for an empty cell. For a log it also gives the length.
func (r *tableReader) cell(cells []string, column int) (value, seconds float64, err error) {
	text := cells[column]
	if r.name == logs && text != "" {
		if !filepath.IsAbs(text) {
			text = filepath.Join(r.dir, strings.ReplaceAll(text, `\`, "/"))
		}
		log, err := power.Read(text, r.options)
		if err != nil {
			return 0, 0, err
		}
		r.warn(log.Warnings...)
		return log.Energy(log.Start(), log.End()), log.End() - log.Start(), nil
	}
	if value, err = r.number(text); err != nil {
		return 0, 0, fmt.Errorf("%.40q under %s %w", text, r.Header[column], err)
	} else if value < 0 || value > 1e12 {
		return 0, 0, fmt.Errorf("%.40q under %s is not what a run can take", text, r.Header[column])
	}
	return value * r.scale, 0, nil
}

// Write writes the table as [ReadTable] reads it.
func (t *Table) Write(w io.Writer, list *cases.List) error {
	var text strings.Builder
	fmt.Fprintf(&text, "case,run,%s,idle_%[1]s\n", t.Measure.Unit())
	for _, c := range list.Cases {
		for i, run := range t.Runs[c.Name] {
			if fmt.Fprintf(&text, "%s,%d,%.6f,", c.Name, i+1, run.Value); t.Paired {
				fmt.Fprintf(&text, "%.6f", run.Idle)
			}
			text.WriteString("\n")
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}
