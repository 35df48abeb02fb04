package html

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/profile"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/browser"
	"github.com/dexwright/dexwright/testapks/recorded"
)

const (
	calculator = "#class=com/example/sample/Calculator"
	countBelow = "#class=com/example/sample/Primes&method=countBelow(I)I"
)

func openSample(t *testing.T, p *profile.Profile) *browser.Page {
	t.Helper()
	return browser.Open(t, save(t, recorded.Report(t, p, recorded.Path("sample/src")), "sample.apk"))
}

func TestBrowsing(t *testing.T) {
	p := openSample(t, recorded.Sample(t, rewrite.Paths))
	steps := []struct {
		name string
		run  func(*browser.Page)
	}{{"from the overview to a line", toALine}, {"paths", paths}, {"sorting", sorting}, {"search", search}, {"keys", keys}, {"themes", themes}}
	for _, step := range steps {
		t.Run(step.name, func(t *testing.T) {
			p := &browser.Page{TB: t, Tab: p.Tab, Path: p.Path}
			p.Visit("#")
			step.run(p)
		})
	}
}

func toALine(p *browser.Page) {
	p.Expect("#methods tr:first-child a", "countBelow(int)")
	p.Click("#packages a", "com.example.sample")
	p.Click("#classes a", "Calculator")
	p.ExpectIn("#L11 code", "for (String word : words) {")
	p.Expect("#L11.covered .count, #L21.partial .branches, #L22.missed .count", "17", "1/2", "0")
	p.Click("#L21 a", "21")
	p.Do(chromedp.Reload())
	p.ExpectIn("#L21.selected + .detail", "Ran 2 times.")
	p.ExpectIn(".detail", "Branches of decision 1: 0 / 2")
	browser.Evaluate[bool](p, "history.back(), new Promise((resolve) => addEventListener('hashchange', () => resolve(true)))")
	p.Do()
	p.Expect("h1", "com.example.sample")
	p.Visit("#class=Absent")
	p.Expect("main p", "This report has no class named Absent.")
}

func paths(p *browser.Page) {
	p.Visit(countBelow)
	p.Expect("#paths tr:has([aria-pressed=true]) td:nth-child(n+2)", "loop → loop", "15 › 16 › 15", "193,011", "75.4%")
	p.Expect(".row.on-path .at", "15", "16")
	p.Expect(".block.on-path .times", "203K×", "193K×")
	p.Expect(".edge.on-path title", "next: 193,076 times", "goto: 193,076 times")
	p.Click("#paths td.name", "10 › 11 › 10")
	p.Click(".tabs button", "Bytecode")
	p.Do(chromedp.Reload())
	p.Expect(".block.on-path .times", "99,999×", "99,998×", "99,998×")
	p.ExpectIn(".row.on-path code", "aget-boolean")
	// Each branch names the offset of an instruction that is listed.
	offsets, branches := p.Texts(".at"), 0
	for _, text := range p.Texts(".row code") {
		if _, target, ok := strings.Cut(text, "→"); ok && slices.Contains(offsets, target) {
			branches++
		}
	}
	if branches != 5 {
		p.Errorf("%d of 5 branches lead to an instruction", branches)
	}
	p.Click("h2 button", "Widen")
	p.Expect(".wide .widen", "Narrow")
	p.Click(".block", "line 19")
	p.ExpectIn(".row.pointed code", "return")
	p.Visit("#class=com/example/sample/Session&method=evaluate(Ljava/lang/String;)Ljava/lang/String;")
	p.ExpectIn(".edge.catch", "an exception")
	p.ExpectIn("#paths", "handler → return")
}

func sorting(p *browser.Page) {
	p.Visit("#package=com/example/sample")
	p.Click("th button", "Heat")
	p.Expect("#classes tr:nth-child(-n+2) a", "Primes", "Calculator")
	p.Click("th button", "Class")
	p.Click("th button", "Class")
	p.Do(chromedp.Reload())
	p.Expect("#classes tr:nth-child(-n+2) a, th[aria-sort=descending]", "Class", "SieveService", "Session")
}

func search(p *browser.Page) {
	p.Search("calc EVAL")
	p.Expect("tbody a", "evaluate(String)")
	p.Do(chromedp.Reload())
	p.Expect("tbody a", "evaluate(String)")
	p.Search("primes")
	p.Expect("tbody a", "Primes", "countPrimes(int)", "countBelow(int)")
	p.Press(kb.Escape)
	p.Search("zzz")
	p.Expect(".fact", "No package, class or method matches.")
	p.Press(kb.Escape)
}

