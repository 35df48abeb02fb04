// Package platform knows the classes that Android gives to an app: their hierarchy, and the names and prototypes
// of their methods. It needs no SDK, because the table is embedded.
//
// The table has the public classes of API levels up to 35, java.* and javax.* among them; the optional libraries
// org.apache.http.legacy and android.test, with junit.framework; and every supertype of these, hidden or not.
// An app may bring its own copy of an optional library. A hidden method is listed if an app could override it,
// since the platform would then call the app.
//
// Only names are taken, from these works:
//
//   - the Android Open Source Project's framework, as built by Robolectric (Android 15), with android.test and SIP from its 4.1 SDK;
//   - the same project's libcore (Android 10), and OpenJDK 17 for what libcore has gained since;
//   - Apache HttpComponents 4.0, Apache Commons Logging, and JUnit 3;
//   - the R8 project's database of API levels, which tells the public classes from the hidden.
//
// So a java.* class may list a method that OpenJDK has and Android lacks, and the sequenced collections of Java 21 are missing.
package platform

import (
	"archive/zip"
	_ "embed" // for the table
	"io"
	"slices"
	"sort"
	"strings"
	"sync"
)

//go:generate gen/run.sh

// table is a zip of text blocks, so that a lookup inflates little. The blocks hold the classes in order, and each
// is named after its first. A class is a line of fields with a tab between them:
//
//	name  kind  superclass  interfaces  overridable methods  other methods
//
// The kind is "class", "final" or "interface". The last three are lists with a space between items, and the methods are sorted.
//
//go:embed table.zip
var table string

// A Class is a class or interface of the platform. It is shared, and must not be changed.
type Class struct {
	// Name, Super and Interfaces are descriptors. Only java.lang.Object has no Super.
	Name, Super      string
	Interfaces       []string
	Interface, Final bool

	overridable, others []string
}

// Lookup returns the class with a descriptor like "Ljava/lang/Thread;", or nil if the platform has none.
// It is safe for concurrent use.
func Lookup(descriptor string) *Class {
	all := blocks()
	i := sort.Search(len(all), func(i int) bool { return all[i].first > descriptor })
	if i == 0 {
		return nil
	}
	if class := all[i-1].classes()[descriptor]; class != nil {
		return class()
	}
	return nil
}

// Overridable reports whether c itself declares a method, such as "run()V", that is public or protected,
// and neither static nor final, nor in a final class.
func (c *Class) Overridable(nameAndProto string) bool {
	_, found := slices.BinarySearch(c.overridable, nameAndProto)
	return found
}

// Declares reports whether c itself declares a public or protected method or constructor.
func (c *Class) Declares(nameAndProto string) bool {
	_, found := slices.BinarySearch(c.others, nameAndProto)
	return found || c.Overridable(nameAndProto)
}

type block struct {
	first   string
	classes func() map[string]func() *Class
}

var blocks = sync.OnceValue(func() []block {
	archive := must(zip.NewReader(strings.NewReader(table), int64(len(table))))
	all := make([]block, len(archive.File))
	for i, f := range archive.File {
		all[i] = block{f.Name, sync.OnceValue(func() map[string]func() *Class { return readBlock(f) })}
	}
	return all
})

func readBlock(f *zip.File) map[string]func() *Class {
	var text strings.Builder
	text.Grow(int(f.UncompressedSize64))
	must(io.Copy(&text, must(f.Open())))
	classes := map[string]func() *Class{}
	for line := range strings.Lines(text.String()) {
		name, _, _ := strings.Cut(line, "\t")
		classes[name] = sync.OnceValue(func() *Class { return readClass(line) })
	}
	return classes
}

func readClass(line string) *Class {
	f := strings.Split(line, "\t")
	return &Class{
		Name: f[0], Interface: f[1] == "interface", Final: f[1] == "final", Super: f[2], Interfaces: strings.Fields(f[3]),
		overridable: strings.Fields(f[4]), others: strings.Fields(f[5]),
	}
}

// must is for reading the embedded table, where an error is a bug.
func must[T any](v T, err error) T {
	if err != nil {
		panic("platform: the embedded table is damaged: " + err.Error())
	}
	return v
}
