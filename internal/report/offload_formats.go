package report

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/report/html"
	"github.com/dexwright/dexwright/internal/words"
)

// OffloadText writes the decisions of an app without probes.
func OffloadText(w io.Writer, o Options) error {
	out := bufio.NewWriter(w)
	o.Offload.writeText(out, o)
	return out.Flush()
}

// OffloadJSON is [OffloadText] as JSON.
func OffloadJSON(w io.Writer, o Options) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Version  int      `json:"version"`
		Warnings []string `json:"warnings"`
		Mode     string   `json:"mode"`
		*jsonOffload
		Methods []jsonMethod `json:"methods"`
	}{jsonVersion, append([]string{}, o.Offload.Warnings...), "none", o.Offload.json(), []jsonMethod{}})
}

// OffloadHTML is [OffloadText] as a page.
func OffloadHTML(w io.Writer, o Options) error {
	return html.WriteOffload(w, o.Title, o.Offload.page(), o.Offload.Warnings)
}

// HTML writes a report as one page.
func HTML(w io.Writer, r *coverage.Report, o Options) error {
	return html.WriteWith(w, r, o.Title, o.Offload.page())
}

// table words the methods that were called, for the text and the page.
func (o *Offload) table() *html.Offload {
	if o == nil {
		return nil
	}
	t := &html.Offload{Alone: o.Alone, Rows: []html.OffloadRow{},
		Columns: []string{"Local", "Remote", "Bytes sent", "Bytes received", "Est. time saved", "Est. energy saved"}}
	for _, m := range o.methods {
		if m.Local+m.Remote > 0 {
			t.Rows = append(t.Rows, m.row())
		}
	}
	local, remote := o.calls()
	t.Summary = []string{
		fmt.Sprintf("Offloading, over %s: %s ran on the phone and %s on the server, in %s of %s.", words.Count(len(o.Files), "run"),
			words.Count(local, "call"), words.Number(remote), words.Number(len(t.Rows)), words.Count(len(o.Methods), "planned method")),
		words.Printable(fmt.Sprintf("Savings are estimates, less what profiling and failures cost. Device: %s.", o.Device)),
	}
	if o.Assumed != nil {
		t.Summary = append(t.Summary, words.Printable("Assumed: "+strings.Join(o.Assumed, "; ")+"."))
	}
	return t
}

// page is the table with every method that was left.
func (o *Offload) page() *html.Offload {
	t := o.table()
	if t != nil {
		for _, line := range o.leftLines() {
			t.Summary = append(t.Summary, "Always on the phone, and not counted: "+line+".")
		}
	}
	return t
}

func (o *Offload) leftLines() (lines []string) {
	for _, m := range o.left {
		lines = append(lines, words.Printable(fmt.Sprintf("%s, as %s", coverage.JavaName(m.original), m.reason)))
	}
	return lines
}

func (m offloadedMethod) row() html.OffloadRow {
	row := html.OffloadRow{Name: words.Printable(coverage.JavaName(m.original))}
	for _, n := range []int64{m.Local, m.Remote, m.Sent, m.Received} {
		row.Cells, row.Values = append(row.Cells, words.Number(uint64(n))), append(row.Values, float64(n))
	}
	seconds, joules, known := m.Net()
	if known {
		row.Cells, row.Values = append(row.Cells, words.Measure(seconds, "s"), words.Measure(joules, "J")), append(row.Values, seconds, joules)
	} else {
		row.Cells, row.Values = append(row.Cells, "not known", "not known"), append(row.Values, 0, 0)
	}
	detail := func(format string, args ...any) {
		row.Details = append(row.Details, words.Printable(fmt.Sprintf(format, args...)))
	}
	for _, radio := range commonestFirst(m.Radios) {
		detail("%s remote over %s", words.Number(uint64(m.Radios[radio])), radio)
	}
	if m.Compressed > 0 {
		detail("%s compressed", words.Number(uint64(m.Compressed)))
	}
	if rest := m.Remote - m.Saved.Calls; rest > 0 {
		detail("%s remote with no estimate, since no call of that size was measured on the phone", words.Number(uint64(rest)))
	}
	for _, reason := range commonestFirst(m.Reasons) {
		detail("%s local: %s", words.Number(uint64(m.Reasons[reason])), reason)
	}
	return row
}

