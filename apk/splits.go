package apk

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/apk/internal/zipfile"
)

const (
	tocName          = "toc.pb"
	xapkManifestName = "manifest.json"
	// maxParts leaves room for many variants, each split by language, density and ABI.
	maxParts = 10000
)

// isAPKName leaves out the "._" companions that macOS adds to archives and foreign disks.
func isAPKName(name string) bool {
	return strings.EqualFold(path.Ext(name), ".apk") && !strings.HasPrefix(path.Base(name), "._")
}

func (a *App) openSplitFiles(paths []string) error {
	a.kind, a.folder = Splits, map[string]*archive{}
	for _, path := range paths {
		if err := a.addSplitFile(path, filepath.Base(path)); err != nil {
			return err
		}
	}
	return a.relateParts(paths[0], false)
}

// openFolder takes the APKs directly in dir. Only a folder from bundletool,
// known by its table of contents, has them further down.
func (a *App) openFolder(dir string) error {
	a.kind, a.folder = Splits, map[string]*archive{}
	folder := os.DirFS(dir)
	if info, err := fs.Stat(folder, tocName); err == nil && info.Mode().IsRegular() && info.Size() <= maxXMLSize {
		if a.toc, err = fs.ReadFile(folder, tocName); err != nil {
			return unreadable(filepath.Join(dir, tocName), err)
		}
	}
	var others []string
	err := fs.WalkDir(folder, ".", func(name string, d fs.DirEntry, err error) error {
		path := filepath.Join(dir, name)
		switch {
		case err != nil:
			return unreadable(path, err)
		case name == "." || name == tocName || d.IsDir() && a.toc != nil && !strings.Contains(name, "/"):
			return nil
		case !d.IsDir() && isAPKName(name):
			a.inputs = append(a.inputs, path)
			return a.addSplitFile(path, name)
		case !strings.HasPrefix(d.Name(), "."):
			others = append(others, name)
		}
		if d.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(a.parts) == 0 {
		return fmt.Errorf("%s: the folder holds no .apk file; give the app's file, or the folder with its split APKs", dir)
	}
	if len(others) > 0 {
		a.warn("%s: only APKs are written to the output, which leaves out %s", dir, someOf(others))
	}
	return a.relateParts(dir, a.toc != nil)
}

func (a *App) addSplitFile(path, name string) error {
	file, head, err := a.openFile(path)
	if err != nil {
		return err
	}
	ar, err := openZip(path, file, head)
	if err != nil {
		return err
	}
	if other := a.folder[name]; other != nil {
		return fmt.Errorf("%s: has the same file name as %s, and both go to one folder; give each APK once, under its own name", path, other.name)
	}
	a.folder[name] = ar
	return a.addMember(name, ar)
}

// openSet reads a zip of APKs. Its other files, such as icons and expansion
// files, are kept.
func (a *App) openSet(size int64) error {
	set := a.root
	a.kind = APKS
	if set.get(xapkManifestName) != nil && set.get(tocName) == nil {
		a.kind = XAPK
	}
	var inflated int64
	for _, e := range set.list() {
		if ext := path.Ext(e.Name); ext == ".idsig" || ext == ".dm" {
			set.remove(e.Name)
			a.warn("%s: dropped %q, which is valid only for the original APK", set.name, e.Name)
		}
		if !isAPKName(e.Name) {
			continue
		}
		var content zipfile.Source = e.source.Raw
		if e.Deflated {
			data, err := set.read(e)
			if err != nil {
				return err
			}
			content = bytes.NewReader(data)
		}
		ar, err := readArchive(set.name+"!"+printable(e.Name), content)
		if err != nil {
			return err
		}
		// Ratios multiply when archives nest, so the inner ones answer to the outer's size.
		for _, inner := range ar.entries {
			inflated += inner.Size
		}
		if err := zipfile.CheckRatio(inflated, size); err != nil {
			return fmt.Errorf("%s: %w", set.name, err)
		}
		if err := a.addMember(e.Name, ar); err != nil {
			return err
		}
		member := &entry{Header: e.Header, nested: ar}
		member.Deflated = false // Its entries are compressed already.
		set.put(member)
	}
	return a.relateParts(set.name, set.get(tocName) != nil)
}

func (a *App) addMember(name string, ar *archive) error {
	if len(a.parts) == maxParts {
		return fmt.Errorf("%s: the app has more than %d APKs; give only those for one device", ar.name, maxParts)
	}
	if ar.get(manifestName) == nil {
		return fmt.Errorf("%s: is not an APK, as it has no %s; give a bundle, set or zip alone, not among APKs or inside another archive", ar.name, manifestName)
	}
	_, err := a.addAPK(name, ar)
	return err
}

// relateParts puts the bases first and checks that the parts make one app.
// With variants, parts may be alternatives for different devices.
func (a *App) relateParts(input string, variants bool) error {
	isSplit := func(p *Part) bool { return !p.Base }
	bases := slices.DeleteFunc(slices.Clone(a.parts), isSplit)
	splits := slices.DeleteFunc(slices.Clone(a.parts), func(p *Part) bool { return p.Base })
	if len(bases) == 0 {
		return fmt.Errorf("%s: there are only splits of %s, and no base; add it (adb shell pm path lists all the APKs of an app)", input, splits[0].Manifest.Package)
	}
	a.parts = slices.Concat(bases, splits)
	base := bases[0]
	oldest := base.Manifest
	seen := map[string]*Part{}
	for _, p := range a.parts {
		m := p.Manifest
		switch twin := seen[m.Split]; {
		case m.Package != base.Manifest.Package && a.kind != Bundle:
			return fmt.Errorf("%s: belongs to %s, but %s to %s; give the APKs of one app at a time", p.where(), m.Package, base.where(), base.Manifest.Package)
		case variants:
		case twin != nil && p.Base:
			return fmt.Errorf("%s: is a base APK, and so is %s; give one base and its splits", p.where(), twin.where())
		case twin != nil:
			return fmt.Errorf("%s: is the split %q, and so is %s; give each split once", p.where(), m.Split, twin.where())
		case m.versionCode != base.Manifest.versionCode:
			return fmt.Errorf("%s: has version code %d, but %s has %d; give the APKs of one build", p.where(), m.versionCode, base.where(), base.Manifest.versionCode)
		}
		seen[m.Split] = p
		if p.Base && m.MinSDK < oldest.MinSDK {
			oldest = m
		}
	}
	for _, p := range splits {
		// A split runs under its base's settings, and only where the base does.
		m := p.Manifest
		m.MinSDK, m.TargetSDK, m.Debuggable = max(m.MinSDK, oldest.MinSDK), oldest.TargetSDK, oldest.Debuggable
		p.archive.isSplit = a.kind != Bundle
	}
	if len(a.parts) == 1 && base.Manifest.needsSplits && a.kind != Bundle {
		a.warn("%s: this base APK will not install without its splits; give them too, so that all get the same signature (adb shell pm path %s lists them)", base.where(), base.Manifest.Package)
	}
	return nil
}
