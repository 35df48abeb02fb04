package apk

import (
	"fmt"
	"regexp"

	"github.com/dexwright/dexwright/apk/internal/res"
)

const attrMaxSDK = 0x01010271

var permissionName = regexp.MustCompile(`^[\w.]{1,127}$`)

// RequestPermission makes the part's manifest ask for a permission, such as "android.permission.INTERNET", on every
// version of Android. It reports false if the manifest already does, or if there is none.
func (p *Part) RequestPermission(name string) (added bool, err error) {
	if !permissionName.MatchString(name) {
		return false, fmt.Errorf("%q is not the name of a permission", name)
	}
	if p.Manifest == nil {
		return false, nil
	}
	root, err := p.parseXML(manifestName)
	if err != nil {
		return false, err
	}
	for request := range root.All("uses-permission") {
		asked, _ := request.ByID(attrName)
		if _, limited := request.ByID(attrMaxSDK); asked.Text == name && !limited {
			return false, nil
		}
	}
	manifest, err := p.ReadFile(manifestName)
	if err != nil {
		return false, err
	}
	if p.module != "" {
		manifest = res.AddProtoPermission(manifest, name)
	} else if manifest, err = res.AddBinaryPermission(manifest, name); err != nil {
		return false, p.malformed(manifestName, err)
	}
	p.SetFile(manifestName, manifest)
	return true, nil
}
