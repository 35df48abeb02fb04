package serve

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/apk"
)

var abiOf = map[string]string{"amd64": "x86_64", "386": "x86", "arm64": "arm64-v8a", "arm": "armeabi-v7a", "riscv64": "riscv64"}

func isLibrary(name string) bool {
	return strings.HasPrefix(name, "lib") && strings.HasSuffix(name, ".so") && !strings.ContainsAny(name, `/\`)
}

// prepareLibraries finds out which of the app's libraries load, and refuses the methods that need another.
func (s *Server) prepareLibraries(ctx context.Context, app *apk.App) error {
	wanted := map[string]bool{}
	for _, m := range s.plan.Methods {
		for _, name := range m.Libraries {
			wanted[name] = true
		}
	}
	if len(wanted) == 0 && !remakes(s.plan, "libraries") {
		return nil
	}
	present, err := s.copyLibraries(app, wanted)
	if err != nil {
		return err
	}
	faults := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if !present[name] {
			faults[name] = fmt.Sprintf("there is no %s for this machine: give a build of it with --libraries", name)
			continue
		}
		fault, err := s.tryLibrary(ctx, name)
		if err == nil && fault != "" {
			faults[name] = fmt.Sprintf("%s does not load (%s): give a build for this machine with --libraries", name, fault)
			err = s.folder.write(nil, "lib", name+".unusable")
		}
		if err != nil {
			return err
		}
	}
	for id, m := range s.plan.Methods {
		if i := slices.IndexFunc(m.Libraries, func(name string) bool { return faults[name] != "" }); i >= 0 {
			s.refused[id] = noLibrary(answer{body: []byte(m.Libraries[i])})
			s.logf("%s stays local, since %s", m.Name, faults[m.Libraries[i]])
		}
	}
	return nil
}

func noLibrary(named answer) refusal { return refusal(forGood + "no library " + named.reason()) }

// copyLibraries returns the names that it has put in the folder. It adds to wanted all that the app has, for any ABI.
func (s *Server) copyLibraries(app *apk.App, wanted map[string]bool) (present map[string]bool, err error) {
	present = map[string]bool{}
	add := func(name string, read func() ([]byte, error)) error {
		if present[name] {
			return nil
		}
		data, err := read()
		if err != nil {
			return err
		}
		present[name] = true
		return s.folder.write(data, "lib", name)
	}
	if dir := s.options.Libraries; dir != "" {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			// What they link to may have a version after its name.
			if name := entry.Name(); !entry.IsDir() && (isLibrary(name) || strings.Contains(name, ".so.")) {
				if err := add(name, func() ([]byte, error) { return os.ReadFile(filepath.Join(dir, name)) }); err != nil {
					return nil, err
				}
			}
		}
	}
	for _, part := range app.Parts() {
		for _, file := range part.FileNames() {
			dir, name := path.Dir(file), path.Base(file)
			if path.Dir(dir) != "lib" || !isLibrary(name) {
				continue
			}
			wanted[name] = true
			if path.Base(dir) == abiOf[runtime.GOARCH] {
				if err := add(name, func() ([]byte, error) { return part.ReadFile(file) }); err != nil {
					return nil, err
				}
			}
		}
	}
	return present, nil
}

// tryLibrary returns why a library does not load, or "".
func (s *Server) tryLibrary(ctx context.Context, name string) (fault string, err error) {
	w, err := s.pool.borrow(ctx)
	if err != nil {
		return "", err
	}
	defer s.pool.giveBack(s.life, w)
	a, _, err := s.runLimited(ctx, w, order{kind: orderTryLibrary, body: []byte(name)})
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return strings.TrimPrefix(err.Error(), "server: "), nil
	case a.status != answerDone:
		a.body = []byte(strings.ReplaceAll(string(a.body), s.folder.path("lib")+"/", ""))
		return a.reason(), nil
	}
	return "", nil
}
