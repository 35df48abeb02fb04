// Package recordings finds the files that an instrumented app has written.
package recordings

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// These are the extensions of the probes' files, and of the offloading runtime's.
const (
	Probes    = ".dwrec"
	Decisions = ".dwoff"
)

// Find returns each file with an extension once, however many of the paths lead to it. A path that is a file counts
// whatever its name, unless that marks it as of the other kind.
func Find(paths []string, extension string) ([]string, error) {
	var files []string
	seen := map[string]bool{}
	add := func(path string) error {
		real, err := filepath.EvalSymlinks(path)
		if err == nil {
			real, err = filepath.Abs(real)
		}
		if err == nil && !seen[real] {
			files, seen[real] = append(files, path), true
		}
		return err
	}
	for _, root := range paths {
		info, err := os.Stat(root)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			if (filepath.Ext(root) == Decisions) == (extension == Decisions) {
				err = add(root)
			}
		} else {
			err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
				if err != nil {
					return fmt.Errorf("%s: %w", root, err)
				}
				// macOS leaves a hidden companion beside each file that it copies to a foreign disk.
				if entry.IsDir() || !strings.HasSuffix(name, extension) || strings.HasPrefix(entry.Name(), ".") {
					return nil
				}
				return add(filepath.Join(root, name))
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// None is the error for paths in which [Find] found nothing.
func None(paths []string, extension string) error {
	return fmt.Errorf("no %s file in %s: run the instrumented app, and copy its recordings there", extension, strings.Join(paths, ", "))
}
