// Package html writes a report as one page that needs nothing else: no other file, no server and no network.
//
// The page is the files in assets, followed by the data as pieces of gzipped JSON. The script unpacks a piece when it
// first needs it, so the overview appears while the browser is still reading the rest:
//
//	index     the totals, packages and classes
//	methods   the name and figures of each method, for the class pages and for searching
//	chunkN    the text, lines, bytecode, graphs and paths of some source files
//
// Nothing from the app is ever markup: the data is in base64, and the script makes only text nodes of it.
package html

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"

	"github.com/dexwright/dexwright/internal/parallel"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

//go:embed assets
var assets embed.FS

// scripts share one scope, and run in this order.
var scripts = []string{"dom.js", "data.js", "route.js", "table.js", "listing.js", "layout.js", "graph.js", "method.js", "pages.js", "main.js"}

// Write writes the page of a report, whose profile's code has been read. The title is usually the app's name.
func Write(w io.Writer, r *coverage.Report, title string) error {
	if r.Profile.Mode == profile.Calls {
		return errors.New("an app in mode calls records no lines: use --format pprof or perfetto, or instrument it in another mode")
	}
	s := newSite(r, title)
	ids := []string{"index", "methods"}
	contents := []func(io.Writer) error{func(w io.Writer) error { return newEncoder(w).Encode(s.index) }, s.writeMethods}
	for i, files := range s.chunks {
		ids, contents = append(ids, fmt.Sprint("chunk", i)), append(contents, func(w io.Writer) error { return writeArray(w, files, s.detail) })
	}
	pieces := make([][]byte, len(ids))
	err := parallel.For(len(ids), func(i int) (err error) {
		pieces[i], err = pack(contents[i])
		return err
	})
	if err != nil {
		return err
	}
	if err := writeFrame(w, &s.index); err != nil {
		return err
	}
	var element []byte
	for i, piece := range pieces {
		element = fmt.Appendf(element[:0], "<script type=\"text/plain\" id=\"data-%s\">", ids[i])
		element = append(base64.StdEncoding.AppendEncode(element, piece), "</script>\n"...)
		if _, err := w.Write(element); err != nil {
			return err
		}
	}
	_, err = io.WriteString(w, "</body>\n</html>\n")
	return err
}

// packers keeps compressors, each of which has about a megabyte of tables.
var packers = sync.Pool{New: func() any {
	z, _ := gzip.NewWriterLevel(nil, 7) // Only a wrong level fails.
	return z
}}

func pack(write func(io.Writer) error) ([]byte, error) {
	z := packers.Get().(*gzip.Writer)
	defer packers.Put(z)
	var packed bytes.Buffer
	z.Reset(&packed)
	err := errors.Join(write(z), z.Close())
	return bytes.Clone(packed.Bytes()), err
}

func newEncoder(w io.Writer) *json.Encoder {
	e := json.NewEncoder(w)
	e.SetEscapeHTML(false)
	return e
}

// writeArray writes an element for each item, and holds only one of them at a time.
func writeArray[T, E any](w io.Writer, items []T, element func(T) E) error {
	e := newEncoder(w)
	_, err := io.WriteString(w, "[")
	for i := 0; i < len(items) && err == nil; i++ {
		if i > 0 {
			_, err = io.WriteString(w, ",")
		}
		err = errors.Join(err, e.Encode(element(items[i])))
	}
	if err == nil {
		_, err = io.WriteString(w, "]")
	}
	return err
}

// writeFrame writes all that comes before the data, with a policy that lets only our own script and style take effect.
func writeFrame(w io.Writer, ix *index) error {
	script, style := "\"use strict\";\n"+asset(scripts...), asset("style.css")
	lines := ix.Counters
	return template.Must(template.New("page").Parse(asset("page.html"))).Execute(w, map[string]any{
		"Policy":  fmt.Sprintf("default-src 'none'; img-src data:; script-src %s; style-src %s", digest(script), digest(style)),
		"Title":   ix.Title,
		"Totals":  fmt.Sprintf("%s of %s ran.", words.Number(lines[0]), words.Count(lines[1], "line")),
		"Counted": ix.Counted,
		"Script":  template.JS(script),
		"Style":   template.CSS(style),
	})
}

// asset joins embedded files. Browsers drop the carriage returns of a Windows checkout before they take a digest.
func asset(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		data, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err)
		}
		all.Write(data)
	}
	return strings.ReplaceAll(all.String(), "\r", "")
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
