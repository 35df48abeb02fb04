package show

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/dexwright/dexwright/internal/vertical/join"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/testapks/browser"
)

func TestPage(t *testing.T) {
	p := browser.Open(t, save(t, "profile.html", render(t, example(), Options{Energy: &join.Energy{}}, (*View).HTML)))
	p.Expect(".tile strong", "25.0%", "10.0%", "25.0%", "40.0%")
	p.ExpectIn(".tile small", "400 ms · 80 mJ")
	p.Expect("#causes a", "com.x.Tree.save(I)V", "com.x.Tree.walk", "okio.Sink.<init>")
	p.Click("#causes th button", "runtime")
	p.Expect("#causes tr:first-child a", "com.x.Tree.walk")
	p.Expect("#paths a", "path 0")
	p.ExpectIn("#jni", "FindClassseen and predicted3")
	p.ExpectIn("#methods", awkward)
	p.ExpectIn(".box", awkward)
	p.Expect("main img")

	box := func(name string) string {
		return browser.Evaluate[string](p, `{
			const box = [...document.querySelectorAll(".box")].find((b) => b.ariaLabel === %s);
			Math.round(100 * box.offsetWidth / box.parentNode.offsetWidth) + " " + getComputedStyle(box).backgroundColor;
		}`, name)
	}
	if got := box("vfs_write"); got != "40 rgb(245, 151, 122)" {
		t.Errorf("the kernel's box is %s", got)
	}

	// A zoom is kept in the address.
	p.Click(".box", "Tree.save()V")
	zoomed := []string{"all", "android.os.Looper.loop", "com.x.Tree.save()V", "okio.Sink.<init>", "write"}
	p.Expect(".box", zoomed...)
	p.Visit(browser.Evaluate[string](p, "location.hash") + "&x=1")
	p.Expect(".box", zoomed...)

	p.Press("f" + kb.Escape + kb.ArrowDown + kb.ArrowRight)
	p.Expect(".status strong, .status a", "10.0% · 100 ms", "pool-1 (10)")
	p.Press(kb.ArrowDown + kb.Enter)
	p.Expect(".box", "all", "pool-1 (10)", "[libz.so]", awkward)

	p.Press("b")
	p.Press("f" + kb.ArrowDown + kb.ArrowRight + kb.ArrowDown)
	p.Expect(".status strong, .status a", "20.0% · 200 ms", "com.x.Tree.walk")

	p.Search("tree#WALK")
	p.Expect(".fact", "1 found", "self 25.0%", "total 75.0%")
	p.Expect(".direction[aria-current]", "Bottom-up")
	p.Expect(".marked", "Tree.walk", "Tree.walk", "Tree.walk", "Tree.walk", "com.x.Tree.walk")

	p.Press(kb.Escape)
	p.Search("libc.so")
	p.Click("#methods a", "write")
	p.Expect(".box", "write", "vfs_write")
	p.Press("b")
	if got := box("okio.Sink.<init>"); got != "27 rgb(127, 209, 155)" {
		t.Errorf("the caller's box is %s", got)
	}

	p.Visit("#box=999&zoom=x.1")
	p.Expect("h1", "perf.data")

	p.Load([]byte(render(t, wideAndDeep(), Options{}, (*View).HTML)))
	p.ExpectIn(".status", "Zoom in")
	p.ExpectIn("#methods", "Count")
	if n := len(p.Texts("main *")); n > 5000 {
		t.Errorf("a large profile has %d elements", n)
	}
}

// wideAndDeep has 20,000 stacks, and one of 5,000 frames.
func wideAndDeep() *sampled.Profile {
	p := &sampled.Profile{Events: []sampled.Event{{Name: "cycles"}}, Threads: []sampled.Thread{{Name: "main"}}}
	var deep []sampled.FrameID
	for i := range 20000 {
		id := p.AddFrame(sampled.Frame{Layer: sampled.Native, Name: fmt.Sprint("f", i)})
		p.Samples = append(p.Samples, sampled.Sample{Period: 1, Stack: p.AddStack([]sampled.FrameID{id, id / 100})})
		deep = append(deep, id%3)
	}
	p.Samples = append(p.Samples, sampled.Sample{Period: 1000, Stack: p.AddStack(deep[:5000])})
	return p
}
