package callgraph

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

const jsonVersion = 1

type jsonEntry struct {
	Method string `json:"method"`
	Why    string `json:"why"`
}

type jsonUnknown struct {
	PC     int32  `json:"pc"`
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
}

type jsonMiss struct {
	Method string `json:"method"`
	Kind   string `json:"kind"`
}

type jsonRecording struct {
	Ran      int        `json:"ran"`
	MissRate float64    `json:"miss_rate"`
	Missed   []jsonMiss `json:"missed"`
}

// marshal leaves the ">" of a name as it is. It cannot fail on the types of this package.
func marshal(v any) []byte {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v)
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}

func separator(i int, text string) string {
	if i == 0 {
		return text
	}
	return "," + text
}

// WriteJSON writes one object, with a line for each entry point and method. docs/callgraph.md lists the fields.
func WriteJSON(w io.Writer, v View) error {
	g, out := v.Graph, bufio.NewWriterSize(w, 1<<16)
	fmt.Fprintf(out, `{"version":%d,"algorithm":"%v","package":%s,"abi":%s,"summary":%s,`,
		jsonVersion, g.Algorithm, marshal(g.Package), marshal(g.ABI), marshal(g.summary()))
	if r := v.Recording; r != nil {
		recording := jsonRecording{r.Ran, r.MissRate(), []jsonMiss{}}
		for _, miss := range r.Missed {
			recording.Missed = append(recording.Missed, jsonMiss{miss.Method.Name, miss.Kind})
		}
		fmt.Fprintf(out, "\n\"recording\":%s,", marshal(recording))
	}
	fmt.Fprint(out, "\n\"entries\":[")
	for i, e := range g.Entries {
		fmt.Fprintf(out, "%s%s", separator(i, "\n"), marshal(jsonEntry{e.Method.Name, e.Why}))
	}
	fmt.Fprint(out, "],\n\"methods\":[")
	m := methodWriter{out, v, newEdgeLister(g), make([][]byte, len(g.Methods))}
	for i, method := range v.listed() {
		fmt.Fprint(out, separator(i, "\n"))
		m.write(method)
	}
	fmt.Fprint(out, "],\n\"groups\":[")
	for i, group := range m.edges.groups {
		fmt.Fprint(out, separator(i, "\n["))
		for j, method := range group {
			m.writeName(j, method)
		}
		fmt.Fprint(out, "]")
	}
	fmt.Fprint(out, "]}\n")
	return out.Flush()
}

// A methodWriter quotes each name once, since most are written many times.
type methodWriter struct {
	*bufio.Writer
	View
	edges  *edgeLister
	quoted [][]byte // by ID
}

func (w methodWriter) name(m *Method) []byte {
	if w.quoted[m.ID] == nil {
		w.quoted[m.ID] = marshal(m.Name)
	}
	return w.quoted[m.ID]
}

// writeName writes the ith element of a list.
func (w methodWriter) writeName(i int, m *Method) {
	_, _ = w.WriteString(separator(i, "")) // Flush reports the error.
	_, _ = w.Write(w.name(m))
}

func (w methodWriter) write(m *Method) {
	fmt.Fprintf(w, `{"method":%s,"reachable":%t,"calls":[`, w.name(m), m.Reachable)
	calls, groups := w.edges.of(m)
	for i, e := range calls {
		w.writeName(i, e.to)
	}
	fmt.Fprint(w, "]")
	if groups != nil {
		fmt.Fprintf(w, `,"groups":%s`, marshal(groups))
	}
	var unknown []jsonUnknown
	for _, site := range m.Sites {
		if site.Unknown != "" {
			unknown = append(unknown, jsonUnknown{site.PC, site.Kind.String(), site.Unknown})
		}
	}
	if unknown != nil {
		fmt.Fprintf(w, `,"unknown":%s`, marshal(unknown))
	}
	if m.Broken != "" {
		fmt.Fprintf(w, `,"broken":%s`, marshal(m.Broken))
	}
	if w.Recording != nil {
		fmt.Fprintf(w, `,"ran":%t`, w.Recording.Counts[m.ID].Sites != nil)
	}
	fmt.Fprint(w, "}")
}
