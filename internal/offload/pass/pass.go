// Package pass makes an app offload the methods that a plan chooses. It analyses the app again, so that a plan can
// choose methods and add to their state, but cannot make a call leave the phone that would then behave otherwise.
package pass

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/appcode"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload"
	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/internal/offload/extract"
	"github.com/dexwright/dexwright/internal/offload/planfile"
	"github.com/dexwright/dexwright/internal/offload/runtimedex"
	"github.com/dexwright/dexwright/internal/prologue"
	"github.com/dexwright/dexwright/internal/words"
)

const internet = "android.permission.INTERNET"

// Options has what an app is built with besides its plan.
type Options struct {
	// Server, Decide and Device are those of a [carried.Plan].
	Server, Decide string
	Device         map[string]string
	Secret         []byte
}

// A Result says what [Prepare] did.
type Result struct {
	// Code is what the rewriter has yet to add.
	Code *prologue.Set
	Plan *carried.Plan
	// Left has the chosen methods that get no prologue.
	Left []carried.Left
	// AddedPermission says that the app did not ask for INTERNET before.
	AddedPermission bool
	Warnings        []string
}

// Prepare gives an app its plan, the server's code and the permission.
func Prepare(ctx context.Context, app *apk.App, chosen *planfile.Plan, o Options) (*Result, error) {
	headers, err := appcode.ReadHeaders(app)
	if err != nil {
		return nil, err
	}
	if headers.Fingerprint != chosen.Fingerprint && headers.Identity != chosen.Original {
		return nil, errors.New("the plan is that of another build: run dexwright offload on this app, and instrument the original")
	}
	graph, err := callgraph.Build(ctx, app, callgraph.Options{Entries: chosen.Analysis.Entries, ABI: chosen.Analysis.ABI})
	if err != nil {
		return nil, err
	}
	analysis, err := offload.Analyze(ctx, graph, offload.Options{RuleTexts: chosen.Analysis.Rules})
	if err != nil {
		return nil, err
	}
	r := &Result{Plan: new(carried.Plan), Warnings: graph.Warnings}
	r.Code = &prologue.Set{Methods: map[string]map[string]int{}, Callers: map[string]map[string]prologue.Sites{}}
	j, err := newJudge(analysis)
	if err != nil {
		return nil, err
	}
	methods, err := r.choose(j, chosen)
	if err != nil {
		return nil, err
	}
	var tried []*callgraph.Method
	for _, m := range r.Plan.Methods {
		for _, class := range m.Starts {
			tried = append(tried, graph.Class(class).Init)
		}
	}
	code, err := extract.Code(app, analysis, methods, tried...)
	if err != nil {
		return nil, err
	}
	files := ""
	if slices.ContainsFunc(r.Plan.Methods, func(m carried.Method) bool { return m.Native || slices.Contains(m.Remade, "resources") }) {
		if files, err = extract.DigestFiles(app); err != nil {
			return nil, err
		}
	}
	// The server's address and the decisions are left out, so that one server serves apps that differ only in those.
	digest := sha256.Sum256([]byte(headers.Fingerprint + r.Plan.Text() + string(code) + files))
	copy(r.Plan.Build[:], digest[:])
	r.Plan.Server, r.Plan.Decide, r.Plan.Device, r.Plan.Left = o.Server, o.Decide, o.Device, r.Left
	text := r.Plan.Text()
	if r.Code.Runtime, err = client(text, o.Secret); err != nil {
		return nil, fmt.Errorf("the built-in runtime: %w", err)
	}
	return r, r.equip(app, []byte(text), code)
}

// choose sorts the chosen methods into the plan and those that are left, and returns the former.
func (r *Result) choose(j *judge, chosen *planfile.Plan) (methods []*callgraph.Method, err error) {
	byName := slices.SortedStableFunc(slices.Values(chosen.Methods), func(a, b planfile.Method) int { return strings.Compare(a.Name, b.Name) })
	for _, wish := range slices.CompactFunc(byName, func(a, b planfile.Method) bool { return a.Name == b.Name }) {
		m := j.Graph.Method(wish.Name)
		if m == nil || m.Def == nil {
			return nil, fmt.Errorf("the plan chooses %s, which the app lacks: correct the name", wish.Name)
		}
		planned, watched, err := j.plan(m)
		if err == nil && isNative(m) {
			err = r.giveSites(j, m, len(methods))
		} else if err == nil {
			r.give(m, len(methods))
		}
		if err != nil {
			r.Left = append(r.Left, carried.Left{Method: words.Printable(m.Name), Reason: words.Printable(err.Error())})
			continue
		}
		planned.MainThread = wish.MainThread
		addState(&planned, &wish, chosen.Coarse)
		for _, init := range watched {
			r.give(init, prologue.Watched)
		}
		methods, r.Plan.Methods = append(methods, m), append(r.Plan.Methods, planned)
	}
	if len(methods) == 0 {
		return nil, fmt.Errorf("none of the plan's methods can be offloaded: choose others; %s stays local as %s", r.Left[0].Method, r.Left[0].Reason)
	}
	return methods, nil
}

func (r *Result) give(m *callgraph.Method, id int) {
	if r.Code.Methods[m.Class.Name] == nil {
		r.Code.Methods[m.Class.Name] = map[string]int{}
	}
	r.Code.Methods[m.Class.Name][m.Name] = id
}

// addState adds the plan's paths to the analysis's.
func addState(m *carried.Method, wish *planfile.Method, coarse bool) {
	union := func(own, other, wished []string) []string {
		all := slices.Clone(own)
		for _, path := range wished {
			start, whole := strings.CutSuffix(path, ".*")
			if !coarse || !whole || !slices.Contains(own, start) || !slices.Contains(other, path) {
				all = append(all, path)
			}
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
	reads, writes := union(m.Reads, m.Writes, wish.Reads), union(m.Writes, m.Reads, wish.Writes)
	// What may be written must be sent too, or a write that does not happen would lose it.
	added := slices.DeleteFunc(slices.Clone(writes), func(path string) bool { return slices.Contains(m.Writes, path) })
	m.Reads, m.Writes = union(reads, nil, added), writes
}

func (r *Result) equip(app *apk.App, plan, code []byte) error {
	for _, part := range app.Parts() {
		if !part.Base {
			continue
		}
		part.SetFile(carried.PlanFile, plan)
		part.SetFile(carried.CodeFile, code)
		added, err := part.RequestPermission(internet)
		if err != nil {
			return err
		}
		r.AddedPermission = r.AddedPermission || added
	}
	return nil
}

// client returns the runtime, whose class Built has the plan and the secret.
func client(plan string, secret []byte) (*dexfmt.File, error) {
	files, err := dexfmt.Parse(slices.Clone(runtimedex.Client))
	if err != nil {
		return nil, err
	}
	const built = prologue.Package + "Built;->"
	pool := files[0].Pool
	constants := map[string]string{built + "plan()Ljava/lang/String;": plan, built + "secretHex()Ljava/lang/String;": hex.EncodeToString(secret)}
	for _, class := range files[0].Classes {
		for i := range class.Methods {
			m := &class.Methods[i]
			if text, found := constants[pool.MethodName(m.ID)]; found {
				body := []dexfmt.Insn{{Op: dexfmt.ConstString, Ref: uint32(pool.AddString(text))}, {Op: dexfmt.ReturnObject}}
				if err := m.SetCode(&dexfmt.Code{Pool: pool, Registers: 1, Insns: body}); err != nil {
					return nil, err
				}
			}
		}
	}
	return files[0], nil
}
