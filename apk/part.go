package apk

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Part is one APK or bundle module of an app, or all of a zip or dex file.
//
// Its files go by the names that they have in an APK, such as "classes.dex" and
// "assets/a.txt", also where a bundle keeps them elsewhere. Different parts may
// be read and changed concurrently, and one part may be read concurrently.
type Part struct {
	// Name is the APK's file name, its path within a set, or the module's name.
	Name string
	// Base reports whether the part runs without the others.
	Base bool
	// Manifest is nil for a dex or zip file.
	Manifest *Manifest

	app     *App
	archive *archive
	module  string // the folder within a bundle, with its slash
}

// FileNames returns the names of the part's files, in the order of the archive.
func (p *Part) FileNames() []string {
	var names []string
	for _, e := range p.archive.list() {
		name, ok := strings.CutPrefix(e.Name, p.module)
		if ok && p.module != "" {
			name, ok = apkFile(name)
		}
		if ok && !strings.HasSuffix(e.Name, "/") {
			names = append(names, name)
		}
	}
	return names
}

// ReadFile returns a file's content, as last set. The caller owns the result.
// If there is no such file the error wraps [fs.ErrNotExist].
func (p *Part) ReadFile(name string) ([]byte, error) {
	e := p.get(name)
	if e == nil {
		return nil, p.missing(name)
	}
	return p.archive.read(e)
}

// ReadHead is like [Part.ReadFile], but reads at most the first n bytes, and so
// cannot check them against the file's checksum.
func (p *Part) ReadHead(name string, n int) ([]byte, error) {
	e, n := p.get(name), max(n, 0)
	if e == nil {
		return nil, p.missing(name)
	}
	if e.source == nil {
		return slices.Clone(e.data[:min(n, len(e.data))]), nil
	}
	head, err := e.source.Head(n)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.archive.name, err)
	}
	return head, nil
}

// Offset returns where a file's content starts within the part's own zip, from
// which Android can map it. It reports false if the file is missing, deflated or
// set, and for a bundle or a bare dex.
func (p *Part) Offset(name string) (int64, bool) {
	e := p.get(name)
	if e == nil || e.source == nil || e.Deflated || p.module != "" {
		return 0, false
	}
	_, offset, _ := e.source.Raw.Outer()
	return offset, true
}

func (p *Part) missing(name string) error {
	return fmt.Errorf("%s: %s: %w", p.where(), printable(name), fs.ErrNotExist)
}

// SetFile adds or replaces a file. A new file is deflated, and a replaced one
// stays stored or deflated. The part keeps data, which must not change afterwards.
// Dex files go through [Part.SetDex].
func (p *Part) SetFile(name string, data []byte) {
	p.archive.set(p.entryName(name), data, true)
}

func (p *Part) entryName(name string) string {
	if p.module == "" {
		return name
	}
	return p.module + moduleFile(name)
}

func (p *Part) get(name string) *entry { return p.archive.get(p.entryName(name)) }

// where names the part in messages.
func (p *Part) where() string {
	if p.module == "" {
		return p.archive.name
	}
	return p.archive.name + "!" + printable(p.Name)
}

// printable keeps a name from the input from breaking a message's one line.
func printable(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}

// someOf lists names, or the first few of many.
func someOf(names []string) string {
	const few = 3
	var shown []string
	for _, name := range names[:min(few, len(names))] {
		shown = append(shown, printable(name))
	}
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-few)
	}
	return strings.Join(shown, ", ")
}
