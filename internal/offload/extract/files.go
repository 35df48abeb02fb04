package extract

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/probemap"
)

// filesOf returns the first part that has each of an app's files.
func filesOf(app *apk.App) map[string]*apk.Part {
	parts := map[string]*apk.Part{}
	for _, part := range slices.Backward(app.Parts()) {
		for _, name := range part.FileNames() {
			parts[name] = part
		}
	}
	return parts
}

// addFiles adds the native libraries and packaged resources, and returns their number.
func addFiles(archive *zip.Writer, n *needs) (int, error) {
	var wanted []string
	for _, name := range slices.Sorted(maps.Keys(n.files)) {
		if isLibrary(name, n.graph.ABI) && n.libraries[path.Base(name)] || n.resources && isResource(name) {
			wanted = append(wanted, name)
		}
	}
	for i := 0; i < len(wanted); i++ {
		data, err := n.files[wanted[i]].ReadFile(wanted[i])
		if err == nil {
			err = add(archive, wanted[i], data)
		}
		if err != nil {
			return 0, err
		}
		for _, needed := range linkedTo(data) {
			if name := path.Join(path.Dir(wanted[i]), needed); n.files[name] != nil && !slices.Contains(wanted, name) {
				wanted = append(wanted, name)
			}
		}
	}
	return len(wanted), nil
}

// DigestFiles sums up the packaged resources and native libraries, which a server takes from its own copy of the app.
func DigestFiles(app *apk.App) (string, error) {
	sum := sha256.New()
	for i, part := range app.Parts() {
		for _, name := range slices.Sorted(slices.Values(part.FileNames())) {
			if !isResource(name) && !strings.HasPrefix(name, "lib/") {
				continue
			}
			data, err := part.ReadFile(name)
			if err != nil {
				return "", err
			}
			_, _ = sum.Write(fmt.Appendf(nil, "%d %q %x\n", i, name, sha256.Sum256(data))) // A hash takes all.
		}
	}
	return string(sum.Sum(nil)), nil
}

func isLibrary(name, abi string) bool { return path.Dir(name) == "lib/"+abi }

// isResource reports whether a file is not code, added by instrumenting or part of a signature.
func isResource(name string) bool {
	switch dir, ext := path.Dir(name), path.Ext(name); dir {
	case ".":
		return ext != ".dex" && name != "stamp-cert-sha256"
	case "META-INF":
		return !slices.Contains([]string{".MF", ".SF", ".RSA", ".DSA", ".EC"}, strings.ToUpper(ext))
	default:
		return dir != path.Dir(probemap.FileName) && (!strings.HasPrefix(name, "lib/") || ext != ".so")
	}
}

// linkedTo returns the libraries that a file needs if it is one itself.
func linkedTo(data []byte) []string {
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	needed, _ := file.ImportedLibraries() // The analysis has reported a damaged library.
	return needed
}
