package declared

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
)

var (
	aaptElement = regexp.MustCompile(`^ *E: (\S+)`)
	aaptString  = regexp.MustCompile(`^ *A: ([\w:]+)(?:\(0x\w+\))?="([^"]*)"`)
)

// xmltree visits each element that aapt prints, once with no attribute and then with each that is a string.
func xmltree(t *testing.T, path string, files []string, visit func(element, attr, value string)) {
	var element string
	for line := range strings.Lines(testapks.Run(t, "aapt", append([]string{"dump", "xmltree", path}, files...)...)) {
		if m := aaptElement.FindStringSubmatch(line); m != nil {
			element = m[1]
			visit(element, "", "")
		} else if m := aaptString.FindStringSubmatch(line); m != nil {
			visit(element, m[1], m[2])
		}
	}
}

func TestAgreesWithAapt(t *testing.T) {
	for _, name := range []string{"ApiDemos-debug.apk", "com.example.android.wearable.wear.weardrawers.apk", "com.example.android.tvleanback.apk", "com.teleca.jamendo_35.apk"} {
		t.Run(name, func(t *testing.T) {
			path := testapks.App(t, name)
			names := read(t, path)
			equal(t, "warnings", names.Warnings, []string(nil))
			checkComponents(t, path, names)
			checkResources(t, path, names)
		})
	}
}

func checkComponents(t *testing.T, path string, names *Names) {
	elements := []string{"application", "activity", "service", "receiver", "provider", "instrumentation"}
	got, want := map[Component]bool{}, map[Component]bool{}
	for _, c := range names.Components {
		if slices.Contains(elements, c.Kind) {
			got[c] = true
		}
	}
	xmltree(t, path, []string{manifestName}, func(element, attr, class string) {
		if attr == "android:name" && slices.Contains(elements, element) {
			if strings.Index(class, ".") <= 0 {
				class = names.Package + "." + strings.TrimPrefix(class, ".")
			}
			want[Component{element, descriptor(class)}] = true
		}
	})
	equal(t, "components", got, want)
}

func checkResources(t *testing.T, path string, names *Names) {
	var files, classes []string
	for _, f := range fixture.ReadZip(t, path) {
		if strings.HasSuffix(f.Name, ".xml") && strings.HasPrefix(f.Name, "res/") && !strings.HasPrefix(f.Name, "res/raw") {
			files = append(files, f.Name)
		}
	}
	handlers := map[string]bool{}
	xmltree(t, path, files, func(element, attr, value string) {
		switch {
		case attr == "" && strings.Contains(element, "."):
			classes = append(classes, element)
		case attr == "class", strings.HasPrefix(attr, "android:action") && strings.HasSuffix(attr, "Class"),
			attr == "android:fragment", attr == "android:name" && element == "fragment":
			classes = append(classes, value)
		case attr == "android:onClick":
			handlers[value] = true
		}
	})
	equal(t, "handlers", names.Handlers, slices.Sorted(maps.Keys(handlers)))
	if len(classes) == 0 && len(handlers) == 0 {
		t.Error("aapt shows no name in any resource")
	}
	for _, class := range classes {
		if !slices.Contains(names.Inflated, descriptor(class)) {
			t.Errorf("%s is missing", class)
		}
	}
}
