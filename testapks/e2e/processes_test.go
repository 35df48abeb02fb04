//go:build unix

package e2e

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
)

// service starts another process of the app. Calling add has it call Cart.add, and stop kills it as Android would.
func (p *phone) service(t *testing.T) (r *run, add, stop func()) {
	t.Helper()
	r = p.process(t, "Cart.add", "Dexwright.save", "wait", "Cart.add", "wait")
	return r, paused(t, r), func() {
		if err := r.Process.Kill(); err != nil || r.Wait() == nil {
			t.Fatal("the service was not killed:", err)
		}
	}
}

func TestOtherProcessesSave(t *testing.T) {
	t.Parallel()
	const owner, killed = 10123, -1
	release := filepath.Join(testapks.Android(t), "release.apk")
	paths, _ := instrument(t, release, rewrite.Options{})
	trace, _ := instrument(t, release, rewrite.Options{Mode: rewrite.Trace})
	runner := []string{"instrument", "com.example.shop.test.Runner", "listener", "dexwright.runtime.TestListener"}
	withTests := func(t *testing.T, app string) *phone {
		p := newPhone(t, app, owner)
		p.tests = filepath.Join(testapks.Android(t), "tests.apk") + ":"
		return p
	}

	for name, app := range map[string]string{"paths": paths, "trace": trace} {
		t.Run("at the last moment/"+name, func(t *testing.T) {
			t.Parallel()
			p := withTests(t, app)
			_, add, stop := p.service(t)
			finish := paused(t, p.process(t, append(runner, "closing", "remove", "wait", "true")...))
			add()
			finish()
			stop()
			expectCart(t, app, p.shared(), 2, 3+2, 1+1)
		})
	}

	t.Run("when a test crashes", func(t *testing.T) {
		t.Parallel()
		p := withTests(t, paths)
		_, add, stop := p.service(t)
		steps := append(append([]string{"wait"}, runner...), "class", "com.example.shop.test.BrokenTest#crashes")
		crash := paused(t, p.process(t, steps...))
		add()
		crash()
		stop()
		expectCart(t, paths, p.shared(), 2, 2, 1)
	})

	t.Run("for a process that has run no probe to export", func(t *testing.T) {
		t.Parallel()
		app, _ := instrument(t, release, rewrite.Options{Include: []string{"com.example.shop.Cart#add"}})
		p, results := newPhone(t, app, owner), t.TempDir()
		_, add, stop := p.service(t)
		add()
		p.process(t, "Dexwright.exportTo="+results).expect(t, "1\n", killed)
		stop()
		if calls := method(t, read(t, app, results), "Lcom/example/shop/Cart;->add").Calls; calls != 2 {
			t.Errorf("the copy has %d calls", calls)
		}
	})

	t.Run("unless frozen or dead", func(t *testing.T) {
		t.Parallel()
		p := newPhone(t, paths, owner)
		service, _, stop := p.service(t)
		if err := service.Process.Signal(syscall.SIGSTOP); err != nil {
			t.Fatal(err)
		}
		if r := p.process(t, "Dexwright.save").expect(t, "null\n", killed); !strings.Contains(r.stderr.String(), "may not have saved") {
			t.Errorf("of a frozen process, the runtime said %q", &r.stderr)
		}
		stop()
		// Both earlier processes are now dead, and the next takes the slot of only one.
		if r := p.process(t, "Dexwright.save").expect(t, "null\n", killed); strings.Contains(r.stderr.String(), "dexwright") {
			t.Errorf("of a dead process, the runtime said %q", &r.stderr)
		}
		expectCart(t, paths, p.shared(), 3, 1, 0)
	})
}
