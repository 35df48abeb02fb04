// Package planfile reads the JSON or XML that dexwright offload wrote, as far as instrumenting needs it.
package planfile

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/textfile"
)

// Version is that of the JSON and the XML.
const Version = 1

const cure = "make the plan with dexwright offload APP --format json -o plan.json"

// A Plan is a choice of methods in one build of an app.
type Plan struct {
	// Fingerprint is that of the app that was analysed. If that was an instrumented one, Original is the identity of
	// the app that it was made from.
	Fingerprint, Original string
	Analysis              Analysis
	// Methods has the chosen ones.
	Methods []Method
	// Coarse says that the format cannot tell a path from the same with ".*" where a method has both.
	Coarse bool
}

// An Analysis has the options that made a plan.
type Analysis struct {
	Entries []string `json:"entries,omitempty" xml:"entry"`
	ABI     string   `json:"abi,omitempty" xml:"abi,omitempty"`
	// Rules has the text of each rules file.
	Rules []string `json:"rules,omitempty" xml:"rules"`
}

// IsDefault reports whether no option was given.
func (a *Analysis) IsDefault() bool { return len(a.Entries)+len(a.ABI)+len(a.Rules) == 0 }

// A Method is one that is to run on a server.
type Method struct {
	Name       string   `json:"method"`
	MainThread bool     `json:"main_thread"`
	Reads      []string `json:"reads"`
	Writes     []string `json:"writes"`
}

// Read tells the format by the content.
func Read(path string) (*Plan, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	plan, err := read(bufio.NewReader(textfile.UTF8(bufio.NewReader(f))))
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", path, err, cure)
	}
	if len(plan.Methods) == 0 {
		return nil, fmt.Errorf("%s: it has no root, and chooses no other method: name some with dexwright offload --method", path)
	}
	return plan, nil
}

var errNoPlan = errors.New("it is not a plan in JSON or XML")

func read(in *bufio.Reader) (*Plan, error) {
	first, _, err := in.ReadRune()
	for err == nil && strings.ContainsRune("\ufeff \t\r\n", first) {
		first, _, err = in.ReadRune()
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	parse := map[rune]func(io.Reader) (*Plan, int, error){'{': readJSON, '<': readXML}[first]
	if parse == nil {
		return nil, errNoPlan
	}
	_ = in.UnreadRune() // It cannot fail after ReadRune.
	plan, version, err := parse(in)
	switch {
	case version > Version:
		return nil, fmt.Errorf("it has version %d, and this dexwright reads %d", version, Version)
	case err != nil:
		return nil, err
	case version < 1 || plan.Fingerprint == "":
		return nil, errNoPlan
	}
	return plan, plan.check()
}

var pathShape = regexp.MustCompile(`^(this|arg\d+|L[^;\pC]+;->[^:\pC]+:\[*([ZBCSIJFD]|L[^;\pC]+;))(\[\]|\.[^.\[*\pC]+)*(\.\*)?$`)

func (p *Plan) check() error {
	for _, m := range p.Methods {
		for _, path := range slices.Concat(m.Reads, m.Writes) {
			if !pathShape.MatchString(path) {
				return fmt.Errorf("%s: %q is not a path", m.Name, path)
			}
		}
	}
	return nil
}

// isChosen goes by what a plan says of a method, or else by whether it is a root.
func isChosen(said *bool, root bool) bool {
	if said != nil {
		return *said
	}
	return root
}

func readJSON(in io.Reader) (*Plan, int, error) {
	var file struct {
		Version               int
		Fingerprint, Original string
		Analysis              Analysis
		Methods               []struct {
			Method
			Root   bool
			Chosen *bool
		}
	}
	decoder := json.NewDecoder(in)
	if err := decoder.Decode(&file); err != nil {
		if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
			err = fmt.Errorf("at byte %d: %w", syntax.Offset, err)
		}
		return nil, file.Version, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, file.Version, errors.New("something follows the plan's end")
	}
	plan := &Plan{Fingerprint: file.Fingerprint, Original: file.Original, Analysis: file.Analysis}
	for _, m := range file.Methods {
		if isChosen(m.Chosen, m.Root) {
			plan.Methods = append(plan.Methods, m.Method)
		}
	}
	return plan, file.Version, nil
}
