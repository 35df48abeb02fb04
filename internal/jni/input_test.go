package jni

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
)

// These are enough to be found as libraries, but not to be analysed.
var (
	armHeader   = header(elf.ELFCLASS32, elf.EM_ARM)
	arm64Header = header(elf.ELFCLASS64, elf.EM_AARCH64)
	x86Header   = header(elf.ELFCLASS32, elf.EM_386)
)

func header(class elf.Class, machine elf.Machine) []byte {
	h := make([]byte, 64)
	copy(h, elf.ELFMAG)
	h[elf.EI_CLASS], h[elf.EI_DATA] = byte(class), byte(elf.ELFDATA2LSB)
	binary.LittleEndian.PutUint16(h[18:], uint16(machine))
	return h
}

// classDeclaring returns the class file of: class NAME { static native void f(int); }
func classDeclaring(name string) []byte { return classRepeating(name, 1) }

func classRepeating(name string, methods int) []byte {
	count := func(n int) string { return string(binary.BigEndian.AppendUint16(nil, uint16(n))) }
	text := func(s string) string { return "\x01" + count(len(s)) + s }
	return []byte("\xca\xfe\xba\xbe\x00\x00\x00\x34" + count(5) + "\x07\x00\x02" + text(name) + text("f") + text("(I)V") +
		"\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00" + count(methods) + strings.Repeat("\x01\x08\x00\x03\x00\x04\x00\x00", methods) + count(0))
}

// dexDeclaring returns the dex file of: abstract class NAME { native void g(); abstract void h(); }
func dexDeclaring(t *testing.T, name string) []byte {
	pool, class := new(dexfmt.Pool), "L"+name+";"
	file := dexfmt.File{Version: 35, Pool: pool, Classes: []*dexfmt.Class{{
		Pool: pool, Type: pool.AddType(class), Access: dexfmt.Abstract, Super: pool.AddType("Ljava/lang/Object;"), SourceFile: dexfmt.NoString,
		Methods: []dexfmt.Method{
			{ID: pool.AddMethod(class, "g", "V"), Access: dexfmt.Native},
			{ID: pool.AddMethod(class, "h", "V"), Access: dexfmt.Abstract},
		},
	}}}
	images, err := file.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return images[0].Data
}

func entry(name string, data []byte) fixture.File { return fixture.File{Name: name, Data: data} }

// write puts a file into the working folder, and returns its name.
func write(t *testing.T, name string, data []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return name
}

func zipOf(t *testing.T, files ...fixture.File) []byte { return fixture.Zip(t, files) }

