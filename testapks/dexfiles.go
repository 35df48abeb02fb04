package testapks

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"testing"
)

// DexFiles returns the dex files of an archive, or the bare one at path. It uses none of the product's readers.
func DexFiles(t testing.TB, path string) (files [][]byte) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if bytes.HasPrefix(data, []byte("dex\n")) {
		return [][]byte{data}
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	names, _ := fs.Glob(archive, "classes*.dex")
	if len(names) == 0 {
		t.Fatalf("%s has no dex file", path)
	}
	for _, name := range names {
		file, err := fs.ReadFile(archive, name)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		files = append(files, file)
	}
	return files
}
