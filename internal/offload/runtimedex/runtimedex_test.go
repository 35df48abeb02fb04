package runtimedex

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

func TestAllAreBuiltFromTheirSources(t *testing.T) {
	fresh := t.TempDir()
	build := exec.Command("../../../runtime/offload/build.sh", fresh)
	build.Env = append(os.Environ(), "PATH="+filepath.Dir(testapks.Tool(t, "artdex"))+string(os.PathListSeparator)+os.Getenv("PATH"))
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("runtime/offload/build.sh: %v\n%s", err, output)
	}
	for name, committed := range map[string][]byte{"client.dex": Client, "worker.dex": Worker, "standins.dex": StandIns} {
		if want, err := os.ReadFile(filepath.Join(fresh, name)); err != nil || !bytes.Equal(committed, want) {
			t.Errorf("%s is not what runtime/offload/src gives (%v): run make runtime", name, err)
		}
	}
}
