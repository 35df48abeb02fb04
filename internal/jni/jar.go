package jni

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/elfarm"
	"github.com/dexwright/dexwright/internal/classfile"
)

type zipKind int

const (
	apkZip   zipKind = iota
	aarZip           // libraries in jni/ABI, classes in classes.jar and libs/*.jar
	jarZip           // libraries and classes anywhere
	otherZip         // a bundle, a set of APKs, a zip of dex files, or nothing known
)

func kindOf(archive *zip.Reader) zipKind {
	index := func(name string) int {
		return slices.IndexFunc(archive.File, func(f *zip.File) bool { return f.Name == name })
	}
	manifest, hasDex := index("AndroidManifest.xml"), index("classes.dex") >= 0
	switch {
	case manifest >= 0 && (hasDex || !isTextXML(archive.File[manifest])):
		return apkZip
	case hasDex, index("BundleConfig.pb") >= 0, index("base/manifest/AndroidManifest.xml") >= 0:
		return otherZip
	case manifest >= 0, index("classes.jar") >= 0:
		return aarZip
	case slices.ContainsFunc(archive.File, func(f *zip.File) bool { return isClassName(f.Name) || isLibraryName(f.Name) }):
		return jarZip
	}
	return otherZip
}

// isTextXML tells an AAR's manifest from an APK's, which is binary.
func isTextXML(entry *zip.File) bool {
	head, err := zipFile("", entry).head()
	return err == nil && bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \t\r\n"), []byte("<"))
}

func isClassName(name string) bool { return path.Ext(name) == ".class" && !isMacCompanion(name) }

func zipFile(archivePath string, entry *zip.File) file {
	with := func(read func(io.Reader) ([]byte, error)) ([]byte, error) {
		r, err := entry.Open()
		if err != nil {
			return nil, err
		}
		defer func() { _ = r.Close() }() // A failed read has said so already.
		return read(r)
	}
	return file{
		path: archivePath + "!" + entry.Name, name: entry.Name,
		head: func() ([]byte, error) { return with(readHead) },
		read: func() ([]byte, error) {
			return with(func(r io.Reader) ([]byte, error) { return readAll(r, entry.UncompressedSize64) })
		},
	}
}

// An allowance is the number of bytes that an archive, with those inside it, may still inflate to.
type allowance struct{ left uint64 }

// newAllowance bounds the time and memory that a small file can demand, as package apk does for apps.
func newAllowance(size int64) *allowance {
	const floor, ratio = 128 << 20, 100
	return &allowance{max(floor, ratio*uint64(size))}
}

func (in *Input) addJavaArchive(archivePath string, archive *zip.Reader, kind zipKind, allowed *allowance) error {
	for _, entry := range archive.File {
		f := zipFile(archivePath, entry)
		if entry.UncompressedSize64 > allowed.left {
			return fmt.Errorf("%s: inflates to far more than the archive's size; unpack the archive, and give its libraries and JARs", f.path)
		}
		allowed.left -= entry.UncompressedSize64
		var err error
		switch {
		case strings.HasSuffix(f.name, "/"):
		case kind == aarZip && (f.name == "classes.jar" || isIn("libs", f.name) && path.Ext(f.name) == ".jar" && !isMacCompanion(f.name)):
			err = in.addInnerJAR(f, allowed)
		case kind == jarZip && isClassName(f.name):
			err = in.addClass(f)
		default:
			in.addFile(f, kind == jarZip || isIn("jni/*", f.name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (in *Input) addInnerJAR(f file, allowed *allowance) error {
	data, err := f.read()
	if err != nil {
		return damaged(f, err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if archive == nil {
		return damaged(f, err)
	}
	return in.addJavaArchive(f.path, archive, jarZip, allowed)
}

func (in *Input) addClass(f file) error {
	data, err := f.read()
	if err != nil {
		return damaged(f, err)
	}
	class, err := classfile.Parse(data)
	if err != nil {
		return damaged(f, err)
	}
	for _, m := range class.Methods {
		if !m.Native {
			continue
		}
		d := elfarm.Declaration{Method: "L" + class.Name + ";->" + m.Name + m.Descriptor, Static: m.Static, Critical: slices.Contains(m.Annotations, criticalNative)}
		if err := in.declare(d); err != nil {
			return fmt.Errorf("%s: %w", f.path, err)
		}
	}
	return nil
}

func damaged(f file, err error) error {
	return fmt.Errorf("%s: %w; download or build it again", f.path, err)
}
