package carried

import (
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	magic   = "dexwright offload plan\t"
	version = "1"
)

type (
	flag struct {
		word string
		set  *bool
	}
	list struct {
		key   string
		items *[]string
	}
)

func (m *Method) flags() []flag {
	return []flag{{"static", &m.Static}, {"main-thread", &m.MainThread}, {"native", &m.Native}}
}

func (m *Method) lists() []list {
	return []list{{"reads", &m.Reads}, {"writes", &m.Writes}, {"remade", &m.Remade}, {"libraries", &m.Libraries}, {"awaits", &m.Awaits}, {"starts", &m.Starts}}
}

// Text returns what [Parse] and Java's Plan.parse read. No field may be empty, or hold a tab or a line break.
func (p *Plan) Text() string {
	var out strings.Builder
	line := func(key string, values ...string) { out.WriteString(key + "\t" + strings.Join(values, "\t") + "\n") }
	out.WriteString(magic + version + "\n")
	line("build", hex.EncodeToString(p.Build[:]))
	line("server", p.Server)
	line("decide", p.Decide)
	for _, key := range slices.Sorted(maps.Keys(p.Device)) {
		line("device", key, p.Device[key])
	}
	for _, m := range p.Methods {
		values := []string{m.Name}
		for _, f := range m.flags() {
			if *f.set {
				values = append(values, f.word)
			}
		}
		line("method", values...)
		for _, l := range m.lists() {
			if len(*l.items) > 0 {
				line(l.key, *l.items...)
			}
		}
	}
	for _, left := range p.Left {
		line("left", left.Method, left.Reason)
	}
	return out.String()
}

// Parse reads the text of a plan.
func Parse(text string) (*Plan, error) {
	header, rest, _ := strings.Cut(text, "\n")
	found, isPlan := strings.CutPrefix(header, magic)
	if !isPlan {
		return nil, errors.New("it is not a plan: instrument the app again")
	}
	if found != version {
		return nil, fmt.Errorf("it has version %q, and this dexwright reads %s: use the one that instrumented the app", found, version)
	}
	p, number := &Plan{Device: map[string]string{}}, 1
	for line := range strings.Lines(rest) {
		number++
		whole, ended := strings.CutSuffix(line, "\n")
		if fields := strings.Split(whole, "\t"); !ended || len(fields) < 2 || !p.take(fields[0], fields[1:]) {
			return nil, fmt.Errorf("line %d is damaged: instrument the app again", number)
		}
	}
	if p.Server == "" || p.Decide == "" {
		return nil, errors.New("it is cut short: instrument the app again")
	}
	return p, nil
}

// take reports whether it understood a line.
func (p *Plan) take(key string, values []string) bool {
	switch key {
	case "build":
		id, err := hex.DecodeString(values[0])
		copy(p.Build[:], id)
		return err == nil && len(id) == len(p.Build)
	case "server":
		p.Server = values[0]
	case "decide":
		p.Decide = values[0]
	case "device":
		p.Device[values[0]] = values[len(values)-1]
		return len(values) == 2
	case "left":
		p.Left = append(p.Left, Left{values[0], values[len(values)-1]})
		return len(values) == 2
	case "method":
		m := Method{Name: values[0]}
		for _, f := range m.flags() {
			*f.set = slices.Contains(values[1:], f.word)
		}
		p.Methods = append(p.Methods, m)
	default:
		return len(p.Methods) > 0 && p.Methods[len(p.Methods)-1].take(key, values)
	}
	return true
}

func (m *Method) take(key string, values []string) bool {
	for _, l := range m.lists() {
		if l.key == key {
			*l.items = values
			return true
		}
	}
	return false
}
