package batch

import (
	"errors"
	"os"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/apk"
)

// ParseList returns the paths in a list, which has one a line. Blank lines and those that start with # are left out, and
// so are spaces and quotes around a path, unless a file has them in its name.
func ParseList(text string) (paths []string) {
	for line := range strings.SplitSeq(text, "\n") {
		if _, err := os.Lstat(line); err != nil {
			line = strings.TrimSpace(line)
			if line == "" || line[0] == '#' {
				continue
			}
			if n := len(line); n > 2 && line[0] == line[n-1] && strings.ContainsAny(line[:1], `"'`) {
				line = line[1 : n-1]
			}
		}
		paths = append(paths, line)
	}
	return paths
}

// A Shard is one of several equal shares of a list. The zero value is all of it.
type Shard struct{ index, count int }

// ParseShard reads "I/N". As job arrays count from 0 or from 1, 0/N is N/N.
func ParseShard(text string) (Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(i)
	count, errCount := strconv.Atoi(n)
	if errIndex != nil || errCount != nil || count < 1 || index < 0 || index > count {
		return Shard{}, errors.New("write it as I/N, such as 2/8 for the second of eight shares")
	}
	return Shard{(index + count - 1) % count, count}, nil
}

// Of returns the shard's apps: every Nth, after repeats are left out. So a list can grow at its end between runs.
func (s Shard) Of(apps []string) (share []string) {
	seen := map[string]bool{}
	for _, app := range apps {
		if !seen[app] && len(seen)%max(s.count, 1) == s.index {
			share = append(share, app)
		}
		seen[app] = true
	}
	return share
}

// Several reports whether paths hold more than one app with a manifest, and so cannot be the parts of one.
func Several(paths []string) bool {
	if len(paths) < 2 {
		return false
	}
	whole := 0
	for _, path := range paths {
		if app, err := apk.Open(path); err == nil {
			if app.Parts()[0].Manifest != nil {
				whole++
			}
			app.Close()
		}
		if whole > 1 {
			return true
		}
	}
	return false
}
