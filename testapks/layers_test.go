package testapks

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the folders of the product from the top down. A package may import from its own layer and
// those below. Whatever is under internal and not named here is a leaf, in the last layer.
var layers = [][]string{
	{"testapks"},
	{"cmd"},
	{"internal/report", "internal/batch", "internal/dump", "internal/device", "internal/jni", "internal/callgraph", "internal/offload", "internal/energy", "internal/vertical"},
	{"rewrite"},
	{"profile"},
	{"ballarus"},
	{"cfg", "internal/appcode", "internal/emit", "internal/prologue"},
	{"dexfmt", "apk", "elfarm"},
	{"internal"},
}

// layerOf returns the index in layers of a package's folder, or -1.
func layerOf(folder string) int {
	return slices.IndexFunc(layers, func(layer []string) bool {
		return slices.ContainsFunc(layer, func(top string) bool { return strings.HasPrefix(folder+"/", top+"/") })
	})
}

func TestImportsPointDown(t *testing.T) {
	const module = "github.com/dexwright/dexwright/"
	output, err := exec.Command("go", "list", "-e", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil || len(output) == 0 {
		t.Fatalf("go list gave %q, %v", output, err)
	}
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		importer := strings.TrimPrefix(paths[0], module)
		if layerOf(importer) < 0 {
			t.Errorf("%s is in no layer", importer)
		}
		for _, path := range paths[1:] {
			if imported, ours := strings.CutPrefix(path, module); ours && layerOf(imported) < layerOf(importer) {
				t.Errorf("%s imports %s, which is in a layer above it", importer, imported)
			}
		}
	}
}
