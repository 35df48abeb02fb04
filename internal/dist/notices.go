package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)(\.txt|\.md)?$`)

// notices returns the licences of all that is linked into a target's binary.
func notices(system, processor string) ([]byte, error) {
	root, err := goFor(system, processor, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	found := tree{}
	// Homebrew keeps Go's licence one folder up.
	if _, err := os.Stat(filepath.Join(root, "LICENSE")); err != nil {
		root = filepath.Dir(root)
	}
	if err := found.addNotices("Go", root, root); err != nil {
		return nil, err
	}
	const format = "{{if and .Module (not .Module.Main)}}{{.Module.Path}}@{{.Module.Version}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}"
	packages, err := goFor(system, processor, "list", "-deps", "-f", format, program)
	if err != nil {
		return nil, err
	}
	for line := range strings.SplitSeq(packages, "\n") {
		fields := strings.Split(line, "\t")
		if err := found.addNotices(fields[0], fields[1], fields[2]); err != nil {
			return nil, err
		}
	}
	text := []byte("dexwright includes these works of others, under the terms that follow each name.\n")
	for _, name := range found.names() {
		text = fmt.Appendf(text, "\n======== %s\n\n%s", name, found[name])
	}
	return text, nil
}

// addNotices adds those in a package's folder and in each above it within its module: a part may have its own authors.
func (t tree) addNotices(module, root, dir string) error {
	licensed := false
	for ; strings.HasPrefix(dir, root); dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if file := filepath.Join(dir, entry.Name()); !entry.IsDir() && noticeName.MatchString(entry.Name()) {
				if t[module+filepath.ToSlash(strings.TrimPrefix(file, root))], err = os.ReadFile(file); err != nil {
					return err
				}
				licensed = true
			}
		}
		if dir == root {
			break
		}
	}
	if !licensed {
		return fmt.Errorf("%s has no licence file in %s, so it cannot be passed on: use a copy that has one", module, root)
	}
	return nil
}
