package pass

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/opened"
)

func TestGlobalsOfStrippedLibraries(t *testing.T) {
	want := map[string]string{
		"constant": "", "built": "", "callsBack": "", "scaled": "", "pure": "",
		"counts": "writes the global libSCALARS.so+0x", "readsLevel": "which LMain;->setLevel(I)V may write",
		"readsByte": "which LMain;->setWord(I)V may write", "readsSlot": "which LMain;->setSlot(I)V may write", "seeded": "may set from time",
	}
	var methods []string
	for name := range want {
		methods = append(methods, "LMain;->"+name+"(I)I")
	}
	include := filepath.Join(filepath.Dir(testapks.Tool(t, "artrun")), "../include")
	testapks.Tool(t, "ld.lld")
	root := t.TempDir()
	testapks.Run(t, "artdex", filepath.Join(root, "classes.dex"), "testdata/Main.java")
	for abi, flags := range map[string][]string{
		"arm64-v8a": {"--target=aarch64-linux-android21"}, "armeabi-v7a": {"--target=armv7a-linux-androideabi21", "-mthumb"},
	} {
		t.Run(abi, func(t *testing.T) {
			folder := filepath.Join(root, "lib", abi)
			if err := errors.Join(os.RemoveAll(filepath.Dir(folder)), os.MkdirAll(folder, 0o700)); err != nil {
				t.Fatal(err)
			}
			for _, name := range []string{"SCALARS", "TABLE", "SLOTS", "SEEDED"} {
				testapks.Run(t, "clang", append(flags, "-O2", "-s", "-fPIC", "-shared", "-nostdlib", "-nostdlibinc", "-fuse-ld=lld", "-I", include,
					"-D"+name, "-o", filepath.Join(folder, "lib"+name+".so"), "testdata/globals.c")...)
			}
			got := map[string]string{}
			for _, left := range prepare(t, opened.App(t, pack(t, root)), methods...).Plan.Left {
				got[left.Method] = left.Reason
			}
			for name, part := range want {
				if reason := got["LMain;->"+name+"(I)I"]; (reason == "") != (part == "") || !strings.Contains(reason, part) {
					t.Errorf("%s is left because %q, want %q", name, reason, part)
				}
			}
		})
	}
}

func pack(t *testing.T, root string) string {
	t.Helper()
	var packed bytes.Buffer
	w, path := zip.NewWriter(&packed), filepath.Join(t.TempDir(), "app.zip")
	if err := errors.Join(w.AddFS(os.DirFS(root)), w.Close(), os.WriteFile(path, packed.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}
