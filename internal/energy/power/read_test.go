package power

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	// 1 W on average in every 2.5 s, with digits enough to be misread.
	plain := rows("Time (s),Main Avg Power (mW)", 400, func(i int, x float64) string { return fmt.Sprintf("%.3f,%.3f", x/40, 1000+float64(i%2*2-1)*1.125) })
	header, body, _ := strings.Cut(plain, "\n")
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, mark).NewEncoder().String("\n" + replace(",", "\t", "\n", "\r\n"))
		return text
	}
	for name, text := range map[string]string{
		"semicolons":             replace(",", ";"),
		"decimal commas":         replace(",", ";", ".", ","),
		"quoted decimal commas":  `"` + strings.TrimSuffix(replace(",", `","`, ".", ",", "\n", "\"\n\""), `"`),
		"points in thousands":    replace(",1001.", ";1.001,", ",", ";", ".", ","),
		"commas in thousands":    replace(",1001.125", `,"1,001.125"`),
		"spaces in thousands":    replace(",1001.", "\t1\u202F001,", ",", "\t", ".", ","),
		"bars and spaces":        replace(",", " | "),
		"columns of spaces":      "time_s   power_mW\n" + strings.ReplaceAll(body, ",", "   "),
		"Windows":                "\uFEFF" + replace("\n", "\r\n"),
		"old Mac":                replace("\n", "\r"),
		"UTF-16":                 utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 with no mark":    utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16 the other way":   utf16(unicode.BigEndian, unicode.UseBOM),
		"titles":                 "sep=,\nPower and time of run 7, Tuesday\nVoltage,4.2\nStart time,12:00:01\n,,\n" + plain,
		"blank rows":             "\n\n" + replace("\n", "\n\n,\n"),
		"comments":               "# made by hand\n" + header + "\n# warm\n" + body + "# end\n",
		"a commented header":     "# " + plain,
		"no last line end":       strings.TrimSpace(plain),
		"a column of row counts": "," + header + "\n" + strings.TrimSuffix("7,"+strings.ReplaceAll(body, "\n", "\n7,"), "7,"),
		"two files joined":       strings.Replace(plain, "\n5.000,", "\n\uFEFF"+header+"\n5.000,", 1),
		"gzip":                   string(compressed(gzip.NewWriter, []byte(plain))),
	} {
		t.Run(name, func(t *testing.T) {
			l, err := readText(t, text, Options{})
			wantTenJoules(t, l, err, "")
			if got := l.Energy(0, 0.025); !near(got/0.025, 0.998875) {
				t.Errorf("the first sample has %g J", got)
			}
		})
	}
	for _, end := range []string{"Total,400000\nMean,1000\n", "10.000"} {
		l, err := readText(t, plain+end, Options{})
		wantTenJoules(t, l, err, "the end of the file is left out: line 402")
	}
}

