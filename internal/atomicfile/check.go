package atomicfile

import (
	"path/filepath"
	"runtime"
	"strings"
)

// Check returns the error that writing to path would give for being one of inputs. Empty inputs are passed over.
func Check(path string, inputs []string) error {
	var named []string
	for _, input := range inputs {
		if input != "" {
			named = append(named, input)
		}
	}
	_, err := resolve(path, named)
	return err
}

// Same reports whether two outputs would be one file, which need not exist yet.
func Same(a, b string) bool {
	place := func(path string) string {
		target, _ := resolve(path, nil)
		if dir, err := filepath.EvalSymlinks(filepath.Dir(target)); err == nil {
			return filepath.Join(dir, filepath.Base(target))
		}
		return target
	}
	return sameName(place(a), place(b), runtime.GOOS)
}

// sameName goes by the usual file system of each system: those of Windows and macOS ignore case.
func sameName(a, b, system string) bool {
	return a == b || (system == "windows" || system == "darwin") && strings.EqualFold(a, b)
}