func open(t *testing.T, paths ...string) *Input {
	t.Helper()
	in, err := Open(paths...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(in.Close)
	return in
}

// checkFound compares an input with lines in any order. It leaves out the archives that the files are in.
func checkFound(t *testing.T, in *Input, want ...string) {
	t.Helper()
	inner := func(path string) string { return path[strings.LastIndex(path, "!")+1:] }
	var got []string
	for _, l := range in.libraries {
		got = append(got, l.abi+": "+inner(l.path))
	}
	for _, s := range in.skipped {
		reason, _, _ := strings.Cut(s.Reason, ";")
		got = append(got, inner(s.Path)+" "+reason)
	}
	for _, d := range in.declared() {
		got = append(got, map[bool]string{true: "critical "}[d.Critical]+map[bool]string{true: "static "}[d.Static]+d.Method)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Error(diff)
	}
}

func TestEveryKindOfAppGivesTheSame(t *testing.T) {
	app := fixture.App{
		Base: fixture.Module{Dex: [][]byte{dexDeclaring(t, "A"), dexDeclaring(t, "B")}, Files: []fixture.File{
			entry("lib/armeabi/libold.so", armHeader),
			entry("lib/armeabi/libpacked.so", []byte("noise")),
			entry("lib/armeabi/libintel.so", x86Header),
			entry("lib/armeabi/deeper/libx.so", armHeader),
			entry("lib/armeabi/wrap.sh", []byte("#!/bin/sh")),
			entry("assets/picture.png", arm64Header),
			entry("org/x/tool", x86Header),
		}},
		Splits: []fixture.Module{
			{Name: "config.arm64_v8a", Files: []fixture.File{{Name: "lib/arm64-v8a/libsplit.so", Data: arm64Header, Stored: true}}},
			{Name: "feature", Dex: [][]byte{dexDeclaring(t, "C")}, Files: []fixture.File{entry("lib/armeabi-v7a/libfeature.so", armHeader)}},
		},
	}
	want := []string{
		"LA;->g()V", "LB;->g()V", "LC;->g()V",
		"armeabi: lib/armeabi/libold.so", "armeabi-v7a: lib/armeabi-v7a/libfeature.so",
		"lib/armeabi/libpacked.so is not ELF, so it may be packed or encrypted",
		"lib/armeabi/libintel.so holds x86 code in the folder for armeabi",
		"lib/armeabi/deeper/libx.so is ELF for armeabi-v7a outside the libraries",
		"assets/picture.png is ELF for arm64-v8a outside the libraries",
		"org/x/tool is ELF for x86 outside the libraries",
	}
	// The fixture's bundle has no module for a configuration split.
	t.Run("bundle", func(t *testing.T) { checkFound(t, open(t, app.Bundle(t)), want...) })
	want = append(want, "arm64-v8a: lib/arm64-v8a/libsplit.so")
	folder := app.Folder(t)
	splits, err := filepath.Glob(filepath.Join(folder, "*.apk"))
	if err != nil {
		t.Fatal(err)
	}
	for kind, paths := range map[string][]string{"folder": {folder}, "files": splits, "APKS": {app.APKS(t)}, "XAPK": {app.XAPK(t)}} {
		t.Run(kind, func(t *testing.T) { checkFound(t, open(t, paths...), want...) })
	}
	t.Run("already open", func(t *testing.T) {
		opened, err := apk.Open(folder)
		if err != nil {
			t.Fatal(err)
		}
		defer opened.Close()
		in, err := Find(opened)
		if err != nil {
			t.Fatal(err)
		}
		checkFound(t, in, want...)
	})
}

func TestAAR(t *testing.T) {
	t.Chdir(t.TempDir())
	aar := write(t, "named.apk", zipOf(t,
		entry("AndroidManifest.xml", []byte("\ufeff<?xml version=\"1.0\"?><manifest/>")),
		entry("classes.jar", zipOf(t, entry("p/A.class", classDeclaring("p/A")))),
		entry("libs/more.jar", zipOf(t, entry("p/B.class", classDeclaring("p/B")), entry("lib/x86/libinner.so", x86Header))),
		entry("lint.jar", zipOf(t, entry("Lint.class", classDeclaring("Lint")))),
		entry("jni/", nil),
		entry("jni/armeabi/libx.so", armHeader),
		entry("jni/armeabi-v7a/libx.so", armHeader),
		entry("prefab/modules/x/libs/android.x86/libx.so", x86Header),
	))
	checkFound(t, open(t, aar), "static Lp/A;->f(I)V", "static Lp/B;->f(I)V",
		"armeabi: jni/armeabi/libx.so", "armeabi-v7a: jni/armeabi-v7a/libx.so", "x86: lib/x86/libinner.so",
		"prefab/modules/x/libs/android.x86/libx.so is ELF for x86 outside the libraries")
}

func TestJAR(t *testing.T) {
	t.Chdir(t.TempDir())
	bigEndian := slices.Clone(armHeader)
	bigEndian[elf.EI_DATA] = byte(elf.ELFDATA2MSB)
	jar := write(t, "no-extension", zipOf(t,
		entry("p/A.class", classDeclaring("p/A")),
		entry("META-INF/versions/11/p/A.class", classDeclaring("p/A")),
		entry("__MACOSX/p/._A.class", []byte("attributes")),
		entry("__MACOSX/._libtop.so", []byte("attributes")),
		entry("agent.apk", nil),
		entry("libtop.so", armHeader),
		entry("native/Linux/aarch64/libx.so", arm64Header),
		entry("native/Linux/ppc64/libx.so", header(elf.ELFCLASS64, elf.EM_PPC64)),
		entry("native/big/libx.so", bigEndian),
		entry("native/short/libx.so", armHeader[:10]),
	))
	checkFound(t, open(t, jar), "static Lp/A;->f(I)V", "armeabi-v7a: libtop.so", "arm64-v8a: native/Linux/aarch64/libx.so",
		"native/Linux/ppc64/libx.so is for a processor that Android does not run on (EM_PPC64, ELFCLASS64)",
		"native/big/libx.so is not little-endian, as Android's libraries are",
		"native/short/libx.so is cut short in its ELF header")
}

func TestSeveralFilesTogether(t *testing.T) {
	t.Chdir(t.TempDir())
	in := open(t,
		write(t, "armeabi/liba.so", armHeader),
		write(t, "x86/misplaced.bin", arm64Header),
		write(t, "one.dex", dexDeclaring(t, "A")),
		write(t, "dex.so", dexDeclaring(t, "B")),
		write(t, "C.class", classDeclaring("C")),
		write(t, "d.jar", zipOf(t, entry("D.class", classDeclaring("D")))),
		write(t, "e.jar", zipOf(t, entry("classes.dex", dexDeclaring(t, "E")), entry("libe.so", x86Header))),
		testapks.Sample(t),
	)
	checkFound(t, in, "armeabi: armeabi/liba.so", "arm64-v8a: x86/misplaced.bin", "x86: libe.so",
		"LA;->g()V", "LB;->g()V", "static LC;->f(I)V", "static LD;->f(I)V", "LE;->g()V")
}

func TestCriticalNativesInClassFilesAndDex(t *testing.T) {
	t.Chdir(t.TempDir())
	sources := []string{
		write(t, "CriticalNative.java", []byte("package dalvik.annotation.optimization; public @interface CriticalNative {}")),
		write(t, "A.java", []byte(`class A {
			@interface Other {}
			@Other @dalvik.annotation.optimization.CriticalNative static native int f(int i);
			@Other static native int g(int i);
		}`)),
	}
	testapks.Run(t, "javac", append([]string{"-d", "."}, sources...)...)
	testapks.Run(t, "artdex", append([]string{"a.dex"}, sources...)...)
	for _, path := range []string{"A.class", "a.dex"} {
		checkFound(t, open(t, path), "critical static LA;->f(I)I", "static LA;->g(I)I")
	}
}

func TestBadInputNamesTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	class := classDeclaring("A")
	jar := zipOf(t, fixture.File{Name: "A.class", Data: class, Stored: true})
	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	if _, err := w.CreateRaw(&zip.FileHeader{Name: "libx.so", Method: zip.Deflate, UncompressedSize64: 1 << 29}); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name string
		data []byte
		want string
	}{
		{"empty.so", nil, "empty.so: is not ELF"},
		{"short.so", armHeader[:12], "short.so: is cut short"},
		{"notes.txt", []byte("hello"), "notes.txt: is not an app"},
		{"other.zip", zipOf(t, entry("a.txt", nil)), "other.zip: is a zip, but not an app"},
		{"short.jar", jar[:len(jar)/2], "short.jar: "},
		{"crc.jar", bytes.Replace(jar, []byte("(I)V"), []byte("(J)V"), 1), "crc.jar!A.class: zip: checksum error"},
		{"class.jar", zipOf(t, entry("A.class", class[:30])), "class.jar!A.class: the class file is damaged at offset"},
		{"inner.aar", zipOf(t, entry("classes.jar", []byte("noise"))), "inner.aar!classes.jar: zip: not a valid zip file"},
		{"bomb.jar", bomb.Bytes(), "bomb.jar!libx.so: inflates to far more"},
		{"bomb.aar", zipOf(t, entry("classes.jar", bomb.Bytes())), "bomb.aar!classes.jar!libx.so: inflates to far more"},
		{"long.class", classRepeating(strings.Repeat("a", 60000), 60000), "long.class: the names of the native methods take more"},
		{"short.dex", dexDeclaring(t, "A")[:150], "short.dex: classes.dex: "},
	} {
		if _, err := Open(write(t, c.name, c.data)); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
