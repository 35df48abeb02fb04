package power

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/perfetto"
	"github.com/dexwright/dexwright/internal/textfile"
)

// A reader reads one log.
type reader struct {
	Options
	warnings []string
}

func (r *reader) warnf(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.warnings, text) {
		r.warnings = append(r.warnings, text)
	}
}

// readings are what a file holds, before units and signs are settled.
type readings struct {
	format string
	time   timeline
	choice
	// series has those of the choice, by their columns' indexes.
	series map[int]series
}

// Read reads a CSV file or a Perfetto trace, either of which may be gzipped, or a folder that Otii exported. Errors
// and warnings begin with the path.
func Read(path string, o Options) (*Log, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	r := &reader{Options: o}
	l, err := r.read(path)
	if err != nil {
		if _, named := errors.AsType[*fs.PathError](err); !named {
			err = fmt.Errorf("%s: %w", path, err)
		}
		return nil, err
	}
	for _, text := range r.warnings {
		l.Warnings = append(l.Warnings, path+": "+text)
	}
	return l, nil
}

func (r *reader) read(path string) (*Log, error) {
	var found *readings
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case info.IsDir():
		found, err = r.readOtii(path, "")
	default:
		err = open(path, func(in *bufio.Reader, size int64) (err error) {
			found, err = r.readFile(in, size, path)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	return r.build(found)
}

// open calls use with the content of a file, and its size or 0.
func open(path string, use func(in *bufio.Reader, size int64) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // Nothing was written.
	info, err := f.Stat()
	if err != nil {
		return err
	}
	in := bufio.NewReaderSize(f, 1<<16)
	if head, _ := in.Peek(2); !bytes.Equal(head, []byte{0x1f, 0x8b}) {
		return use(in, info.Size())
	}
	inflated, err := gzip.NewReader(in)
	if err == nil {
		err = use(bufio.NewReaderSize(inflated, 1<<16), 0)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("is a gzip file that was cut short: copy it again")
	}
	return err
}

func (r *reader) readFile(in *bufio.Reader, size int64, path string) (*readings, error) {
	if head, _ := in.Peek(in.Size()); perfetto.IsTrace(head) {
		return r.readTrace(in)
	}
	t, err := r.openTable(textfile.UTF8(in), size)
	if err != nil {
		return nil, err
	}
	name, value := t.named("name", "track_name", "track", "counter_name"), t.named("value")
	switch {
	case name >= 0 && value >= 0:
		names, tracks, err := t.readTracks(name, value)
		if err != nil {
			return nil, err
		}
		found := &readings{format: "CSV", time: t.timeline()}
		if err := r.chooseTracks(found, names, tracks); err != nil {
			return nil, err
		}
		found.notePerfetto()
		return found, nil
	case isOtii(t) && len(r.PowerColumns) == 0 && isOtiiName(filepath.Base(path)):
		return r.readOtii(filepath.Dir(path), filepath.Base(path))
	}
	found := &readings{format: t.layout.name, time: t.timeline()}
	others := those(t.columns, func(c column) bool { return t.time == nil || c.index != t.time.index })
	if found.choice, err = r.choose(others); err != nil {
		return nil, err
	}
	found.notePerfetto()
	var indexes []int
	for _, c := range found.columns() {
		indexes = append(indexes, c.index)
	}
	found.series, err = t.readColumns(indexes)
	return found, err
}

// notePerfetto gives the times their unit and clock, if the names are those of a query of a trace.
func (found *readings) notePerfetto() {
	if use := found.uses[0]; found.time.is("ts") && (use.rail || strings.HasPrefix(use.name, "batt.")) {
		found.format, found.time.unit, found.time.clock = "Perfetto CSV", unitNamed("ns"), Boot
	}
}

func (r *reader) readTrace(in *bufio.Reader) (*readings, error) {
	trace, err := perfetto.ReadPower(in)
	if err != nil {
		return nil, err
	}
	if trace.CutShort {
		r.warnf("the trace is cut short, and was read as far as it goes")
	}
	if len(trace.Counters) == 0 {
		return nil, errors.New(`has no power rails or battery counters: record it with the data source "android.power", as docs/power.md shows`)
	}
	names, tracks := make([]string, len(trace.Counters)), make([]series, len(trace.Counters))
	for i, c := range trace.Counters {
		names[i] = c.Name
		for j, time := range c.Times {
			tracks[i].times, tracks[i].values = append(tracks[i].times, float64(time)), append(tracks[i].values, float64(c.Values[j]))
		}
	}
	found := &readings{format: "Perfetto trace", time: timeline{column: column{unit: unitNamed("ns")}, clock: Boot, toUnix: trace.Unix}}
	return found, r.chooseTracks(found, names, tracks)
}

// chooseTracks chooses among series that have times of their own, in any order.
func (r *reader) chooseTracks(found *readings, names []string, tracks []series) (err error) {
	columns := make([]column, len(names))
	for i, name := range names {
		columns[i] = classify(name, i)
	}
	if found.choice, err = r.choose(columns); err != nil {
		return err
	}
	found.series = map[int]series{}
	for _, c := range found.columns() {
		found.series[c.index] = tracks[c.index].sorted()
	}
	return nil
}

// isOtii reports whether a table is like the files that Otii exports for each channel, where only the name of the file
// says what is measured.
func isOtii(t *table) bool {
	return len(t.columns) == 2 && t.columns[0].is("Timestamp") && t.columns[1].is("Value")
}

// isOtiiName is true of "Main current - Arc.csv", and not of "power.csv", which may be in any unit.
func isOtiiName(file string) bool {
	return strings.Contains(file, " - ") && otiiChannel(file, 0).quantity != unknown
}

func otiiChannel(file string, index int) column {
	c := classify(strings.TrimSuffix(strings.TrimSuffix(file, ".gz"), ".csv"), index)
	if c.name = file; c.scale == 0 {
		c.unit = siUnit(c.quantity)
	}
	return c
}

// readOtii reads a folder with a file for each channel. If a file is named, only a voltage comes from the others.
func (r *reader) readOtii(folder, file string) (*readings, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var channels []column
	for _, entry := range entries {
		c := otiiChannel(entry.Name(), len(channels))
		isTable := strings.HasSuffix(strings.TrimSuffix(strings.ToLower(c.name), ".gz"), ".csv") && c.name[0] != '.'
		if c.name == file || isTable && (file == "" || c.quantity == volts) {
			channels = append(channels, c)
		}
	}
	if len(channels) == 0 {
		return nil, errors.New("is a folder with no CSV file: name the log itself")
	}
	found := &readings{format: "Otii CSV", series: map[int]series{}}
	if found.choice, err = r.choose(channels); err != nil {
		return nil, err
	}
	for _, c := range found.columns() {
		err := open(filepath.Join(folder, c.name), func(in *bufio.Reader, size int64) error {
			t, err := r.openTable(textfile.UTF8(in), size)
			if err != nil {
				return err
			}
			if !isOtii(t) {
				return errors.New(`is not headed "Timestamp","Value", as the files in a folder from Otii are: name the log itself`)
			}
			found.time = t.timeline()
			found.time.unit = siUnit(elapsed)
			read, err := t.readColumns([]int{1})
			found.series[c.index] = read[1]
			return err
		})
		if err != nil && c.name != file {
			err = fmt.Errorf("%s: %w", c.name, err)
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}
