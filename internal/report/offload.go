package report

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/internal/offload/decisions"
	"github.com/dexwright/dexwright/internal/probemap"
	"github.com/dexwright/dexwright/internal/recordings"
	"github.com/dexwright/dexwright/internal/words"
)

// Offload has what an offloading app decided.
type Offload struct {
	*decisions.Summary
	// Alone says that the app has no probes, so that there is nothing else to report.
	Alone bool
	// methods has those with the most remote calls first.
	methods []offloadedMethod
	// left has those that were chosen, but can only run on the phone.
	left []leftMethod
}

type offloadedMethod struct {
	*decisions.Method
	original mapping.Member
}

type leftMethod struct {
	original mapping.Member
	reason   string
}

// LoadOffload reads a run's decisions. It returns nil for an app that does not offload.
func LoadOffload(in Input) (*Offload, error) {
	app, err := apk.Open(in.App)
	if err != nil {
		return nil, err
	}
	defer app.Close()
	plan, err := carried.Read(app)
	if errors.Is(err, carried.ErrNone) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	_, err = app.Parts()[0].ReadFile(probemap.FileName)
	o := &Offload{Alone: errors.Is(err, fs.ErrNotExist)}
	if o.Summary, err = decisions.Read(plan, in.Recordings...); err != nil {
		return nil, err
	}
	if len(o.Files) == 0 && len(o.Warnings) == 0 {
		if o.Alone {
			return nil, recordings.None(in.Recordings, recordings.Decisions)
		}
		o.Warnings = []string{"found no " + recordings.Decisions + " file: no planned method was called, or the file was not copied"}
	}
	var names *mapping.Map
	if in.Mapping != "" {
		if names, err = ReadMapping(in.Mapping, app); err != nil {
			return nil, err
		}
	}
	o.rank(names)
	for _, left := range plan.Left {
		o.left = append(o.left, leftMethod{originalOf(left.Method, names), left.Reason})
	}
	if _, remote := o.calls(); remote > 0 && !o.Alone {
		o.Warnings = append(o.Warnings, fmt.Sprintf("the server ran %s, whose code is in no count: for whole counts, run with dexwright.offload=never", words.Count(remote, "call")))
	}
	return o, nil
}

func originalOf(method string, names *mapping.Map) mapping.Member {
	class, rest, _ := strings.Cut(method, "->")
	name, signature, _ := strings.Cut(rest, "(")
	if names != nil {
		return names.Method(class, name, "("+signature).Member
	}
	return mapping.Member{Class: class, Name: name, Signature: "(" + signature}
}

// rank lists the methods, under their original names if there is a mapping.
func (o *Offload) rank(names *mapping.Map) {
	for i := range o.Methods {
		o.methods = append(o.methods, offloadedMethod{&o.Methods[i], originalOf(o.Methods[i].Name, names)})
	}
	slices.SortStableFunc(o.methods, func(a, b offloadedMethod) int {
		return cmp.Or(cmp.Compare(b.Remote, a.Remote), cmp.Compare(b.Local, a.Local))
	})
}

func (o *Offload) calls() (local, remote uint64) {
	for _, m := range o.Methods {
		local, remote = local+uint64(m.Local), remote+uint64(m.Remote)
	}
	return local, remote
}
