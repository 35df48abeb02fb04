package serve

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/zip"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/internal/offload/runtimedex"
)

// A folder holds the files that workers read. The classes Worker*.java know their names.
type folder string

func (f folder) path(names ...string) string {
	return filepath.Join(string(f), filepath.Join(names...))
}

// write makes a read-only file, since Android 14 loads no code from any other.
func (f folder) write(data []byte, names ...string) error {
	return os.WriteFile(f.path(names...), data, 0o400)
}

func (f folder) fill(app *apk.App, plan *carried.Plan, code, standIns []byte) error {
	wanted := remakes(plan, "resources")
	answers, err := values(app, wanted)
	return errors.Join(err, f.write([]byte(plan.Text()), "plan"), f.write(code, "code.zip"), f.write(runtimedex.Worker, "worker.dex"),
		os.Mkdir(f.path("lib"), 0o700), f.writeResources(app, wanted), f.write(standIns, "standins.dex"), f.write(answers, "values.zip"))
}

func remakes(plan *carried.Plan, what string) bool {
	return slices.ContainsFunc(plan.Methods, func(m carried.Method) bool { return slices.Contains(m.Remade, what) })
}

// writeResources gives only a mark under "unsure/" for a split's files, which a phone may not have installed, and for dex
// files, from which a class path would take classes with probes. There is always a mark, as ART opens no empty zip.
func (f folder) writeResources(app *apk.App, wanted bool) (err error) {
	file, err := os.Create(f.path("resources.zip"))
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	defer func() { err = errors.Join(err, archive.Close(), file.Close()) }()
	done := map[string]bool{}
	for i, part := range app.Parts() {
		code := part.DexNames()
		for _, name := range part.FileNames() {
			var data []byte
			switch {
			case i > 0 || slices.Contains(code, name):
				name = "unsure/" + name
			case !wanted:
				continue
			default:
				if data, err = part.ReadFile(name); err != nil {
					return err
				}
			}
			if done[name] {
				continue
			}
			done[name] = true
			w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
			if err != nil {
				return err
			}
			if _, err := w.Write(data); err != nil {
				return err
			}
		}
	}
	return nil
}

// command returns the command line of a worker.
func (f folder) command(program string, app *apk.App, memoryLimit int64) []string {
	classPath := f.path("worker.dex")
	// The system's class loader has a program's files, but on a phone not an app's.
	if app.Kind() == apk.Zip {
		classPath += ":" + f.path("resources.zip")
	}
	return []string{program, fmt.Sprintf("-Xmx%dk", memoryLimit>>10), "-cp", classPath,
		"dexwright.runtime.offload.Worker", string(f), fmt.Sprint(memoryLimit)}
}

// leavesTraces reports whether code may have a finaliser, which runs after its call, or intern strings, which a later
// call could detect. It looks for the names as a dex file stores them, and so errs towards yes.
func leavesTraces(dex []byte) bool {
	return bytes.Contains(dex, []byte("\x08finalize\x00")) || bytes.Contains(dex, []byte("\x06intern\x00"))
}

// dexFiles returns the dex files of the served code.
func dexFiles(code []byte) (files [][]byte, err error) {
	archive, err := zip.NewReader(bytes.NewReader(code), int64(len(code)))
	if err != nil {
		return nil, err
	}
	for _, file := range archive.File {
		r, err := file.Open()
		if err != nil {
			return nil, err
		}
		dex, err := io.ReadAll(io.LimitReader(r, 1<<30))
		if err != nil {
			return nil, err
		}
		files = append(files, dex)
	}
	return files, nil
}
