package apk

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/dexwright/dexwright/apk/internal/res"
)

const (
	manifestName    = "AndroidManifest.xml"
	binaryTableName = "resources.arsc"
	protoTableName  = "resources.pb"

	// previewSDK is Android's own number for a release that has only a code name.
	previewSDK = 10000
)

// Resource ids of attributes in the android namespace.
const (
	attrName               = 0x01010003
	attrHasCode            = 0x0101000c
	attrDebuggable         = 0x0101000f
	attrTargetPackage      = 0x01010021
	attrValue              = 0x01010024
	attrMinSDK             = 0x0101020c
	attrVersionCode        = 0x0101021b
	attrTargetSDK          = 0x01010270
	attrIsSplitRequired    = 0x01010591
	attrUseEmbeddedDex     = 0x0101059e
	attrRequiredSplitTypes = 0x0101064e
)

// Manifest is what a part's AndroidManifest.xml declares, with references to
// resources resolved and Android's defaults filled in.
type Manifest struct {
	// Package is the application id, and Split is empty for a base.
	Package, Split string
	// MinSDK and TargetSDK are API levels; a preview's code name counts as
	// 10000. A split has its base's TargetSDK and at least its base's MinSDK.
	MinSDK, TargetSDK int
	// Debuggable is the base's setting, in a split too.
	Debuggable bool
	// Runners are the <instrumentation> elements, which a test APK has.
	Runners []Runner

	versionCode int
	hasCode     bool
	embeddedDex bool
	needsSplits bool
	watchFace   bool // in Watch Face Format, which is declarative
}

// Runner is a class that runs tests, by its full name, and the package in whose process it does so.
type Runner struct{ Class, Target string }

func (p *Part) readManifest() error {
	tableName, table := binaryTableName, res.BinaryTable
	if p.module != "" {
		tableName, table = protoTableName, res.ProtoTable
	}
	root, err := p.parseXML(manifestName)
	if err != nil {
		return err
	}
	if root.Name != "manifest" || !isName(root.Text("package")) {
		return p.malformed(manifestName, errors.New("has no <manifest> element with a valid package"))
	}
	// Most manifests need no resource, and the table is often the largest file.
	readTable := sync.OnceValues(func() ([]byte, error) { return p.ReadFile(tableName) })
	r := manifestReader{
		lookup: func(id uint32) (res.Value, error) {
			data, err := readTable()
			if err != nil {
				return res.Value{}, fmt.Errorf("resource 0x%08x needs %s, which is missing or damaged", id, tableName)
			}
			return table(data)(id)
		},
		unresolved: func(err error) {
			p.app.warn("%s: %s: %v; assuming the attribute's default", p.where(), manifestName, err)
		},
	}
	p.Manifest = r.read(root)
	return nil
}

func isName(s string) bool { return s != "" && printable(s) == s }

type manifestReader struct {
	lookup     res.Lookup
	unresolved func(error)
}

func (r manifestReader) read(root *res.Element) *Manifest {
	m := &Manifest{
		Package:     root.Text("package"),
		Split:       root.Text("split"),
		MinSDK:      1,
		TargetSDK:   1,
		versionCode: int(r.value(root, attrVersionCode).Data),
		hasCode:     true,
		needsSplits: r.flag(root, attrIsSplitRequired, false) || r.value(root, attrRequiredSplitTypes).Text != "",
	}
	// Of repeated elements, Android heeds the last <uses-sdk> and the first <application>.
	if sdk := last(root, "uses-sdk"); sdk != nil {
		m.MinSDK = r.level(sdk, attrMinSDK, 1)
		m.TargetSDK = r.level(sdk, attrTargetSDK, m.MinSDK)
	}
	for app := range root.All("application") {
		m.Debuggable = r.flag(app, attrDebuggable, false)
		m.hasCode = r.flag(app, attrHasCode, true)
		m.embeddedDex = r.flag(app, attrUseEmbeddedDex, false)
		m.needsSplits = m.needsSplits || r.flag(app, attrIsSplitRequired, false)
		if meta := named(app, "meta-data", "com.android.vending.splits.required"); meta != nil {
			m.needsSplits = m.needsSplits || r.flag(meta, attrValue, false)
		}
		m.watchFace = named(app, "property", "com.google.wear.watchface.format.version") != nil
		break
	}
	for e := range root.All("instrumentation") {
		class := r.value(e, attrName).Text
		if !strings.Contains(class, ".") || strings.HasPrefix(class, ".") {
			class = m.Package + "." + strings.TrimPrefix(class, ".")
		}
		m.Runners = append(m.Runners, Runner{class, r.value(e, attrTargetPackage).Text})
	}
	return m
}

// named returns the first child of a kind with the given android:name, or nil.
func named(parent *res.Element, kind, name string) *res.Element {
	for e := range parent.All(kind) {
		if v, _ := e.ByID(attrName); v.Text == name {
			return e
		}
	}
	return nil
}

func last(parent *res.Element, name string) (found *res.Element) {
	for e := range parent.All(name) {
		found = e
	}
	return found
}

// value is of type [res.Other] if the attribute is absent or cannot be resolved.
func (r manifestReader) value(e *res.Element, id uint32) res.Value {
	v, _ := e.ByID(id)
	v, err := res.Resolve(v, r.lookup)
	if err != nil {
		r.unresolved(fmt.Errorf("<%s>: %w", e.Name, err))
	}
	return v
}

func (r manifestReader) flag(e *res.Element, id uint32, absent bool) bool {
	switch v := r.value(e, id); v.Type {
	case res.Int:
		return v.Data != 0
	case res.String:
		return v.Text == "true" || v.Text == "TRUE" || v.Text == "1"
	default:
		return absent
	}
}

func (r manifestReader) level(e *res.Element, id uint32, absent int) int {
	switch v := r.value(e, id); {
	case v.Type == res.Int:
		return max(1, int(int32(v.Data)))
	case v.Type != res.String || v.Text == "":
		return absent
	default:
		if n, err := strconv.Atoi(v.Text); err == nil {
			return max(1, n)
		}
		return previewSDK
	}
}
