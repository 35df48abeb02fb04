package resolve

import (
	"slices"

	"github.com/dexwright/dexwright/internal/jnispec"
)

// envFunctions returns the names in JNIEnv's table, after its reserved slots.
func envFunctions() (names []string) {
	for _, f := range jnispec.Env() {
		if f.Name != "" {
			names = append(names, f.Name)
		}
	}
	return names
}

func isJNIFunction(name string) bool {
	named := func(f jnispec.Function) bool { return f.Name == name }
	return slices.ContainsFunc(jnispec.Env(), named) || slices.ContainsFunc(jnispec.VM, named)
}