func TestErrorsNameTheCure(t *testing.T) {
	const usual = "time_s,power_w"
	for _, c := range []struct {
		text    string
		options Options
		want    string
	}{
		{text: "", want: "is empty"},
		{text: usual + "\n", want: "no rows of numbers"},
		{text: "PT4\x00\x01", want: "export the capture"},
		{text: "energy_joules,duration_ms,error_flag\n12.5,10000,False\n", want: "totals of a run"},
		{text: "0,1\n1,1\n", want: "--time-column 1"},
		{text: steady("time,power_w", "%g,1", 5000, 0, 0.2), want: "--time-unit s or ms"},
		{text: steady("Time(ms),Main(mA),Main Voltage(V),", "%g,250,4,", 5000, 0, 0.2), want: "--time-unit s or ms"},
		{text: steady("time_s,power", "%g,20", 9, 0, 1), want: "--power-unit W, mW or uW"},
		{text: steady("time_s,energy", "%g,%[1]g", 9, 0, 1), want: "--power-unit"},
		{text: steady("time_s,energy_j", "%g,1", 9, 0, 1), want: "--per-sample"},
		{text: steady("time_s,x,y", "%g,1,1", 9, 0, 1), want: `among "x", "y": name it with --power-column`},
		{text: steady("time_s,cpu_mw,gpu_mw", "%g,1,1", 9, 0, 1), want: "choose with --power-column"},
		{text: steady(usual, "%g,1", 9, 0, 1), options: Options{PowerColumns: []string{"z"}}, want: `no column "z"`},
		{text: steady("CPU time (s),GPU time (s),power_w", "%g,1,1", 9, 0, 1), want: "choose with --time-column"},
		{text: steady("Current(uA)", "%g", 9, 1, 0), want: "--sample-rate"},
		{text: steady("Timestamp(ms),Current(uA)", "%g,1", 9, 0, 1), want: "--voltage"},
		{text: steady("time_s,current_ma,voltage_v", "%g,1,4000", 9, 0, 1), want: "no supply's voltage"},
		{text: steady(usual, "%g,-1", 9, 0, 1), want: "--discharge negative"},
		{text: steady("time_s,current_now,voltage_now", "%g,250000,4000000", 9, 0, 1), want: "--discharge positive"},
		{text: steady(usual, "%g,1", 9, 0, 1), options: Options{Discharge: "negative"}, want: "it was charging"},
		{text: steady(usual, "%g,0", 9, 0, 1), want: "no power at all"},
		{text: steady("time_s;power_mw", "%g;1,250", 9, 0, 1), want: `line 2 has "1,250" under "power_mw", which may have a decimal mark or one between thousands: give --decimal`},
		{text: steady("time_s;power_mw", "%g;1.250", 9, 0, 1), want: "--decimal"},
		{text: usual + "\n0,5,1,5\n1,0,1,5\n", want: "line 2 has 4 cells under 2 names"},
		{text: "time_s;power_w\n0.5;1.5\n1.0;1,5\n2;1\n", want: `line 3 has "1,5"`},
		{text: usual + "\n0,1\n1,high\n2,1\n", want: `line 3 has "high" under "power_w", which is not a number`},
		{text: usual + "\n0,1\nsoon,1\n2,1\n", want: `line 3 has "soon"`},
		{text: usual + "\n0,1\n1,inf\n2,1\n", want: `line 3 has "inf"`},
		{text: usual + "\n0,1\n#DIV/0!,1\n2,1\n", want: `line 3 has "#DIV/0!"`},
		{text: usual + "\n5,1\n5,1\n", want: "two different times"},
		{text: pyMonsoon(0, 20, "%v,1,4,") + pyMonsoon(0, 20, "%v,1,4,"), want: "line 23 goes back in time: if the meter started again, choose with --capture 1 to 2"},
		{text: steady(usual, "%g,1", 9, 0, 1), options: Options{Capture: 2}, want: "has 1 capture"},
		{text: string(compressed(gzip.NewWriter, []byte(steady(usual, "%g,1", 900, 0, 1)))[:200]), want: "cut short"},
	} {
		if _, err := readText(t, c.text, c.options); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "log.csv: ") {
			t.Errorf("%.60q gave %v, want %q", c.text, err, c.want)
		}
	}
}

