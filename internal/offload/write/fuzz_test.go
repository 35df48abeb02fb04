package write

import (
	"encoding/binary"
	"encoding/json"
	"hash/adler32"
	"io"
	"slices"
	"testing"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload"
	"github.com/dexwright/dexwright/internal/offload/extract"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
)

// FuzzDamagedApp changes two bytes of the sample's dex. Whatever is still analysed must be written too.
func FuzzDamagedApp(f *testing.F) {
	const afterChecksum = 12
	sample := fixture.DexOf(f, testapks.Sample(f))
	for at := range uint16(40) {
		f.Add(at*211, at*149, byte(at), byte(3*at))
	}
	f.Fuzz(func(t *testing.T, first, second uint16, a, b byte) {
		dex := slices.Clone(sample)
		dex[int(first)%len(dex)], dex[int(second)%len(dex)] = a, b
		binary.LittleEndian.PutUint32(dex[afterChecksum-4:], adler32.Checksum(dex[afterChecksum:]))
		app, err := apk.Open(store(t, "damaged.dex", dex))
		if err != nil {
			return
		}
		defer app.Close()
		graph, err := callgraph.Build(t.Context(), app, callgraph.Options{})
		if err != nil {
			return
		}
		p, err := offload.Analyze(t.Context(), graph, offload.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if !json.Valid(render(t, WriteJSON, app, p, Options{})) {
			t.Error("the JSON is not valid")
		}
		for _, write := range []func(io.Writer, *Report) error{WriteText, WriteXML, WriteHTML} {
			render(t, write, app, p, Options{})
		}
		r, _ := NewReport(app, p, Options{})                 // It has succeeded above.
		_, _ = extract.Write(io.Discard, app, p, r.Chosen()) // Some damage shows only in writing.
	})
}
