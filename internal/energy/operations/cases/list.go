package cases

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dexwright/dexwright/internal/energy/operations/stored"
)

// The files in a folder of cases, other than the cases' own.
const (
	ListFile = "cases.json"
	// TableFile is for the user's measurements.
	TableFile = "measurements.csv"
)

var header = stored.Header{Format: "dexwright energy cases", Version: 1}

// A List describes a folder of cases. Its paths start in that folder.
type List struct {
	stored.Header
	App  string `json:"app"`
	Seed uint64 `json:"seed"`
	// Idle is a program that ends as soon as it starts. An Android app has none.
	Idle string `json:"idle,omitempty"`
	// Blocks has those that any case may leave out.
	Blocks []Block `json:"blocks"`
	// Cases begins with the whole app.
	Cases []Case `json:"cases"`

	dir string
}

// A Case is one variant of the app.
type Case struct {
	Name string `json:"name"`
	// LeftOut has indexes into the list's Blocks.
	LeftOut []int `json:"left_out"`
	// Counting has probes, and Recordings is the folder for what it records. Unprobed is the one to measure.
	Counting   string `json:"counting"`
	Recordings string `json:"recordings"`
	Unprobed   string `json:"unprobed"`
	// Tried says that a runner has seen the case succeed.
	Tried bool `json:"tried,omitempty"`
}

// Read reads the list in a folder of cases.
func Read(dir string) (*List, error) {
	path := filepath.Join(dir, ListFile)
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		path, dir = dir, filepath.Dir(dir)
	}
	l := &List{dir: dir}
	if err := stored.Read(path, header, l); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: give the folder that %s made", err, header.Format)
	} else if err != nil {
		return nil, err
	}
	named := map[string]bool{}
	for i, c := range l.Cases {
		if c.Name == "" || named[c.Name] || !filepath.IsLocal(c.Counting) || !filepath.IsLocal(c.Recordings) || !filepath.IsLocal(c.Unprobed) {
			return nil, fmt.Errorf("%s: case %d needs a name of its own, and files inside the folder: run %s again", path, i+1, header.Format)
		}
		named[c.Name] = true
	}
	if len(l.Cases) == 0 {
		return nil, fmt.Errorf("%s has no cases: run %s again", path, header.Format)
	}
	return l, nil
}

// Path returns where one of the list's files is.
func (l *List) Path(name string) string { return filepath.Join(l.dir, filepath.FromSlash(name)) }
