package jni

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/dexwright/dexwright/elfarm"
)

const jsonVersion = 1

type jsonLibrary struct {
	ABI     string `json:"abi"`
	Library string `json:"library"`
	Path    string `json:"path"`
	Size    int    `json:"size"`
}

type jsonSkipped struct {
	ABI    string `json:"abi"`
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

type jsonPlace struct {
	Library string `json:"library"`
	Address uint64 `json:"address"`
}

type jsonNative struct {
	Method string `json:"method"`
	ABI    string `json:"abi"`
	jsonPlace
	Binding    string     `json:"binding"`
	Declared   bool       `json:"declared"`
	Analysed   bool       `json:"analysed"`
	JNI        []string   `json:"jni"`
	Uses       []jsonUse  `json:"uses"`
	Imports    []string   `json:"imports"`
	Syscalls   []string   `json:"syscalls"`
	Reads      jsonMemory `json:"reads"`
	Writes     jsonMemory `json:"writes"`
	Unresolved int        `json:"unresolved"`
	Limited    bool       `json:"limited"`
}

type jsonUse struct {
	Function string `json:"function"`
	Name     string `json:"name"`
}

type jsonMemory struct {
	Globals []jsonGlobal `json:"globals"`
	Heap    []jsonPlace  `json:"heap"`
	Unknown bool         `json:"unknown"`
}

type jsonGlobal struct {
	jsonPlace
	Symbol string `json:"symbol"`
}

type jsonUnbound struct {
	Method string `json:"method"`
	ABI    string `json:"abi"`
}

type jsonReach struct {
	From   []string `json:"reached_from"`
	OnLoad bool     `json:"on_load"`
}

type jsonCall struct {
	ABI string `json:"abi"`
	jsonPlace
	Function string   `json:"function"`
	Names    []string `json:"names"`
	jsonReach
}

type jsonUnresolved struct {
	ABI string `json:"abi"`
	jsonPlace
	jsonReach
}

type jsonLimit struct {
	ABI string `json:"abi"`
	jsonPlace
	Reason string `json:"reason"`
}

// WriteJSON writes all of a report, one entry a line. docs/jni.md lists the fields.
func WriteJSON(w io.Writer, r *Report) error {
	d := &document{out: bufio.NewWriter(w)}
	fmt.Fprintf(d.out, `{"version":%d`, jsonVersion)
	listByABI(d, "libraries", r, func(a *ABI) []Library { return a.Libraries }, func(abi string, l Library) any {
		return jsonLibrary{abi, l.Name, l.Path, l.Size}
	})
	d.list("not_analysed", func(add func(any)) {
		for _, s := range r.Skipped {
			add(jsonSkipped{s.ABI, s.Path, s.Reason})
		}
	})
	listByABI(d, "natives", r, func(a *ABI) []elfarm.Native { return a.Natives }, nativeJSON)
	listByABI(d, "unbound", r, func(a *ABI) []string { return a.Unbound }, func(abi, method string) any {
		return jsonUnbound{method, abi}
	})
	listByABI(d, "calls", r, func(a *ABI) []elfarm.Call { return a.Calls }, func(abi string, c elfarm.Call) any {
		return jsonCall{abi, jsonPlace(c.Place), c.Function, orEmpty(c.Names), reachJSON(c.Reach)}
	})
	listByABI(d, "unresolved", r, func(a *ABI) []elfarm.Unresolved { return a.Unresolved }, func(abi string, u elfarm.Unresolved) any {
		return jsonUnresolved{abi, jsonPlace(u.Place), reachJSON(u.Reach)}
	})
	listByABI(d, "limits", r, func(a *ABI) []elfarm.Limit { return a.Limits }, func(abi string, l elfarm.Limit) any {
		return jsonLimit{abi, jsonPlace(l.Place), l.Reason}
	})
	if d.err != nil {
		return d.err
	}
	fmt.Fprintln(d.out, "}")
	return d.out.Flush()
}

// A document is written entry by entry, because that of a large library would double the memory in use.
type document struct {
	out *bufio.Writer
	err error
}

func (d *document) list(key string, fill func(add func(any))) {
	fmt.Fprintf(d.out, ",\n%q:[", key)
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	separator := "\n"
	fill(func(entry any) {
		line.Reset()
		if d.err == nil {
			d.err = encoder.Encode(entry)
		}
		fmt.Fprintf(d.out, "%s%s", separator, bytes.TrimSpace(line.Bytes()))
		separator = ",\n"
	})
	fmt.Fprint(d.out, "]")
}

func listByABI[T any](d *document, key string, r *Report, items func(*ABI) []T, entry func(abi string, item T) any) {
	d.list(key, func(add func(any)) {
		for i := range r.ABIs {
			for _, item := range items(&r.ABIs[i]) {
				add(entry(r.ABIs[i].Name, item))
			}
		}
	})
}

func nativeJSON(abi string, n elfarm.Native) any {
	binding := "export"
	if n.Registered {
		binding = "registered"
	}
	return jsonNative{
		Method: n.Method, ABI: abi, jsonPlace: jsonPlace(n.Place), Binding: binding, Declared: n.Declared, Analysed: n.Analysed,
		JNI: orEmpty(n.JNI), Uses: convert(n.Uses, func(u elfarm.Use) jsonUse { return jsonUse(u) }),
		Imports: orEmpty(n.Imports), Syscalls: orEmpty(n.Syscalls), Reads: memoryJSON(n.Reads), Writes: memoryJSON(n.Writes),
		Unresolved: n.Unresolved, Limited: n.Limited,
	}
}

func memoryJSON(m elfarm.Memory) jsonMemory {
	return jsonMemory{
		Globals: convert(m.Globals, func(g elfarm.Global) jsonGlobal { return jsonGlobal{jsonPlace(g.Place), g.Symbol} }),
		Heap:    convert(m.Heap, func(p elfarm.Place) jsonPlace { return jsonPlace(p) }),
		Unknown: m.Unknown,
	}
}

func reachJSON(r elfarm.Reach) jsonReach { return jsonReach{orEmpty(r.From), r.OnLoad} }

func orEmpty(list []string) []string {
	if list == nil {
		return []string{}
	}
	return list
}

// convert never returns nil, which JSON would show as null.
func convert[A, B any](list []A, f func(A) B) []B {
	converted := make([]B, len(list))
	for i, item := range list {
		converted[i] = f(item)
	}
	return converted
}
