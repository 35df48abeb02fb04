package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/offloading"
)

var (
	offloadSeed    = flag.Uint64("offload-seed", 1, "the seed of the random methods whose state is judged")
	offloadMethods = flag.Int("offload-methods", 60, "how many random methods to judge")
)

// An exam has the fixtures, and the command that is examined on them.
type exam struct {
	*offloading.Fixtures
	program string
}

func TestOffload(t *testing.T) {
	x := exam{offloading.Compile(t, *offloadSeed, *offloadMethods), filepath.Join(t.TempDir(), "dexwright")}
	testapks.Run(t, "go", "build", "-o", x.program, "github.com/dexwright/dexwright/cmd/dexwright")
	for name, test := range map[string]func(*testing.T){
		"figures": x.figures, "reasons": x.reasons, "devious": x.devious, "workloads": x.workloads,
		"state": x.state, "judge": x.judgeCanFail,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

// An offloadVerdict is one of the methods in the command's JSON.
type offloadVerdict struct {
	Method, Reason        string
	Offloadable, Root     bool
	BlockedBy             []string `json:"blocked_by"`
	Reads, Writes, Remade []string
	NativeReads           []string `json:"native_reads"`
	NativeWrites          []string `json:"native_writes"`
}

type offloadPlan []offloadVerdict

func (x exam) offload(t *testing.T, app string, flags ...string) offloadPlan {
	t.Helper()
	var stderr bytes.Buffer
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, x.program, append([]string{"offload", app, "--format", "json"}, flags...)...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%.300s: %v\n%.3000s", cmd, err, &stderr)
	}
	var document struct{ Methods offloadPlan }
	if err := json.Unmarshal(output, &document); err != nil {
		t.Fatal(err)
	}
	return document.Methods
}

// find returns the one method whose name starts with prefix.
func (p offloadPlan) find(t *testing.T, prefix string) offloadVerdict {
	t.Helper()
	starts := func(v offloadVerdict) bool { return strings.HasPrefix(v.Method, prefix) }
	i := slices.IndexFunc(p, starts)
	if i < 0 || slices.ContainsFunc(p[i+1:], starts) {
		t.Fatalf("not exactly one method is like %s", prefix)
	}
	return p[i]
}

// check compares a plan with the comments in an app's source.
func (p offloadPlan) check(t *testing.T, app offloading.App) {
	t.Helper()
	if len(app.Methods) == 0 {
		t.Fatalf("%s has no expectations", app.Name)
	}
	for _, e := range app.Methods {
		switch v := p.find(t, e.Prefix()); {
		case v.Offloadable && e.Has("blocked"):
			t.Errorf("%s is called offloadable", v.Method)
		case v.Offloadable:
			v.checkState(t, e, app.Globals)
		case e.Has("offloadable"):
			t.Errorf("%s is blocked (%s) by %v", v.Method, v.Reason, v.BlockedBy)
		default:
			v.checkBlock(t, e)
		}
	}
}

func (v offloadVerdict) checkBlock(t *testing.T, e offloading.Expectation) {
	t.Helper()
	if want := e.Keys["blocked"]; len(want) > 0 && !slices.Contains(want, v.Reason) {
		t.Errorf("%s is blocked for the reason %q, want %v: %v", v.Method, v.Reason, want, v.BlockedBy)
	}
	chain := v.BlockedBy
	if len(chain) > 0 && chain[0] == v.Method {
		chain = chain[1:]
	}
	if len(chain) == 0 || e.Has("chain") && !slices.EqualFunc(chain, e.Keys["chain"], strings.Contains) {
		t.Errorf("%s is blocked by %v, want a chain like %v", v.Method, v.BlockedBy, e.Keys["chain"])
	}
}

func (v offloadVerdict) checkState(t *testing.T, e offloading.Expectation, globals map[string]string) {
	t.Helper()
	for key, got := range map[string][]string{
		"reads": withoutPrefixes(v.Reads), "writes": v.Writes, "native reads": v.NativeReads, "native writes": v.NativeWrites,
	} {
		want := slices.Clone(e.Keys[key])
		for i, name := range want {
			if strings.HasPrefix(key, "native") {
				want[i] = globals[name]
			}
		}
		if slices.Sort(want); e.Has(key) && !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Errorf("%s %s %v, want %v", v.Method, key, got, want)
		}
	}
	for key, got := range map[string][]string{"needs": v.Reads, "changes": v.Writes} {
		for _, want := range e.Keys[key] {
			covers := func(path string) bool {
				start, all := strings.CutSuffix(path, ".*")
				return path == want || all && leadsTo(start, want)
			}
			if !slices.ContainsFunc(got, covers) {
				t.Errorf("%s %s %s, which is not among %v", v.Method, key, want, got)
			}
		}
	}
}