func TestTroubleIsFlagged(t *testing.T) {
	// between has a row for each of n steps, but for those from one index to another, which have other text or none.
	between := func(header, format string, n int, step float64, from, to int, other string) string {
		return rows(header, n, func(i int, x float64) string {
			if i < from || i >= to {
				return fmt.Sprintf(format, x*step)
			} else if other == "" {
				return ""
			}
			return fmt.Sprintf(other, x*step)
		})
	}
	for _, c := range []struct {
		text, warning string
		gaps          []Interval
		joules        float64
	}{
		{between("Timestamp(ms),Power(uW)", "%.2f,1e6", 1000, 0.01, 500, 501, ""), "a gap of 2e-05 s", []Interval{{0.00499, 0.00501}}, 0.01},
		{between("time_s,power_w", "%g,1", 40, 0.25, 10, 20, ""), "a gap of 2.75 s, at 2.250 s", []Interval{{2.25, 5}}, 10},
		{between("time_s,current_a,voltage_v", "%g,0.25,4", 40, 0.25, 10, 20, "%g,NaN,"), "no reading in 10 rows", []Interval{{2.25, 5}}, 10},
		{between("time_s,power_w", "%g,1", 40, 0.25, 8, 9, "%g,65535"), "implausible", []Interval{{2, 2.25}}, 10},
		{between("time_s,power_w", "%g,1", 40, 0.25, 8, 12, "%g,-2"), "charging in a period of 1 s, at 2.000 s", []Interval{{2, 3}}, 7},
		{steady("time_s,power_w", "%g,1000", 10, 0, 1), "1e+03 W, which is implausible", nil, 1e4},
		{steady("time_s,power_mw", "%g,1", 10, 0, 1), "0.001 W, which is implausible", nil, 0.01},
		{rows("time_s,energy_j", 41, func(i int, x float64) string { return fmt.Sprintf("%g,%d", x, i%30) }), "a gap of 1 s", []Interval{{29, 30}}, 40},
		{
			rows("time_s,current_now,voltage_now", 100, func(i int, x float64) string { return fmt.Sprintf("%g,%d,4000000", x/10, -200000-i/10%2*100000) }),
			"changes only every 1.1 s", nil, 10,
		},
	} {
		l, err := readText(t, c.text, Options{})
		if err != nil {
			t.Errorf("%s: %v", c.warning, err)
			continue
		}
		total := l.Energy(l.Start(), l.End())
		if diff := cmp.Diff(c.gaps, l.Gaps, cmpopts.EquateApprox(0, 1e-9)); diff != "" || !strings.Contains(strings.Join(l.Warnings, "\n"), c.warning) || !near(total, c.joules) {
			t.Errorf("%g J and %q, want %g J and %q; gaps (-want +got):\n%s", total, l.Warnings, c.joules, c.warning, diff)
		}
		for _, gap := range l.Gaps {
			if l.Covers(l.Start(), gap.To) || !l.Covers(l.Start(), gap.From) || !l.Covers(gap.To, l.End()) || l.Covers(gap.To, l.End()+1) {
				t.Errorf("%s: Covers is wrong about %v", c.warning, gap)
			}
		}
	}
}

