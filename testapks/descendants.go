package testapks

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// AwaitDescendants returns a variable for the environment of a program that leaves processes behind, as Gradle does.
// The test ends only after every process that inherited it, and kills those that are still there after half a minute.
// Call it after t.TempDir, so that nothing writes to that folder while it is being deleted.
func AwaitDescendants(t testing.TB) (variable string) {
	variable = "DEXWRIGHT_TEST_" + rand.Text() + "=1"
	t.Cleanup(func() {
		patience := time.Now().Add(30 * time.Second)
		for left := processesWith(variable); len(left) > 0; left = processesWith(variable) {
			if time.Now().After(patience) {
				for _, process := range left {
					_ = process.Kill()
				}
			}
			time.Sleep(50 * time.Millisecond)
		}
	})
	return variable
}

func processesWith(variable string) (found []*os.Process) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		environment, _ := os.ReadFile(file)
		if slices.Contains(strings.Split(string(environment), "\x00"), variable) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			if process, err := os.FindProcess(pid); err == nil {
				found = append(found, process)
			}
		}
	}
	return found
}
