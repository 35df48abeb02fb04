package write

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/offload"
	"github.com/dexwright/dexwright/testapks/browser"
)

func TestPage(t *testing.T) {
	app, plan := hello(t)
	p := browser.Open(t, store(t, "plan.html", render(t, WriteHTML, app, plan, Options{Title: "hello.apk"})))
	// One browser shows each page in turn, as starting it takes longer than all the rest.
	load := func(app *apk.App, plan *offload.Plan, o Options) { p.Load(render(t, WriteHTML, app, plan, o)) }

	p.Expect(".tile small", "6 of 8 methods can be offloaded", "5 of 6 methods can be offloaded", "5 of 6 methods can be offloaded")
	p.Expect("#libraries a", "Lens.focus()")
	p.Click("#own th button", "Bytes")
	p.Click("#own a", "Hello.")
	p.Expect("h1, h2, li", "Hello.walk(int[][], int)", "Send", "arg0[][]", "this.items.*", "this.next.c",
		"Bring back", "arg0[][]", "this.next.next", "Server makes", "Ledu/usc/freeme/Hello;->table:[I")
	p.Visit("#")
	p.Click("#reasons a", "1")
	p.Expect("#methods td", "Hello.show() edu.usc.freeme", "hardware", "Camera.open()", "")
	p.Click("#methods a", "Hello.show")
	p.Do(chromedp.Reload())
	p.Expect("#chain li", "Lens.open() androidx.camera · not reachable", "Camera.open() android.hardware")
	for query, want := range map[string][]string{
		"freeme.hello#M3": {"Hello.m3(String)"}, "camera": {"Lens.focus()", "Lens.open()", "Hello.show()"}, "hardware lens": {"Lens.open()"}, "zzz": {},
	} {
		p.Search(query)
		p.Expect("#methods a", want...)
		p.Press(kb.Escape)
	}

	load(app, plan, Options{Methods: only(t, "#show")})
	p.Click(".tile a", "All code")
	p.Expect("#methods a", "Hello.show()")
	p.Click("#methods a", "Hello.show")
	p.Click("#chain a", "Lens.open")
	p.Expect("#chain li", "Camera.open() android.hardware")

	load(app, plan, Options{Methods: only(t, "#m1")})
	p.Click("#own a", "Hello.m1")
	p.Click("#calls a", "Hello.m3")
	p.Expect("h1, li", "Hello.m3(String)", "Ledu/usc/freeme/Hello;->b:"+str, "arg0")

	app, plan = odd(t)
	load(app, plan, Options{Title: oddNames[0]})
	p.Expect("title, h1, .warnings li", oddNames[0], oddNames[0], oddNames[0])
	for _, name := range oddNames {
		p.Visit("#")
		p.Click("#own a", `"A.`+name)
		p.Expect("h1, li:first-child", `"A.`+name+"()", "this."+oddNames[0])
		p.Expect("main :is(img, script, b)")
	}

	app, plan = many(t)
	load(app, plan, Options{})
	p.Visit("#search=work")
	p.Expect(".fact", "30,000 methods")
	if elements := browser.Evaluate[int](p, `document.querySelectorAll("*").length`); elements > 5000 {
		t.Errorf("a search that finds every method makes %d elements", elements)
	}
	p.Visit("#search=C299.work99")
	p.Click("#methods a", "C299")
	if got := p.Texts("li"); !slices.Equal(got, []string{"this.Lp/C299;->work99()V"}) {
		t.Errorf("the last method has the state %q", got)
	}
}

func many(t *testing.T) (*apk.App, *offload.Plan) {
	k := newMaker(t)
	for c := range 300 {
		k.class(fmt.Sprintf("Lp/C%d;", c))
		for m := range 100 {
			k.method(0, fmt.Sprint("work", m))
		}
	}
	app, p := k.plan()
	for i := range p.Verdicts {
		p.Verdicts[i].State.Reads = []string{"this." + p.Graph.Methods[i].Name}
	}
	return app, p
}