func TestRowsThatShareAStampAreSpreadOut(t *testing.T) {
	l, err := readText(t, "Time(ms),Main(mA),Main Voltage(V),\n0,100,1,\n0,200,2,\n0.01,300,3,\n0.01,400,4,\n0.02,500,5,\n0.02,600,6,\n", Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []float64{0.1, 0.4, 0.9, 1.6, 2.5, 3.6} {
		if from := float64(i) * 0.005; !near(l.Energy(from, from+0.005)/0.005, want) {
			t.Errorf("sample %d has %g W, want %g", i, l.Energy(from, from+0.005)/0.005, want)
		}
	}
}

func TestNumbersAreReadAsByStrconv(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?\d{1,22}(\.\d{0,25})?([eE]-?\d\d?)?`).Draw(t, "text")
		want, _ := strconv.ParseFloat(text, 64)
		for _, mark := range []string{".", ","} {
			n := numbers{mark[0]}
			if got, err := n.read([]byte(strings.Replace(text, ".", mark, 1))); err != nil || math.Abs(got-want) > 3e-16*math.Abs(want) {
				t.Errorf("got %v, %v with %q; want %v", got, err, mark, want)
			}
		}
	})
}

func TestPlainRowsAreReadAsOthersAre(t *testing.T) {
	cell := rapid.OneOf(rapid.StringMatching(`-?\d{1,12}(\.\d{0,9})?`), rapid.StringMatching(`[-\d./:e "#é,]{0,4}`))
	bare := regexp.MustCompile(`^(-?\d{1,9}(\.\d*)?,){3,4}$`)
	rapid.Check(t, func(t *rapid.T) {
		line := strings.Join(rapid.SliceOfN(cell, 2, 5).Draw(t, "cells"), ",")
		in := &lines{rest: []byte(line + rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end") + "7")}
		needed := []int{rapid.IntRange(0, 1).Draw(t, "first"), 2}
		plain := (&table{header: &header{separator: ',', columns: make([]column, 4)}}).plainRows(needed, '.')
		if !plain.next(in) {
			if bare.MatchString(line + ",") {
				t.Fatal("a plain row is left unread")
			}
			return
		}
		cells := split(nil, []byte(line), ',')
		if string(in.rest) != "7" || in.number != 1 || len(cells) > 4 || isComment([]byte(line)) {
			t.Fatalf("it read %d lines, and left %q", in.number, in.rest)
		}
		for _, i := range needed {
			if want, err := (&numbers{'.'}).read(cellAt(cells, i)); err != nil || plain.cells[i] != want {
				t.Errorf("cell %d is %v, want %v (%v)", i, plain.cells[i], want, err)
			}
		}
	})
}

func TestSheet(t *testing.T) {
	path := save(t, t.TempDir(), "runs.csv", "Runs; all\r\n\r\ncase;joules;note\r\n\"a;b\";1,250\r\n;;\r\nc;0,5;\"a \"\"b\"\"\"\r\n")
	s, err := ReadSheet(path, func(cells []string) bool { return slices.Contains(cells, "joules") })
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]Row{{4, []string{"a;b", "1,250", ""}}, {6, []string{"c", "0,5", `a "b"`}}}, s.Rows); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if v, err := s.Numbers(Options{}, 1)("1,250"); v != 1.25 || err != nil {
		t.Errorf("got %v, %v", v, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range layouts {
		f.Add([]byte(c.text[:min(len(c.text), 400)]), len(c.name)%2 == 0)
	}
	head, body := madeUpTrace(false)
	f.Add(append(head, body[:500]...), false)
	f.Fuzz(func(t *testing.T, data []byte, withFlags bool) {
		r := new(reader)
		if withFlags {
			r.Options = Options{Voltage: 4, TimeUnit: "s", PowerColumns: []string{"*a*", "2"}}
		}
		found, err := r.readFile(bufio.NewReader(strings.NewReader(string(data))), int64(len(data)), "log")
		if err != nil {
			return
		}
		l, err := r.build(found)
		if err != nil {
			return
		}
		if len(l.Times) < 2 || len(l.Joules) != len(l.Times) || l.Joules[0] != 0 || !(l.Period() > 0) || !(l.MeanWatts() > 0) {
			t.Errorf("read %+v", l)
		}
	})
}

// BenchmarkRead reads ten minutes at 5 kHz.
func BenchmarkRead(b *testing.B) {
	for _, c := range []struct{ name, header, format string }{
		{"Monsoon", "Time (s),Main Avg Power (mW)", "%.4f,%.2f\n"},
		{"PyMonsoon", "Time(ms),Main(mA),Main Voltage(V),", "%v,%v,3.9873046875,\n"},
	} {
		b.Run(c.name, func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "log.csv")
			f, err := os.Create(path)
			if err != nil {
				b.Fatal(err)
			}
			out := bufio.NewWriter(f)
			_, _ = io.WriteString(out, c.header+"\n")
			for i := range 3_000_000 {
				fmt.Fprintf(out, c.format, float64(i)*0.0002, 900+100*math.Sin(float64(i)))
			}
			if out.Flush() != nil || f.Close() != nil {
				b.Fatal("the log was not written")
			}
			for b.Loop() {
				if l, err := Read(path, Options{}); err != nil || len(l.Times) != 3_000_001 {
					b.Fatal(err)
				}
			}
		})
	}
}
