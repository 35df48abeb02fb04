package write

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/glob"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/offload"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/planned"
)

var update = flag.Bool("update", false, "rewrite the expected files in testdata")

const str = "Ljava/lang/String;"

// A maker makes an app whose methods do nothing, so that a test can state their verdicts.
type maker struct {
	*testing.T
	file dexfmt.File
}

func newMaker(t *testing.T) *maker {
	return &maker{t, dexfmt.File{Version: 39, Pool: new(dexfmt.Pool)}}
}

func (k *maker) class(name string) {
	pool := k.file.Pool
	k.file.Classes = append(k.file.Classes, &dexfmt.Class{Pool: pool, Type: pool.AddType(name), Super: pool.AddType("Ljava/lang/Object;"), SourceFile: dexfmt.NoString})
}

func (k *maker) field(access dexfmt.Access, name, typ string) {
	c := k.file.Classes[len(k.file.Classes)-1]
	c.Fields = append(c.Fields, dexfmt.Field{ID: c.Pool.AddField(c.Pool.Type(c.Type), name, typ), Access: access})
}

func (k *maker) method(access dexfmt.Access, name string, params ...string) {
	c := k.file.Classes[len(k.file.Classes)-1]
	m, ins := dexfmt.Method{ID: c.Pool.AddMethod(c.Pool.Type(c.Type), name, "V", params...), Access: access}, len(params)
	if access&dexfmt.Static == 0 {
		ins++
	}
	insns := []dexfmt.Insn{{Op: dexfmt.NegInt}, {Op: dexfmt.ReturnVoid}} // An empty method is never a root.
	if err := m.SetCode(&dexfmt.Code{Pool: c.Pool, Registers: ins + 1, Ins: ins, Insns: insns}); err != nil {
		k.Fatal(err)
	}
	c.Methods = append(c.Methods, m)
}

func (k *maker) plan() (*apk.App, *offload.Plan) {
	images, err := k.file.Encode()
	if err != nil {
		k.Fatal(err)
	}
	return planned.App(k.T, store(k.T, "made.dex", images[0].Data))
}

