package decisions

import (
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/internal/offload/carried"
)

const (
	magic   = "dexwright decisions\t"
	version = 1
)

var errDamaged = errors.New("is damaged or cut short, so its calls are left out: copy it again")

// A process is the content of one file.
type process struct {
	path, name string
	saves      uint64
	entries    []entry
	notes      []string
}

// An entry is a line about a method.
type entry struct {
	kind    kind
	method  int
	texts   []string
	numbers []int64
}

// A kind of line has a method's id, then texts, then numbers, of which the first counts calls.
type kind struct {
	texts, numbers int
	add            func(m *Method, texts []string, numbers []int64)
}

var kinds = map[string]kind{
	"local": {1, 1, func(m *Method, texts []string, n []int64) {
		m.Local += n[0]
		m.Reasons[texts[0]] += n[0]
	}},
	"remote": {2, 3, func(m *Method, texts []string, n []int64) {
		m.Remote, m.Sent, m.Received = m.Remote+n[0], m.Sent+n[1], m.Received+n[2]
		if m.Radios[texts[0]] += n[0]; texts[1] == "compressed" {
			m.Compressed += n[0]
		}
	}},
	"saved": {0, 3, func(m *Method, _ []string, n []int64) { m.Saved.add(n) }},
	"lost":  {0, 3, func(m *Method, _ []string, n []int64) { m.Lost.add(n) }},
}

func (e *Estimate) add(n []int64) {
	*e = Estimate{e.Calls + n[0], e.Nanoseconds + n[1], e.Nanojoules + n[2]}
}

// Head returns how the files of a build begin.
func Head(plan *carried.Plan) string {
	return fmt.Sprintf("%s%d\t%s\n", magic, version, hex.EncodeToString(plan.Build[:]))
}

func parse(text string, plan *carried.Plan) (*process, error) {
	// A copy through an old adb shell, or a Windows checkout, has other line ends.
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	stated, _, _ := strings.Cut(strings.TrimPrefix(text, magic), "\t")
	if n, err := strconv.Atoi(stated); err == nil && n > version && strings.HasPrefix(text, magic) {
		return nil, fmt.Errorf("has version %d, and this dexwright reads up to %d: use a newer one", n, version)
	}
	end := strings.LastIndex(text, "\nend\t") + 1
	if !strings.HasPrefix(text, magic) || strings.TrimSpace(text[end:]) != fmt.Sprint("end\t", crc32.ChecksumIEEE([]byte(text[:end]))) {
		return nil, errDamaged
	}
	body, ours := strings.CutPrefix(text[:end], Head(plan))
	if !ours {
		return nil, errors.New("is of another build: give the app that wrote it, or delete the file")
	}
	p, number := &process{}, 1
	for line := range strings.Lines(body) {
		if number++; !p.take(strings.Split(strings.TrimSuffix(line, "\n"), "\t"), len(plan.Methods)) {
			return nil, fmt.Errorf("line %d %w", number, errDamaged)
		}
	}
	if p.name == "" {
		return nil, errDamaged
	}
	return p, nil
}

// take reports whether a line is sound.
func (p *process) take(fields []string, methods int) bool {
	var err error
	k, known := kinds[fields[0]]
	switch {
	case fields[0] == "note" && len(fields) == 2:
		p.notes = append(p.notes, fields[1])
		return true
	case fields[0] == "process" && len(fields) == 3:
		p.name = fields[1]
		p.saves, err = strconv.ParseUint(fields[2], 10, 64)
		return err == nil
	case !known || len(fields) != 2+k.texts+k.numbers:
		return false
	}
	e := entry{kind: k, texts: fields[2 : 2+k.texts], numbers: make([]int64, k.numbers)}
	if e.method, err = strconv.Atoi(fields[1]); err != nil || e.method < 0 || e.method >= methods {
		return false
	}
	for i, text := range fields[2+k.texts:] {
		if e.numbers[i], err = strconv.ParseInt(text, 10, 64); err != nil {
			return false
		}
	}
	p.entries = append(p.entries, e)
	return e.numbers[0] >= 0
}
