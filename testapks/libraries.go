package testapks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// A Library is a real native library of the corpus, for one ABI.
type Library struct {
	// Source is shared by the builds of one library: sqlite-cordova, sqlite-react, nativescript9, nativescript7
	// or espresso.
	Source string
	Name   string // the file's base name, such as libNativeScript.so
	ABI    string
	Path   string

	// Container is the path of the APK, AAR or JAR that it comes in, or Path if it comes alone.
	Container string
	// Java is the path of the file that declares its native methods, which may be Container.
	Java string
}

// IsARM reports whether the library holds ARM or ARM64 code.
func (l Library) IsARM() bool { return l.ABI == "armeabi-v7a" || l.ABI == "arm64-v8a" }

// Libraries returns every native library of the corpus, those for x86 included.
func Libraries(t testing.TB) []Library {
	t.Helper()
	skipIfShort(t, "the corpus's libraries")
	libraries, err := CachedLibraries()
	if errors.Is(err, fs.ErrNotExist) {
		leaveOut(t, "corpus/jni")
	}
	if err != nil {
		t.Fatal(err)
	}
	return libraries
}

// CachedLibraries is [Libraries] for a program that is not a test.
func CachedLibraries() ([]Library, error) {
	cache, err := CacheDir()
	if err != nil {
		return nil, err
	}
	rows, err := parseCorpus()
	if err != nil {
		return nil, err
	}
	java := map[string]string{}
	for _, row := range rows {
		if row.abis == nil || java[row.jniName] == "" {
			java[row.jniName] = filepath.Join(cache, row.cacheName())
		}
	}
	var libraries []Library
	for _, row := range rows {
		for _, abi := range row.abis {
			folder := filepath.Join(cache, "corpus", "jni", row.jniName, abi)
			files, err := os.ReadDir(folder)
			if err != nil {
				return nil, fmt.Errorf("%w: run testapks/setup.sh corpus", err)
			}
			for _, file := range files {
				libraries = append(libraries, Library{
					Source: row.jniName, Name: file.Name(), ABI: abi, Path: filepath.Join(folder, file.Name()),
					Container: filepath.Join(cache, row.cacheName()), Java: java[row.jniName],
				})
			}
		}
	}
	return libraries, nil
}
