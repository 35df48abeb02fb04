// Package textfile reads text files however an editor or a shell has saved them: in UTF-8 or
// UTF-16, with a byte order mark or without, and with any system's line ends.
package textfile

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// maxSize is ten times the largest mapping files of real apps.
const maxSize = 2 << 30

// Read returns the text of a file in UTF-8, with no byte order mark and with \n ending its lines.
func Read(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close() //nolint:errcheck // Nothing was written.
	return ReadFrom(f, path)
}

// ReadFrom is [Read] for an open file, which errors call by a name.
func ReadFrom(f *os.File, path string) (string, error) {
	// A Builder hands its bytes over as a string, where os.ReadFile would need a second copy.
	var raw strings.Builder
	tooLarge := fmt.Errorf("%s: is over %d GB, too large to be the text file that is meant", path, maxSize>>30)
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		if info.Size() >= maxSize {
			return "", tooLarge
		}
		raw.Grow(int(info.Size()))
	}
	n, err := io.Copy(&raw, io.LimitReader(f, maxSize))
	if err != nil {
		return "", err
	}
	if n == maxSize {
		return "", tooLarge
	}
	text, err := decode(raw.String())
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

func decode(raw string) (string, error) {
	text := raw
	if order, ok := utf16Order(raw); ok {
		var err error
		if text, err = unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().String(raw); err != nil {
			return "", err
		}
	}
	if at := strings.IndexByte(text, 0); at >= 0 {
		return "", fmt.Errorf("line %d holds a NUL byte: name a text file in UTF-8 or UTF-16",
			1+strings.Count(text[:at], "\n"))
	}
	// Files joined with cat have a mark at each seam.
	text = strings.ReplaceAll(text, "\uFEFF", "")
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	return text, nil
}

// utf16Order recognises UTF-16 by its mark or, as our files start with ASCII, by its zero bytes.
func utf16Order(raw string) (unicode.Endianness, bool) {
	unmarked := len(raw) >= 4 && len(raw)%2 == 0
	switch {
	case strings.HasPrefix(raw, "\xFF\xFE"), unmarked && raw[1] == 0 && raw[3] == 0:
		return unicode.LittleEndian, true
	case strings.HasPrefix(raw, "\xFE\xFF"), unmarked && raw[0] == 0 && raw[2] == 0:
		return unicode.BigEndian, true
	}
	return unicode.BigEndian, false
}
