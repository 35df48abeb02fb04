// Package dexsym finds an app's methods by where their code lies, and writes that as symbols for native tools.
//
//	index, err := dexsym.Read(app, names)
//	method := index.Files[0].At(0x1a2c)[0] // the offset is in bytes, as dexdump prints it
//	method.Frames(method.PC(0x1a2c))       // source files and lines, innermost first
//
// An [Index] is safe for concurrent use.
package dexsym

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/parallel"
	"github.com/dexwright/dexwright/internal/probemap"
)

// An Index has the methods of an app.
type Index struct {
	// Files are in load order, part by part.
	Files []*File

	names  *mapping.Map
	byName func() map[string][]*Method
	pinned func() map[string]string
}

// A File is one classes*.dex. In a version 41 container, offsets count from the container's start.
type File struct {
	Part *apk.Part
	// Name is as "classes2.dex".
	Name string
	Size uint64
	// Checksum is the one in its header.
	Checksum uint32
	// Stored says that it is not compressed, so that ART can map it from the part's zip, where it lies at Start.
	Stored bool
	Start  uint64
	// Methods are those with code, in the order of their offsets.
	Methods []*Method

	index  *Index
	native []*Method
}

// A Method is one that has code or is native.
type Method struct {
	File *File
	// Offset is that of its first instruction in the file, and Size that of them all, in bytes. Both are 0 if it is native.
	Offset, Size uint64

	class *dexfmt.Class
	dex   *dexfmt.Method
}

// ErrOtherBuild says that a mapping is not the app's.
var ErrOtherBuild = errors.New("the mapping is of another build of the app: give the one that was made with it")

// Read indexes an app, which must stay open while the index is used. The mapping may be nil.
func Read(app *apk.App, names *mapping.Map) (*Index, error) {
	x := &Index{names: names}
	x.byName = sync.OnceValue(x.nameAll)
	x.pinned = sync.OnceValue(func() map[string]string { return pinnedMethods(app) })
	for _, part := range app.Parts() {
		for _, name := range part.DexNames() {
			start, stored := part.Offset(name)
			x.Files = append(x.Files, &File{Part: part, Name: name, Stored: stored, Start: uint64(start), index: x})
		}
	}
	if err := parallel.For(len(x.Files), func(i int) error { return x.Files[i].read() }); err != nil {
		return nil, err
	}
	return x, nil
}

func (f *File) read() error {
	data, err := f.Part.ReadFile(f.Name)
	if err != nil {
		return err
	}
	files, err := dexfmt.Parse(data)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	if !f.index.names.Fits(data) {
		return ErrOtherBuild
	}
	f.Size, f.Checksum = uint64(len(data)), binary.LittleEndian.Uint32(data[8:])
	for _, file := range files {
		for _, class := range file.Classes {
			for i := range class.Methods {
				switch m := &class.Methods[i]; {
				case m.Units() > 0:
					f.Methods = append(f.Methods, &Method{f, uint64(m.Offset()), 2 * uint64(m.Units()), class, m})
				case m.Access&dexfmt.Native != 0:
					f.native = append(f.native, &Method{File: f, class: class, dex: m})
				}
			}
		}
	}
	slices.SortStableFunc(f.Methods, func(a, b *Method) int { return cmp.Compare(a.Offset, b.Offset) })
	return nil
}

// At returns the methods whose instructions hold the byte at an offset in the file. There are several, in the order
// of their definitions, where the compiler let methods with the same code share it.
func (f *File) At(offset uint64) []*Method {
	end := sort.Search(len(f.Methods), func(i int) bool { return f.Methods[i].Offset > offset })
	if end == 0 || offset >= f.Methods[end-1].Offset+f.Methods[end-1].Size {
		return nil
	}
	start := sort.Search(end, func(i int) bool { return f.Methods[i].Offset >= f.Methods[end-1].Offset })
	return f.Methods[start:end:end]
}

// Named returns the overloads of a method, native ones too, by the name that ART gives it: "com.x.A.f", as the dex
// file has it.
func (x *Index) Named(name string) []*Method { return x.byName()[name] }

func (x *Index) nameAll() map[string][]*Method {
	all := map[string][]*Method{}
	for _, f := range x.Files {
		for _, m := range slices.Concat(f.Methods, f.native) {
			name := JavaName(m.Member())
			all[name] = append(all[name], m)
		}
	}
	return all
}

// Member returns the method's names as the dex file has them. Its String is as "Lcom/x/A;->f(I)V".
func (m *Method) Member() mapping.Member {
	pool := m.class.Pool
	key := pool.Method(m.dex.ID)
	return mapping.Member{Class: pool.Type(m.class.Type), Name: pool.String(key.Name), Signature: pool.Signature(key.Proto)}
}

// Original returns the method as the mapping knows it. Without one, its Member is that of the dex file.
func (m *Method) Original() mapping.Method {
	member := m.Member()
	return m.File.index.names.Method(member.Class, member.Name, member.Signature)
}

// Probes reports whether the method is part of the runtime that dexwright adds to an app.
func (m *Method) Probes() bool {
	return strings.HasPrefix(m.class.Pool.Type(m.class.Type), probemap.RuntimePackage)
}

// PC returns the distance in code units from the method's first instruction to an offset in its file.
func (m *Method) PC(offset uint64) int { return int(offset-m.Offset) / 2 }

// JavaName spells a method as "com.x.A.f".
func JavaName(m mapping.Member) string {
	return strings.ReplaceAll(className(m.Class), "/", ".") + "." + m.Name
}

// className turns Lcom/x/A; into com/x/A.
func className(descriptor string) string {
	return strings.TrimSuffix(strings.TrimPrefix(descriptor, "L"), ";")
}
