package mapping

import (
	"bytes"
	"slices"
	"strings"
)

// Unrelated reports whether the mapping is R8's, while an app's marks say that it is a debug build which R8 never saw.
func (m *Map) Unrelated(marks []string) bool {
	return m.id != "" && len(marks) > 0 && !slices.ContainsFunc(marks, func(mark string) bool {
		return !strings.HasPrefix(mark, "~~D8{") || !strings.Contains(mark, `"compilation-mode":"debug"`)
	})
}

// Fits reports whether a dex file may be from the mapping's build, going by the markers that R8 leaves in it.
func (m *Map) Fits(dex []byte) bool {
	for m != nil {
		start := bytes.Index(dex, []byte("~~R8{"))
		if start < 0 {
			break
		}
		var marker []byte
		if marker, dex, _ = bytes.Cut(dex[start:], []byte{0}); m.Contradicts(string(marker)) {
			return false
		}
	}
	return true
}
