// Package extract writes the part of an app that a server needs to run some offloadable methods.
//
// A method is kept with its code if a chosen one can reach it. A class is kept, with its supertypes and all its
// instance fields, if kept code names it or its objects may be in the state. Where leaving a method out would make a
// call fail to link, or go to an inherited method, a stub that throws takes its place.
//
// A class initialiser is kept only if it is offloadable and the server is to make what it makes. Every other static
// field starts empty, and is part of the state.
package extract

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zip"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/appcode"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload"
	"github.com/dexwright/dexwright/internal/words"
)

// Write writes a zip with the dex files, native libraries and resources that the chosen methods need, under the names
// that they have in an APK. It returns a line that says what is in it.
func Write(w io.Writer, app *apk.App, p *offload.Plan, chosen []*callgraph.Method) (summary string, err error) {
	archive := zip.NewWriter(w)
	n, err := addCode(archive, app, p, chosen, nil, false)
	if err != nil {
		return "", err
	}
	files, err := addFiles(archive, n)
	if err != nil {
		return "", err
	}
	classes := words.Number(len(n.classes)) + " classes"
	if len(n.classes) == 1 {
		classes = "1 class"
	}
	summary = fmt.Sprintf("%s in %s, for %s", words.Count(len(n.code), "method"), classes, words.Count(len(chosen), "chosen method"))
	if files > 0 {
		summary += ", and " + words.Count(files, "other file")
	}
	return summary, archive.Close()
}

// Code returns a zip with only the dex files, for the workers of dexwright serve: see watch. It also has the
// class initialisers that a phone may ask to have tried.
func Code(app *apk.App, p *offload.Plan, chosen []*callgraph.Method, tried ...*callgraph.Method) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	if _, err := addCode(archive, app, p, chosen, tried, true); err != nil {
		return nil, err
	}
	err := archive.Close()
	return out.Bytes(), err
}

func addCode(archive *zip.Writer, app *apk.App, p *offload.Plan, chosen, tried []*callgraph.Method, served bool) (*needs, error) {
	if err := check(p, chosen); err != nil {
		return nil, err
	}
	n, err := findNeeds(p, filesOf(app), chosen)
	if err != nil {
		return nil, err
	}
	if err := n.keepForTrials(tried); err != nil {
		return nil, err
	}
	images, err := encode(app, n, served)
	for i := 0; i < len(images) && err == nil; i++ {
		name := "classes.dex"
		if i > 0 {
			name = fmt.Sprintf("classes%d.dex", i+1)
		}
		err = add(archive, name, images[i].Data)
	}
	return n, err
}

func check(p *offload.Plan, chosen []*callgraph.Method) error {
	if len(chosen) == 0 {
		return errors.New("there is no offloadable method to extract")
	}
	blocked := slices.DeleteFunc(slices.Clone(chosen), func(m *callgraph.Method) bool { return p.Verdicts[m.ID].Block == nil })
	if len(blocked) == 0 {
		return nil
	}
	first, others := blocked[0], ""
	if len(blocked) > 1 {
		others = fmt.Sprintf(" (%s of the chosen are blocked)", words.Number(len(blocked)))
	}
	return fmt.Errorf("cannot extract %s, which is blocked (%s) by %s: choose only offloadable methods%s",
		first.Name, p.Verdicts[first.ID].Block.Reason, strings.Join(p.Chain(first), " -> "), others)
}

func encode(app *apk.App, n *needs, served bool) ([]*dexfmt.Image, error) {
	const lastPlainVersion = 40 // Version 41 only adds containers, which few runtimes load.
	headers, err := appcode.ReadHeaders(app)
	if err != nil {
		return nil, err
	}
	// With a pool of its own, the file gets only the entries that its classes use.
	file := dexfmt.File{Version: min(headers.Version, lastPlainVersion), Pool: new(dexfmt.Pool), Classes: n.standIns}
	for _, c := range n.graph.Classes {
		if n.classes[c] {
			def, err := n.trim(c, served)
			if err != nil {
				return nil, err
			}
			file.Classes = append(file.Classes, def)
		}
	}
	return file.Encode()
}

func add(archive *zip.Writer, name string, data []byte) error {
	fixed := time.Date(1981, 1, 1, 0, 0, 0, 0, time.UTC)
	w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: fixed})
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}
