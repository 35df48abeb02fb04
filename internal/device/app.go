package device

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/appcode"
	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/internal/probemap"
)

// packageName is Android's rule. It also keeps a name from passing for an option or a path.
var packageName = regexp.MustCompile(`^[A-Za-z]\w*(\.[A-Za-z]\w*)+$`)

// An app is what is needed of an input once it is closed again.
type app struct {
	*apk.Manifest
	path string
	kind apk.Kind
	// parts are the names of its APKs, and bases counts those that are no splits.
	parts []string
	bases int
	// probes is the probe map, if it has one.
	probes []byte
	// offload is its plan, if it offloads.
	offload *carried.Plan
}

func readApp(path string) (*app, error) {
	opened, err := apk.Open(path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	base := opened.Parts()[0]
	switch {
	case base.Manifest == nil:
		return nil, fmt.Errorf("%s: has no manifest, so it is no Android app; give an APK", path)
	case !packageName.MatchString(base.Manifest.Package):
		return nil, fmt.Errorf("%s: Android does not accept the package name %q; build the app again", path, base.Manifest.Package)
	}
	a := &app{Manifest: base.Manifest, path: path, kind: opened.Kind()}
	for _, part := range opened.Parts() {
		if a.parts = append(a.parts, part.Name); part.Base {
			a.bases++
		}
	}
	if a.probes, err = base.ReadFile(probemap.FileName); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if a.offload, err = carried.Read(opened); err != nil && !errors.Is(err, carried.ErrNone) {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return a, nil
}

// records reports whether the app writes anything to collect.
func (a *app) records() bool { return a.probes != nil || a.offload != nil }

// findClasses sets to true those of the descriptors in found that the app defines.
func (a *app) findClasses(found map[string]bool) error {
	opened, err := apk.Open(a.path)
	if err != nil {
		return err
	}
	defer opened.Close()
	return appcode.EachClass(opened, func(class *dexfmt.Class) error {
		descriptor := class.Pool.Type(class.Type)
		if _, wanted := found[descriptor]; wanted {
			found[descriptor] = true
		}
		return nil
	})
}

func (a *app) build() (probemap.BuildID, probemap.Mode, error) {
	if a.probes == nil {
		return probemap.BuildID{}, 0, fmt.Errorf("%s: the app has no probes: give the output of dexwright instrument", a.path)
	}
	probes, err := probemap.Decode(a.probes)
	if err != nil {
		return probemap.BuildID{}, 0, fmt.Errorf("%s: %w", a.path, err)
	}
	return probes.Build, probes.Mode, nil
}

// readInstallable is [readApp] for an app that is to be installed.
func readInstallable(path string) (*app, error) {
	a, err := readApp(path)
	if err == nil && a.kind == apk.Bundle {
		return nil, fmt.Errorf("%s: a bundle cannot be installed; make APKs from it with: bundletool build-apks --bundle=%[1]s --output=app.apks, and run those", path)
	}
	return a, err
}
