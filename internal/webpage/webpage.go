// Package webpage writes a page that needs nothing else: no other file, no server and no network.
//
// A page is a frame with a search box, sortable tables and routes, which the scripts of one kind of report fill. Its
// data follows as pieces of gzipped JSON. A piece is unpacked when it is first needed, so the overview appears while
// the browser is still reading the rest.
//
// Nothing from an app is ever markup: the data is in base64, and the scripts make only text nodes of it.
package webpage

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
)

//go:embed assets
var frame embed.FS

// A Page is what one kind of report adds to the frame.
type Page struct {
	// Title and Summary are shown even without scripts. Search is the hint in the search box.
	Title, Summary, Search string
	// Legend and Keys go in the footer.
	Legend, Keys template.HTML
	// Assets has a folder "assets" with style.css and the Scripts. Those share one scope, and run in their order.
	Assets  embed.FS
	Scripts []string
	Pieces  []Piece
}

// A Piece is the JSON that a script gets from unpack(ID). Pieces are written at the same time.
type Piece struct {
	ID    string
	Write func(io.Writer) error
}

// Value returns the piece that holds v.
func Value(id string, v any) Piece {
	return Piece{id, func(w io.Writer) error { return NewEncoder(w).Encode(v) }}
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	pieces := make([][]byte, len(p.Pieces))
	err := parallel.For(len(pieces), func(i int) (err error) {
		pieces[i], err = pack(p.Pieces[i].Write)
		return err
	})
	if err != nil {
		return err
	}
	if err := p.writeFrame(w); err != nil {
		return err
	}
	var element []byte
	for i, piece := range pieces {
		element = fmt.Appendf(element[:0], "<script type=\"text/plain\" id=\"data-%s\">", p.Pieces[i].ID)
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

// NewEncoder returns an encoder for a piece, in which markup needs no escapes.
func NewEncoder(w io.Writer) *json.Encoder {
	e := json.NewEncoder(w)
	e.SetEscapeHTML(false)
	return e
}

// writeFrame writes all that comes before the data, with a policy that lets only our own script and style take effect.
func (p *Page) writeFrame(w io.Writer) error {
	script := "\"use strict\";\n" + asset(frame, "dom.js", "unpack.js", "route.js", "table.js") + asset(p.Assets, p.Scripts...) + asset(frame, "main.js")
	style := asset(frame, "style.css") + asset(p.Assets, "style.css")
	return template.Must(template.New("page").Parse(asset(frame, "page.html"))).Execute(w, struct {
		*Page
		Policy string
		Script template.JS
		Style  template.CSS
	}{p, fmt.Sprintf("default-src 'none'; img-src data:; script-src %s; style-src %s", digest(script), digest(style)), template.JS(script), template.CSS(style)})
}

// asset joins embedded files. Browsers drop the carriage returns of a Windows checkout before they take a digest.
func asset(files embed.FS, names ...string) string {
	var all strings.Builder
	for _, name := range names {
		data, err := files.ReadFile("assets/" + name)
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
