package testapks

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

func TestAwaitDescendants(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	late := filepath.Join(t.TempDir(), "late")
	t.Run("leaves a process behind", func(t *testing.T) {
		cmd := exec.Command("sh", "-c", `(sleep 0.5; : >"$0") &`, late)
		cmd.Env = append(os.Environ(), AwaitDescendants(t))
		if err := cmd.Run(); err != nil {
			t.Fatal(err)
		}
	})
	if _, err := os.Stat(late); err != nil {
		t.Errorf("the test ended before its grandchild: %v", err)
	}
}