func commonestFirst(counts map[string]int64) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
}

func (o *Offload) writeText(out io.Writer, options Options) {
	t := o.table()
	fmt.Fprintln(out, strings.Join(t.Summary, "\n"))
	if len(t.Rows) > 0 {
		writeCalls(out, t, options)
	}
	if len(o.left) > 0 {
		shown := top(options, o.leftLines())
		fmt.Fprintf(out, "\nAlways on the phone, and not counted:\n  %s\n", strings.Join(shown, "\n  "))
		if rest := len(o.left) - len(shown); rest > 0 {
			fmt.Fprintf(out, "  and %s more: see --top\n", words.Number(rest))
		}
	}
}

func writeCalls(out io.Writer, t *html.Offload, options Options) {
	rows, shown := [][]string{strings.Split(strings.ToLower(strings.Join(t.Columns, "\t"))+"\tmethod", "\t")}, top(options, t.Rows)
	for _, row := range shown {
		rows = append(rows, append(row.Cells, row.Name))
	}
	writeTable(out, rows)
	if rest := len(t.Rows) - len(shown); rest > 0 {
		fmt.Fprintf(out, "  and %s more: see --top\n", words.Number(rest))
	}
	for _, row := range shown {
		fmt.Fprintf(out, "\n%s\n  %s\n", row.Name, strings.Join(row.Details, "\n  "))
	}
}

type jsonOffload struct {
	Device struct {
		Name    string   `json:"name"`
		Assumed []string `json:"assumed"`
	} `json:"offload_device"`
	Runs    int                 `json:"offload_runs"`
	Offload []jsonOffloadMethod `json:"offload"`
	Left    []jsonLeftMethod    `json:"offload_left"`
}

type jsonLeftMethod struct {
	Method string `json:"method"`
	Reason string `json:"reason"`
}

type jsonOffloadMethod struct {
	Method         string           `json:"method"`
	Obfuscated     string           `json:"obfuscated,omitempty"`
	Local          int64            `json:"local"`
	Remote         int64            `json:"remote"`
	Reasons        map[string]int64 `json:"reasons"`
	Radios         map[string]int64 `json:"radios"`
	Compressed     int64            `json:"compressed"`
	Sent           int64            `json:"bytes_sent"`
	Received       int64            `json:"bytes_received"`
	EstimatedCalls int64            `json:"estimated_calls"`
	Seconds        *float64         `json:"estimated_seconds_saved"`
	Joules         *float64         `json:"estimated_joules_saved"`
}

func (o *Offload) json() *jsonOffload {
	if o == nil {
		return nil
	}
	all := &jsonOffload{Runs: len(o.Files), Offload: []jsonOffloadMethod{}, Left: []jsonLeftMethod{}}
	for _, m := range o.left {
		all.Left = append(all.Left, jsonLeftMethod{m.original.String(), m.reason})
	}
	all.Device.Name, all.Device.Assumed = o.Device, append([]string{}, o.Assumed...)
	for _, m := range o.methods {
		j := jsonOffloadMethod{Method: m.original.String(), Local: m.Local, Remote: m.Remote, Reasons: m.Reasons, Radios: m.Radios,
			Compressed: m.Compressed, Sent: m.Sent, Received: m.Received, EstimatedCalls: m.Saved.Calls}
		if j.Method != m.Name {
			j.Obfuscated = m.Name
		}
		if seconds, joules, known := m.Net(); known {
			j.Seconds, j.Joules = &seconds, &joules
		}
		all.Offload = append(all.Offload, j)
	}
	return all
}
