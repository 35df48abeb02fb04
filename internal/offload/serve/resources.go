package serve

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/dexwright/dexwright/apk"
)

// sharedFolders are the folders of assets to which Android, its WebView or bundletool add their own.
var sharedFolders = []string{"dexopt", "geoid_height_map", "geoid_map", "images", "licenses", "locales", "sounds", "stored-locales", "webkit"}

// values returns a zip of what the stand-ins may answer: "text/ID", "int/ID", and "list/FOLDER" with slashes between the
// names. It has only what every phone would answer alike. There is always an entry, as ART opens no empty zip.
func values(app *apk.App, wanted bool) ([]byte, error) {
	all := map[string]string{"mark": ""}
	if wanted {
		if err := addConstants(all, app); err != nil {
			return nil, err
		}
		addLists(all, app)
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, value := range all {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err == nil {
			_, err = w.Write([]byte(value))
		}
		if err != nil {
			return nil, errors.Join(err, archive.Close())
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

func addConstants(all map[string]string, app *apk.App) error {
	constants, err := app.ReadConstants()
	for id, value := range constants {
		kind := "int"
		if _, isText := value.(string); isText {
			kind = "text"
		}
		all[fmt.Sprintf("%s/%d", kind, int32(id))] = fmt.Sprint(value)
	}
	return err
}

// addLists leaves out the root, which has the platform's assets too. Android sorts names by their bytes.
func addLists(all map[string]string, app *apk.App) {
	folders, unsure := map[string]map[string]bool{}, map[string]bool{}
	for i, part := range app.Parts() {
		for _, name := range part.FileNames() {
			steps := strings.Split(name, "/")
			if steps[0] != "assets" {
				continue
			}
			// Versions differ on empty folders and on names beyond 16 bits, and bundletool moves those with a # to splits.
			odd := i > 0 || slices.Contains(steps, "") || strings.ContainsFunc(name, func(r rune) bool { return r == '#' || r < ' ' || r >= '\uFFFD' })
			for end := 2; end < len(steps); end++ {
				folder := strings.Join(steps[1:end], "/")
				if folders[folder] == nil {
					folders[folder] = map[string]bool{}
				}
				folders[folder][steps[end]] = true
				unsure[folder] = unsure[folder] || odd || slices.Contains(sharedFolders, steps[1])
			}
		}
	}
	for folder, names := range folders {
		if !unsure[folder] {
			all["list/"+folder] = strings.Join(slices.Sorted(maps.Keys(names)), "/")
		}
	}
}
