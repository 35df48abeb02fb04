package write

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload/planfile"
)

// WriteJSON writes one object, with a line for each root and each method.
func WriteJSON(w io.Writer, r *Report) error {
	out := bufio.NewWriterSize(w, 1<<16)
	fmt.Fprintf(out, `{"version":%d,"package":%s,"fingerprint":%q,`, planfile.Version, appendQuoted(nil, r.plan.Graph.Package), r.fingerprint)
	if r.options.Original != "" {
		fmt.Fprintf(out, `"original":%s,`, appendQuoted(nil, r.options.Original))
	}
	if !r.options.Analysis.IsDefault() {
		analysis, _ := json.Marshal(r.options.Analysis) // Any strings can be encoded.
		fmt.Fprintf(out, `"analysis":%s,`, analysis)
	}
	fmt.Fprint(out, "\n"+`"roots":[`)
	var line []byte
	for i, root := range r.roots {
		line = appendQuoted(append(startEntry(line, i), `{"method":`...), root.Method.Name)
		line = fmt.Appendf(line, `,"rank":%d,"work":%.0f,"measured":%t,"calls":%d,"bytes":%d,"score":%v}`,
			root.place, root.Work, root.Calls > 0, root.Calls, root.Bytes, math.Round(root.Score()*1000)/1000)
		_, _ = out.Write(line) // Flush reports an error.
	}
	fmt.Fprint(out, "],\n\"methods\":[")
	for i, m := range r.methods {
		line = r.appendMethod(startEntry(line, i), m)
		_, _ = out.Write(line)
	}
	fmt.Fprintln(out, "]}")
	return out.Flush()
}

func startEntry(line []byte, i int) []byte {
	if i == 0 {
		return append(line[:0], '\n')
	}
	return append(line[:0], ",\n"...)
}

// appendMethod does without reflection, as a large app's methods come to a hundred megabytes.
func (r *Report) appendMethod(line []byte, m *callgraph.Method) []byte {
	flag := func(key string, value bool) { line = strconv.AppendBool(appendKey(line, key), value) }
	list := func(key string, items []string) {
		line = append(appendKey(line, key), '[')
		for i, item := range items {
			if i > 0 {
				line = append(line, ',')
			}
			line = appendQuoted(line, item)
		}
		line = append(line, ']')
	}
	v := r.verdict(m)
	line = appendQuoted(append(line, `{"method":`...), m.Name)
	if r.options.Mapping != nil {
		line = appendQuoted(appendKey(line, "original"), r.original(m.Name))
	}
	flag("offloadable", v.Block == nil)
	flag("root", r.place[m.ID] > 0)
	for _, mark := range r.marks(m) {
		flag(mark, true)
	}
	flag("reachable", m.Reachable)
	flag("library", r.library[m.Class])
	if v.Block != nil {
		line = appendQuoted(appendKey(line, "reason"), string(v.Block.Reason))
		list("blocked_by", r.plan.Chain(m))
		return append(line, `,"reads":[],"writes":[]}`...)
	}
	list("blocked_by", nil)
	list("reads", v.State.Reads)
	list("writes", v.State.Writes)
	list("native_reads", v.State.NativeReads)
	list("native_writes", v.State.NativeWrites)
	list("remade", v.State.Remade)
	return append(line, '}')
}

func appendKey(line []byte, key string) []byte {
	return append(append(append(line, `,"`...), key...), `":`...)
}

func appendQuoted(line []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			var quoted bytes.Buffer
			e := json.NewEncoder(&quoted)
			e.SetEscapeHTML(false)
			_ = e.Encode(text) // Any string can be encoded.
			return append(line, bytes.TrimSpace(quoted.Bytes())...)
		}
	}
	return append(append(append(line, '"'), text...), '"')
}
