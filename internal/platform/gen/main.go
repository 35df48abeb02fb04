// Gen writes package platform's table from archives of class files; run.sh gives it its inputs.
//
// A class that several archives have takes its kind and superclass from the first, and its interfaces and methods from all.
package main

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/internal/classfile"
)

// blockSize weighs the table's size against the text that one lookup inflates.
const blockSize = 32 << 10

// optional lists how the names start in the libraries that an app asks for in its manifest, which R8's database lacks.
var optional = []string{"android/test/", "junit/framework/", "junit/runner/", "org/apache/http/", "org/apache/commons/logging/Log"}

func main() {
	output := pflag.StringP("output", "o", "table.zip", "the table to write")
	r8 := pflag.String("r8", "r8.jar", "R8, for its database of API levels")
	pflag.Parse()
	if err := run(*output, *r8, pflag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(output, r8 string, archives []string) error {
	api, err := readAPINames(r8)
	if err != nil {
		return fmt.Errorf("%s: %w", r8, err)
	}
	g := generator{api: api, versions: map[string][]*classfile.Class{}, lines: map[string]string{}}
	for _, path := range archives {
		if err := g.read(path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	for name, versions := range g.versions {
		if api[descriptor(name)] || isOptional(name) && versions[0].Public {
			if err := g.add(name); err != nil {
				return err
			}
		}
	}
	table, err := pack(slices.Sorted(maps.Values(g.lines)))
	if err != nil {
		return err
	}
	fmt.Printf("%d classes in %d bytes\n", len(g.lines), len(table))
	return os.WriteFile(output, table, 0o644)
}

func descriptor(name string) string { return "L" + name + ";" }

func isOptional(name string) bool {
	return slices.ContainsFunc(optional, func(p string) bool { return strings.HasPrefix(name, p) })
}

// readAPINames returns the descriptors and member names that occur in Android's public API. They are the constant
// pool of R8's database, which is a count, an offset and a length for each string, two hash tables, and the data.
func readAPINames(r8 string) (map[string]bool, error) {
	const entrySize, hashEntries = 6, 1<<17 + 1<<18
	jar, err := openZip(r8)
	if err != nil {
		return nil, err
	}
	db, err := fs.ReadFile(jar, "resources/new_api_database.ser")
	if err != nil {
		return nil, err
	}
	count := int(binary.BigEndian.Uint32(db))
	data := db[4+(count+hashEntries)*entrySize:]
	names := map[string]bool{}
	for entry := range slices.Chunk(db[4:4+count*entrySize], entrySize) {
		name := data[binary.BigEndian.Uint32(entry):][:binary.BigEndian.Uint16(entry[4:])]
		names[strings.TrimSuffix(string(name), "\x00")] = true
	}
	if !names["Landroid/app/Activity;"] {
		return nil, errors.New("its database of API levels has another format")
	}
	return names, nil
}

func openZip(path string) (*zip.Reader, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return zip.NewReader(bytes.NewReader(data), int64(len(data)))
}

type generator struct {
	api      map[string]bool
	versions map[string][]*classfile.Class // by name, in the order of the archives
	lines    map[string]string
}

func (g *generator) read(path string) error {
	archive, err := openZip(path)
	if err != nil {
		return err
	}
	for _, f := range archive.File {
		if !strings.HasSuffix(f.Name, ".class") {
			continue
		}
		data, err := fs.ReadFile(archive, f.Name)
		if err != nil {
			return err
		}
		c, err := classfile.Parse(data)
		if err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
		g.versions[c.Name] = append(g.versions[c.Name], c)
	}
	return nil
}

// add makes the lines of a class and of its supertypes.
func (g *generator) add(name string) error {
	versions := g.versions[name]
	if len(versions) == 0 {
		return fmt.Errorf("no archive has %s", name)
	}
	if g.lines[name] != "" {
		return nil
	}
	c, kind, super := versions[0], "class", ""
	if c.Interface {
		kind = "interface"
	} else if c.Final {
		kind = "final"
	}
	if c.Super != "" {
		super = descriptor(c.Super)
		if err := g.add(c.Super); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	var interfaces []string
	for _, v := range versions {
		for _, i := range v.Interfaces {
			if slices.Contains(interfaces, descriptor(i)) || v != c && !g.api[descriptor(i)] {
				continue
			}
			interfaces = append(interfaces, descriptor(i))
			if err := g.add(i); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	overridable, others := g.methods(versions)
	g.lines[name] = strings.Join([]string{
		descriptor(name), kind, super, strings.Join(interfaces, " "), strings.Join(overridable, " "), strings.Join(others, " "),
	}, "\t") + "\n"
	return nil
}

func (g *generator) methods(versions []*classfile.Class) (overridable, others []string) {
	first := versions[0]
	// A class without a constructor that apps can call has no subclass in an app, unless through one of the platform's.
	extensible := first.Interface || slices.ContainsFunc(first.Methods, func(m classfile.Method) bool {
		return m.Name == "<init>" && (m.Public || m.Protected) && g.inAPI(m)
	})
	open := map[string]bool{}
	for _, c := range versions {
		for _, m := range c.Methods {
			canOverride := !m.Static && !m.Final && !first.Final && m.Name != "<init>"
			// R8's database leaves out the methods of Object.
			wanted := g.inAPI(m) || c.Name == "java/lang/Object" || isOptional(c.Name) || c == first && canOverride && extensible
			if (m.Public || m.Protected) && wanted {
				open[m.Name+m.Descriptor] = open[m.Name+m.Descriptor] || canOverride
			}
		}
	}
	for _, m := range slices.Sorted(maps.Keys(open)) {
		if open[m] {
			overridable = append(overridable, m)
		} else {
			others = append(others, m)
		}
	}
	return overridable, others
}

// inAPI reports whether the method's name and all its types occur in the public API.
func (g *generator) inAPI(m classfile.Method) bool {
	for part := range strings.SplitAfterSeq(m.Descriptor, ";") {
		if at := strings.IndexByte(part, 'L'); at >= 0 && !g.api[part[at:]] && !isOptional(part[at+1:]) {
			return false
		}
	}
	return g.api[m.Name]
}

func pack(lines []string) ([]byte, error) {
	var table bytes.Buffer
	archive := zip.NewWriter(&table)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestCompression)
	})
	for len(lines) > 0 {
		first, _, _ := strings.Cut(lines[0], "\t")
		var block []byte
		for ; len(lines) > 0 && len(block) < blockSize; lines = lines[1:] {
			block = append(block, lines[0]...)
		}
		w, err := archive.Create(first)
		if err == nil {
			_, err = w.Write(block)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return table.Bytes(), err
}
