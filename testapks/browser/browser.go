// Package browser lets tests use a page in headless Chromium.
package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

// A Page is a report, open in Chromium. Any message on its console, and any request for another file, fails the test.
type Page struct {
	testing.TB
	// Tab is the context for chromedp.
	Tab  context.Context
	Path string
}

// Open starts a browser, which ends with the test.
func Open(t testing.TB, path string) *Page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testapks.Tool(t, "chromium-headless-shell")),
		chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	p := &Page{t, ctx, path}
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	var watchers sync.WaitGroup
	watchers.Go(func() {
		for message, err := range messages {
			if err == nil {
				t.Errorf("the console says: %v", message)
			}
		}
	})
	watchers.Go(func() {
		for request, err := range requests {
			if err == nil && request.Request.URL != "file://"+path {
				t.Errorf("the page asked for %.200s", request.Request.URL)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		closeBrowser()
		stop()
		watchers.Wait()
	})
	p.Do(chromedp.EmulateViewport(1200, 760), chromedp.Navigate("file://"+path))
	return p
}

// Load replaces the page's file, and shows it from the start.
func (p *Page) Load(content []byte) {
	p.Helper()
	if err := os.WriteFile(p.Path, content, 0o600); err != nil {
		p.Fatal(err)
	}
	p.Visit("#")
	p.Do(chromedp.Reload())
}

// Do acts, and waits until the page shows what its address says.
func (p *Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.Tab, steps...); err != nil {
		p.Fatal(err)
	}
	Evaluate[bool](p, `(async () => {
		do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
		while (document.querySelector("main").ariaBusy === "true");
		return true;
	})()`)
}

// Evaluate returns the value of a script, into which the arguments go as JSON.
func Evaluate[T any](p *Page, format string, args ...any) T {
	p.Helper()
	for i, arg := range args {
		quoted, _ := json.Marshal(arg)
		args[i] = string(quoted)
	}
	v, err := chromedp.Run(p.Tab, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatal(err)
	}
	return v
}

// Visit goes to a fragment of the address.
func (p *Page) Visit(fragment string) {
	p.Helper()
	Evaluate[string](p, "location.hash = %s", fragment)
	p.Do()
}

// Click puts the mouse on the first element that matches and whose text starts as given.
func (p *Page) Click(selector, text string) {
	p.Helper()
	at := Evaluate[[2]float64](p, `{
		const target = [...document.querySelectorAll(%s)].find((e) => e.textContent.startsWith(%s));
		target.scrollIntoView({ block: "center", inline: "center" });
		const box = target.getClientRects()[0];
		[box.x + box.width / 2, box.y + box.height / 2];
	}`, selector, text)
	p.Do(chromedp.MouseClickXY(at[0], at[1]))
}

// Press types keys.
func (p *Page) Press(keys string) {
	p.Helper()
	p.Do(chromedp.KeyEvent(keys))
}

// Search types a query. The driver sends the slash as text even though the page has taken the key, so it is deleted.
func (p *Page) Search(query string) {
	p.Helper()
	p.Press("/" + kb.Backspace + query)
}

// Texts returns the text of every element that matches.
func (p *Page) Texts(selector string) []string {
	p.Helper()
	return Evaluate[[]string](p, `[...document.querySelectorAll(%s)].map((e) => e.textContent)`, selector)
}

// Expect checks the text of every element that matches.
func (p *Page) Expect(selector string, want ...string) {
	p.Helper()
	if diff := cmp.Diff(append([]string{}, want...), p.Texts(selector)); diff != "" {
		p.Errorf("%s (-want +got):\n%s", selector, diff)
	}
}

// ExpectIn checks a part of the text of the elements that match.
func (p *Page) ExpectIn(selector, want string) {
	p.Helper()
	if got := strings.Join(p.Texts(selector), "\n"); !strings.Contains(got, want) {
		p.Errorf("%s lacks %q:\n%.2000s", selector, want, got)
	}
}