// leadsTo reports whether a path goes on from another.
func leadsTo(prefix, path string) bool {
	return strings.HasPrefix(path, prefix+".") || strings.HasPrefix(path, prefix+"[")
}

func withoutPrefixes(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(prefix string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return leadsTo(prefix, path) })
	})
}

func (x exam) figures(t *testing.T) {
	hello := x.Figure(t, "Hello")
	x.offload(t, hello.Path).check(t, hello)

	chains := x.Figure(t, "Chains")
	plan := x.offload(t, chains.Path)
	plan.check(t, chains)
	for _, v := range plan {
		isRoot := func(e offloading.Expectation) bool { return e.Has("root") && strings.HasPrefix(v.Method, e.Prefix()) }
		if want := slices.ContainsFunc(chains.Methods, isRoot); v.Root != want {
			t.Errorf("%s: root is %t, want %t", v.Method, v.Root, want)
		}
	}
}

func (x exam) reasons(t *testing.T) {
	for _, app := range x.Reasons(t) {
		t.Run(app.Name, func(t *testing.T) { x.offload(t, app.Path).check(t, app) })
	}
}

func (x exam) devious(t *testing.T) {
	apps := x.Devious(t)
	if untouched := x.Untouched(t, apps); len(untouched) > 0 {
		t.Errorf("on ART, these fixtures do not touch the disk: %v", untouched)
	}
	rules := filepath.Join(t.TempDir(), "disk.rules")
	if err := os.WriteFile(rules, []byte(diskIsAllowed), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, app := range apps {
		t.Run(app.Name, func(t *testing.T) {
			x.offload(t, app.Path).check(t, app)
			if e := app.Methods[0]; e.Has("only by the disk") {
				if v := x.offload(t, app.Path, "--rules", rules).find(t, e.Prefix()); !v.Offloadable {
					t.Errorf("with the disk allowed, %s is still blocked by %v", v.Method, v.BlockedBy)
				}
			}
		})
	}
}

const diskIsAllowed = "[java.io.File]\n<init>, mkdir = allow\n"

// pureComputations lists, for each workload, methods that only compute.
var pureComputations = map[string][]string{
	"math3": {
		"LMain$Lorenz;->computeDerivatives(",
		"Lorg/apache/commons/math3/special/Gamma;->regularizedGammaP(DD)",
		"Lorg/apache/commons/math3/linear/LUDecomposition;-><init>(Lorg/apache/commons/math3/linear/RealMatrix;)",
		"Lorg/apache/commons/math3/linear/SingularValueDecomposition;-><init>(",
		"Lorg/apache/commons/math3/transform/FastFourierTransformer;->transform([DL",
		"Lorg/apache/commons/math3/transform/FastFourierTransformer;->transformInPlace(",
		"Lorg/apache/commons/math3/random/MersenneTwister;->next(",
		"Lorg/apache/commons/math3/stat/descriptive/moment/Kurtosis;->evaluate([DII)",
		"Lorg/apache/commons/math3/ode/nonstiff/EmbeddedRungeKuttaIntegrator;->integrate(",
		"Lorg/apache/commons/math3/util/FastMath;->exp(D)",
		"Lorg/apache/commons/math3/util/FastMath;->log(D)",
	},
	"bzip2": {
		"Lorg/apache/commons/compress/compressors/bzip2/BlockSort;->blockSort(",
		"Lorg/apache/commons/compress/compressors/bzip2/BZip2CompressorOutputStream;->generateMTFValues(",
		"Lorg/apache/commons/compress/compressors/bzip2/BZip2CompressorOutputStream;->hbMakeCodeLengths(",
		"Lorg/apache/commons/compress/compressors/bzip2/BZip2CompressorInputStream;->createHuffmanDecodingTables(",
	},
	"gson": {
		"LMain;->item(",
		"Lcom/google/gson/internal/LinkedTreeMap;->rebalance(",
		"Lcom/google/gson/internal/LinkedTreeMap;->put(",
	},
	"baksmali": {
		"Lorg/jf/dexlib2/dexbacked/DexBuffer;->readSmallUint(",
		"Lorg/jf/dexlib2/AccessFlags;->getAccessFlagsForMethod(",
		"Lorg/jf/dexlib2/dexbacked/DexReader;->readSmallUleb128(",
	},
}

func (x exam) workloads(t *testing.T) {
	for _, w := range testapks.Workloads(t) {
		t.Run(w.Name, func(t *testing.T) {
			plan := x.offload(t, w.Path)
			for _, name := range pureComputations[w.Name] {
				if v := plan.find(t, name); !v.Offloadable {
					t.Errorf("%s is blocked (%s) by %v", v.Method, v.Reason, v.BlockedBy)
				}
			}
			if v := plan.find(t, "LMain;->main("); v.Offloadable {
				t.Errorf("%s prints, and is called offloadable", v.Method)
			}
		})
	}
}