func keys(p *browser.Page) {
	p.Search("Calculator")
	p.Press(kb.Enter + "jk" + kb.Enter)
	p.Expect("h1", "Calculator")
	p.Press("nnp" + kb.Enter)
	p.Expect(".selected .at", "21")
	p.Press("u")
	p.Expect("h1", "com.example.sample")
}

func themes(p *browser.Page) {
	expectDark := func(want bool) {
		p.Helper()
		if red := browser.Evaluate[int](p, `Number(getComputedStyle(document.body).backgroundColor.match(/\d+/))`); red < 128 != want {
			p.Errorf("the background has %d of red, and dark should be %v", red, want)
		}
	}
	expectDark(false)
	dark := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}
	if _, err := chromedp.Call(p.Tab, emulation.SetEmulatedMedia, dark); err != nil {
		p.Fatal(err)
	}
	expectDark(true)
	p.Press("t")
	p.Do(chromedp.Reload())
	expectDark(false)
}

func TestCoverageAndTests(t *testing.T) {
	run := recorded.Sample(t, rewrite.Coverage)
	for _, m := range run.Methods {
		if m.Name == "evaluate" || m.Name == "answer" {
			m.Tests = []profile.Reach{{Test: "T#<all>", Spans: m.Blocks}, {Test: "T#first", Spans: m.Blocks[:1]}}
		}
	}
	p := openSample(t, run)
	p.Expect("th", "Package", "Missed lines", "Lines", "Branches", "Instructions", "Methods")
	p.Visit(calculator + "&line=8")
	p.Expect("#L8 .count, #L21 .count, #L22 .count", "✓", "◐", "✗")
	p.Expect(".detail li, #L13 .note", "T#<all>", "T#first", "1 test")
	p.Click("#methods a", "evaluate")
	p.Expect("#paths, .block.missed text", "line 22", "never ran")

	p = browser.Open(t, save(t, recorded.Report(t, run), "no sources"))
	p.Visit(calculator + "&line=22")
	p.ExpectIn(".selected.missed code", "new-instance")
	p.Expect("#lines tr:first-child td", "8", "T#<all>, T#first")
	p.ExpectIn(".row.missed code", `"too few operators"`)
	p.ExpectIn(".row.partial code", "switch-data {37: →")
}

func TestInlinedCode(t *testing.T) {
	p := browser.Open(t, save(t, recorded.Shrunk(t), "shop"))
	p.Visit("#class=com/example/shop/Basket&method=total()I&view=bytecode")
	p.ExpectIn(".fact", "in the app: La/a;->b()I")
	p.Click(".note a", "inlined from Prices.java:14")
	p.ExpectIn(".selected code", `item.name.startsWith("item")`)
	p.Click("#methods a", "withTax")
	p.ExpectIn("main p", "only inlined")
}

// Each would run a script or fetch something if it became markup.
const (
	hostileName = `<img src=x onerror=alert(1)>"'&amp=#%41 ${x}`
	hostileText = `</script><script>alert(1)</script><!-- <link rel=stylesheet href=x> */ "`
)

func TestNamesStayTextAndDistinct(t *testing.T) {
	run, dir := recorded.Sample(t, rewrite.Paths), t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "A.java"), []byte(strings.Repeat(hostileText+"\n", 20)), 0o600); err != nil {
		t.Fatal(err)
	}
	original := run.Methods[slices.IndexFunc(run.Methods, func(m *profile.Method) bool { return m.Name == "countBelow" })]
	names := []string{"a", "A", "aux", "__proto__", strings.Repeat("x", 299) + "y", strings.Repeat("x", 299) + "z", hostileName, "\xed\xa0\x80\u202e\n"}
	run.Methods, run.Warnings = nil, []string{hostileText}
	for _, name := range names {
		m := *original
		m.Class, m.Name, m.SourceFile = "L"+name+";", "of "+name, "A.java"
		if m.Tests = []profile.Reach{{Test: hostileText, Spans: m.Blocks}}; name == "aux" {
			m.SourceFile = hostileName + ".java"
		}
		run.Methods = append(run.Methods, &m)
	}
	names[len(names)-1] = `\xed\xa0\x80\u202e\n`
	p := browser.Open(t, save(t, recorded.Report(t, run, dir), hostileText))
	p.Expect("title, h1, .warnings li", hostileText, hostileText, hostileText)
	for _, name := range names {
		p.Visit("#package=")
		p.Visit(browser.Evaluate[string](p, `[...document.querySelectorAll("#classes a")].find((a) => a.textContent === %s).hash`, name))
		p.Expect("h1, #methods a", name, "of "+name+"(int)")
		p.Click("#methods a", "of ")
		p.Do(chromedp.Reload())
		p.Expect("h1", "of "+name+"(int)")
		if name == "aux" {
			p.ExpectIn(".fact", hostileName+".java")
		} else {
			p.Click("#L9 a", "9")
			p.Expect("#L9 code, .detail li", hostileText, hostileText)
		}
		p.Expect("main :is(img, script, link)")
		if browser.Evaluate[bool](p, "document.documentElement.scrollWidth > innerWidth") {
			t.Errorf("%s makes the page too wide", name)
		}
	}
}

