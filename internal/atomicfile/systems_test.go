package atomicfile

import (
	"strings"
	"syscall"
	"testing"
)

func TestCuresOfEachSystem(t *testing.T) {
	for _, c := range []struct {
		system string
		number syscall.Errno
		want   string
	}{
		{"darwin", syscall.ENOSPC, "free"}, {"windows", 112, "free"}, {"windows", 32, "close"}, {"windows", 5, "close"},
		{"linux", 112, "name"}, {"linux", 5, "name"},
	} {
		if got := cureFor(c.number, c.system); !strings.HasPrefix(got, c.want) {
			t.Errorf("error %d of %s has the cure %q, want %s...", c.number, c.system, got, c.want)
		}
	}
}

func TestCaseInNames(t *testing.T) {
	for system, want := range map[string]bool{"linux": false, "darwin": true, "windows": true} {
		if sameName("App.apk", "app.apk", system) != want || sameName("a.apk", "b.apk", system) {
			t.Errorf("on %s, names that differ in case should be the same: %v", system, want)
		}
	}
}
