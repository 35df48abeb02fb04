package apk

import (
	"fmt"
	"strings"
)

const (
	bundleConfigName   = "BundleConfig.pb"
	moduleManifestName = "manifest/" + manifestName
	transparencyName   = "BUNDLE-METADATA/com.android.tools.build.bundletool/code_transparency_signed.jwt"
)

func (a *App) openBundle() error {
	ar := a.root
	a.kind, ar.scheme = Bundle, jarScheme
	if ar.get("base/"+moduleManifestName) == nil {
		return fmt.Errorf("%s: the bundle has no base module, so it holds no app; give the app's own bundle", ar.name)
	}
	for _, e := range ar.entries {
		module, rest, _ := strings.Cut(e.Name, "/")
		if rest != moduleManifestName {
			continue
		}
		if len(a.parts) == maxParts {
			return fmt.Errorf("%s: the bundle has more than %d modules; give the APKs for one device", ar.name, maxParts)
		}
		p := &Part{Name: module, Base: module == "base", app: a, archive: ar, module: module + "/"}
		if err := p.readManifest(); err != nil {
			return err
		}
		a.parts = append(a.parts, p)
	}
	return a.relateParts(ar.name, true)
}

// moduleFile returns where a bundle module keeps what an APK calls name.
func moduleFile(name string) string {
	top, _, nested := strings.Cut(name, "/")
	switch _, isDex := dexNumber(name); {
	case name == manifestName:
		return moduleManifestName
	case isDex:
		return "dex/" + name
	case name == protoTableName, nested && (top == "assets" || top == "lib" || top == "res"):
		return name
	}
	return "root/" + name
}

// apkFile is the inverse of moduleFile. It reports false for a file that goes into no APK, such as native.pb.
func apkFile(inModule string) (string, bool) {
	if moduleFile(inModule) == inModule {
		return inModule, true
	}
	_, name, _ := strings.Cut(inModule, "/")
	return name, moduleFile(name) == inModule
}

// dropTransparency removes the signed list of dex digests, which bundletool
// checks and which only the developer's transparency key could renew.
func (a *App) dropTransparency() {
	if a.kind == Bundle && a.root.remove(transparencyName) {
		a.warn("%s: dropped the code transparency file, which no longer matches the code; add a new one with bundletool add-transparency", a.root.name)
	}
}