func TestNoCode(t *testing.T) {
	p := browser.Open(t, save(t, recorded.Report(t, &profile.Profile{Mode: profile.Paths}), "empty"))
	p.Expect(".tile small", "none", "none", "none", "none")
	p.Search("a")
	p.Expect(".fact", "No package, class or method matches.")
}

func TestCallsAloneAreRefused(t *testing.T) {
	var out bytes.Buffer
	if err := Write(&out, recorded.Report(t, &profile.Profile{Mode: profile.Calls}), ""); err == nil || out.Len() > 0 {
		t.Errorf("wrote %d bytes, with the error %v", out.Len(), err)
	}
}

func TestSameInputSameBytes(t *testing.T) {
	run := recorded.Sample(t, rewrite.Paths)
	var pages [2]bytes.Buffer
	for i := range pages {
		if err := Write(&pages[i], recorded.Report(t, run), "sample"); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(pages[0].Bytes(), pages[1].Bytes()) {
		t.Error("the pages differ")
	}
}

func runLargeApp(t testing.TB) *profile.Profile {
	t.Helper()
	driver := filepath.Join(t.TempDir(), "driver.dex")
	testapks.Run(t, "artdex", driver, "testdata/Main.java")
	return recorded.Run(t, testapks.App(t, "appium-uiautomator2-server-v10.6.6.apk"), rewrite.Options{}, "Main", driver)
}

// BenchmarkOpening times a page until the whole file has been read and the view drawn.
func BenchmarkOpening(b *testing.B) {
	p := browser.Open(b, save(b, recorded.Report(b, runLargeApp(b)), "server"))
	for _, view := range [][2]string{{"overview", ""}, {"search", "search=json"}, {"method", "class=com/google/gson/stream/JsonReader&method=doPeek()I"}} {
		b.Run(view[0], func(b *testing.B) {
			p := &browser.Page{TB: b, Tab: p.Tab, Path: p.Path}
			p.Visit(view[1])
			for b.Loop() {
				p.Do(chromedp.Reload())
			}
		})
	}
}

func TestLargeApp(t *testing.T) {
	run := runLargeApp(t)
	p := browser.Open(t, save(t, recorded.Report(t, run), "server"))
	if info, err := os.Stat(p.Path); err != nil || info.Size() > 200*int64(len(run.Methods)) {
		t.Errorf("the page has over 200 bytes for each of %d methods: %+v, %v", len(run.Methods), info, err)
	}
	p.Visit("#search=e")
	if elements := browser.Evaluate[int](p, `document.querySelectorAll("*").length`); elements > 10_000 {
		t.Errorf("a search that finds most methods makes %d elements", elements)
	}
	p.Click("#methods .more", "Show more")
	if rows := len(p.Texts("#methods tbody tr")); rows != 220 {
		t.Errorf("%d rows are shown", rows)
	}
	p.Visit("#search=JsonReader doPeek")
	p.Click("#methods a", "doPeek()")
	p.Do(chromedp.Reload())
	p.ExpectIn(".row.on-path code", "Lcom/google/gson/stream/JsonReader;->stack")
	overlaps := browser.Evaluate[[2]int](p, `{
		const boxes = [...document.querySelectorAll(".block rect")].map((rect) => rect.getBoundingClientRect());
		const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
		[boxes.length, boxes.filter((a) => boxes.some((b) => meet(a, b))).length];
	}`)
	if overlaps[0] < 50 || overlaps[1] > 0 {
		t.Errorf("of %d blocks, %d overlap", overlaps[0], overlaps[1])
	}
}

func save(t testing.TB, r *coverage.Report, title string) string {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, r, title); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, out.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
