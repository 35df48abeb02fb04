// Package stored reads and writes the JSON files that pass from one energy command to the next.
package stored

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dexwright/dexwright/internal/textfile"
)

// A Header begins each file.
type Header struct {
	// Format is the command that writes the file.
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// Read fills in content from a file of the wanted format, in its version or an earlier one.
func Read(path string, want Header, content any) error {
	text, err := textfile.Read(path)
	if err != nil {
		return err
	}
	var got Header
	err = json.Unmarshal([]byte(text), &got)
	switch {
	case !strings.HasPrefix(strings.TrimSpace(text), "{") || err == nil && (got.Format != want.Format || got.Version < 1):
		return fmt.Errorf("%s is not a file that %s wrote", path, want.Format)
	case err == nil && got.Version > want.Version:
		return fmt.Errorf("%s has version %d, and this dexwright reads up to %d: use a newer one", path, got.Version, want.Version)
	case err == nil:
		err = json.Unmarshal([]byte(text), content)
	}
	if err == nil {
		return nil
	}
	offset, problem := int64(0), err.Error()
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset - 1
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, problem = wrong.Offset, fmt.Sprintf("%q cannot be this %s", wrong.Field, wrong.Value)
	}
	line := 1 + strings.Count(text[:min(max(int(offset), 0), len(text))], "\n")
	return fmt.Errorf("%s:%d: %s: run %s again", path, line, problem, want.Format)
}

// Write writes content for people to read too.
func Write(w io.Writer, content any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(content)
}