func store(t *testing.T, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// hello is the class of FREEME's Figure 4.5, with each further kind of state and a blocked chain.
func hello(t *testing.T) (*apk.App, *offload.Plan) {
	const class = "Ledu/usc/freeme/Hello;"
	k := newMaker(t)
	k.class(class)
	k.field(dexfmt.Static, "b", str)
	k.field(dexfmt.Static, "table", "[I")
	k.field(0, "c", str)
	k.field(0, "next", class)
	k.field(0, "items", "Ljava/util/List;")
	k.method(0, "m", str)
	k.method(0, "m1", str)
	k.method(0, "m2", str)
	k.method(dexfmt.Static, "m3", str)
	k.method(0, "walk", "[[I", "I")
	k.method(0, "show")
	k.class("Landroidx/camera/Lens;")
	k.method(dexfmt.Static, "open")
	k.method(dexfmt.Static, "focus")
	app, p := k.plan()
	p.Graph.Package = "edu.usc.freeme"
	open, camera := p.Graph.Method("Landroidx/camera/Lens;->open()V"), "Landroid/hardware/Camera;->open()Landroid/hardware/Camera;"
	p.Verdicts[open.ID].Block = &offload.Block{Cause: camera, Reason: offload.Hardware}
	for name, v := range map[string]offload.Verdict{
		"m(" + str + ")V":  {State: offload.State{Reads: []string{"arg0", "this.c"}}},
		"m1(" + str + ")V": {State: offload.State{Reads: []string{class + "->b:" + str, "arg0"}}},
		"m2(" + str + ")V": {State: offload.State{NativeReads: []string{"libmyjni.so+0x4b14", "libmyjni.so+0x4bd4"}, NativeWrites: []string{"libmyjni.so+0x4b14"}}},
		"m3(" + str + ")V": {State: offload.State{Reads: []string{class + "->b:" + str, "arg0"}}},
		"walk([[II)V": {State: offload.State{
			Reads: []string{"arg0[][]", "this.items.*", "this.next.c"}, Writes: []string{"arg0[][]", "this.next.next"}, Remade: []string{class + "->table:[I"},
		}},
		"show()V": {Block: &offload.Block{Next: open, Cause: camera, Reason: offload.Hardware}},
	} {
		m := p.Graph.Method(class + "->" + name)
		p.Verdicts[m.ID], m.Reachable = v, true
	}
	p.Verdicts[p.Graph.Method(class+"->m1("+str+")V").ID].Calls = []*callgraph.Method{p.Graph.Method(class + "->m3(" + str + ")V")}
	return app, p
}

func render(t *testing.T, write func(io.Writer, *Report) error, app *apk.App, p *offload.Plan, o Options) []byte {
	t.Helper()
	r, err := NewReport(app, p, o)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func only(t *testing.T, patterns ...string) *glob.Set {
	set, err := glob.Compile(patterns)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// Other programs read v1.json's fields: a change other than an addition needs a new version.
func TestFormats(t *testing.T) {
	app, p := hello(t)
	names, err := mapping.ReadFile(store(t, "mapping.txt", []byte(
		"org.Greeting -> edu.usc.freeme.Hello:\n    org.Greeting link -> next\n    int[] TABLE -> table\n    void visit(int[][],int) -> walk\n")))
	if err != nil {
		t.Fatal(err)
	}
	for name, got := range map[string][]byte{
		"v1.json":     render(t, WriteJSON, app, p, Options{}),
		"v1.xml":      render(t, WriteXML, app, p, Options{}),
		"summary.txt": render(t, WriteText, app, p, Options{Title: "hello.apk", Top: 3}),
		"methods.txt": render(t, WriteText, app, p, Options{Methods: only(t, "#show", "#m1", "#m3", "org.Greeting#visit"), Mapping: names}),
	} {
		path := filepath.Join("testdata", name)
		if *update {
			if err := os.WriteFile(path, got, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if diff := cmp.Diff(string(want), string(got)); err != nil || diff != "" {
			t.Errorf("%s (-want +got): %v\n%s", name, err, diff)
		}
	}
}

// oddNames are no Java names, but a dex file can hold them.
var oddNames = []string{`"><img src=x onerror=alert&lpar;1&rpar;>`, "]]>&amp'\\", "</script>", "__proto__", "é\u2028字", "\x1b\x01\uffff\n"}

func odd(t *testing.T) (*apk.App, *offload.Plan) {
	k := newMaker(t)
	k.class("L<b>&/\"A;")
	for _, name := range oddNames {
		k.method(0, name)
	}
	app, p := k.plan()
	p.Graph.Package, p.Graph.Warnings = oddNames[0], oddNames[:1]
	for i := range p.Verdicts {
		p.Verdicts[i].State.Reads = []string{"this." + oddNames[0], "this." + oddNames[5]}
	}
	return app, p
}

func TestOddNamesInJSONAndText(t *testing.T) {
	app, p := odd(t)
	var document struct{ Methods []struct{ Method string } }
	if err := json.Unmarshal(render(t, WriteJSON, app, p, Options{}), &document); err != nil || len(document.Methods) != len(oddNames) {
		t.Fatal(document, err)
	}
	for _, m := range document.Methods {
		if p.Graph.Method(m.Method) == nil {
			t.Errorf("the app has no method %q", m.Method)
		}
	}
	if text := render(t, WriteText, app, p, Options{}); bytes.ContainsAny(text, "\x1b\x01") || !bytes.Contains(text, []byte(`\x1b\x01`)) {
		t.Errorf("control characters are not escaped: %q", text)
	}
}

func TestXMLByXmllint(t *testing.T) {
	query := func(app *apk.App, p *offload.Plan, xpath string) string {
		return strings.TrimSpace(testapks.Run(t, "xmllint", "--nonet", "--xpath", xpath, store(t, "plan.xml", render(t, WriteXML, app, p, Options{}))))
	}
	app, p := hello(t)
	if got := query(app, p, `string(/package/method[starts-with(@name, "m(")]/params[@id="0" and @contains="1"]/field/@type)`); got != "java.lang.String" {
		t.Errorf("m needs a field of the type %q", got)
	}
	app, p = odd(t)
	if got, want := query(app, p, "concat(count(//method), /package/@name, //method/@class)"), "6"+oddNames[0]+`<b>&."A`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
