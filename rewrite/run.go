package rewrite

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/parallel"
	"github.com/dexwright/dexwright/internal/probemap"
	"github.com/dexwright/dexwright/rewrite/internal/probes"
	"github.com/dexwright/dexwright/rewrite/internal/runtimedex"
)

// Run rewrites an app and writes it to out, whole or not at all. The same app and options give the same bytes. It
// changes app, but not its files; after an error app is only good for closing.
func Run(ctx context.Context, app *apk.App, out string, o Options) (*Result, error) {
	d := driver{app: app, options: &o, clock: time.Now()}
	var err error
	if d.steps, err = pipeline(&o); err != nil {
		return nil, err
	}
	app.Prepare(ctx, o.Key)
	if o.hasPasses() || o.Offload != nil {
		if err := d.rewriteCode(ctx); err != nil {
			return nil, err
		}
	}
	if err := app.Write(ctx, out, o.Key); err != nil {
		return nil, err
	}
	d.lap("pack and sign")
	result := d.result
	result.Warnings = append(result.Warnings, app.Warnings()...)
	return &result, nil
}

type driver struct {
	app       *apk.App
	options   *Options
	steps     []step
	selection *selection
	timed     *timedCalls
	dex       []*dexFile
	jobs      []*job
	runtime   runtimedex.Runtime
	// identity sums up the input's code.
	identity []byte

	result Result
	clock  time.Time
}

// lap records the time since the last lap.
func (d *driver) lap(name string) {
	if d.options.Timings {
		d.result.Timings = append(d.result.Timings, Timing{name, time.Since(d.clock)})
	}
	d.clock = time.Now()
}

func (d *driver) rewriteCode(ctx context.Context) error {
	for _, stage := range []func(context.Context) error{d.read, d.runJobs, d.sum, d.write} {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := stage(ctx); err != nil {
			return err
		}
	}
	// Packing needs as much memory again.
	d.dex, d.jobs = nil, nil
	return nil
}

func (d *driver) read(context.Context) (err error) {
	ownPackage := ""
	if manifest := d.app.Parts()[0].Manifest; manifest != nil {
		ownPackage = manifest.Package
	}
	if d.selection, err = newSelection(d.options, ownPackage); err != nil {
		return err
	}
	if d.dex, err = readDex(d.app); err != nil {
		return err
	}
	digest := sha256.New()
	for _, dex := range d.dex {
		digest.Write(dex.identity())
		d.result.DexBefore += len(dex.data)
		if !d.selection.names.Fits(dex.data) {
			return fmt.Errorf("%s is the mapping of another build of the app", d.options.Mapping)
		}
		for _, f := range dex.files {
			for _, classes := range divide(f.Classes, unitsPerJob(d.options.Mode)) {
				d.jobs = append(d.jobs, &job{options: d.options, steps: d.steps, dex: dex, classes: classes})
			}
		}
	}
	d.identity = digest.Sum(nil)
	// With only some methods probed, the first probe may run on a full stack, where a static initialiser would fail for good.
	d.runtime = runtimedex.Runtime{
		Name: [8]byte(d.identity), Lazy: !d.selection.everything(),
		Mode: probeModes[d.options.Mode].mode, TraceMegabytes: cmp.Or(max(d.options.TraceMegabytes, 0), DefaultTraceMegabytes),
	}
	if d.runtime.Traces() {
		if len(d.jobs) > 1<<(32-probemap.BankShift) {
			return errors.New("the app has too much code to number the events of a trace")
		}
		d.timed, err = newTimedCalls(d.options.API, d.selection.names, d.dex)
	}
	d.lap("read")
	return err
}

func (d *driver) runJobs(ctx context.Context) error {
	var mu sync.Mutex
	var idle []*worker
	done := 0
	return parallel.For(len(d.jobs), func(i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		mu.Lock()
		w := new(worker)
		if last := len(idle) - 1; last >= 0 {
			w, idle = idle[last], idle[:last]
		}
		mu.Unlock()

		j := d.jobs[i]
		if d.options.Mode != None {
			pool := j.classes[0].Pool
			j.bank = probes.Bank{
				Runtime: d.runtime, Atomic: d.options.Atomic, Index: i, Pool: pool, Timed: d.timed.in(pool), Chunk: probemap.NewChunk(probes.Opcodes),
			}
		}
		err := j.run(w, d.selection)

		mu.Lock()
		defer mu.Unlock()
		if idle, done = append(idle, w), done+1; d.options.Progress != nil {
			d.options.Progress(done, len(d.jobs))
		}
		return err
	})
}

// sum gathers what the jobs did.
func (d *driver) sum(context.Context) error {
	r, times := &d.result, make([]time.Duration, len(d.steps))
	for _, j := range d.jobs {
		r.Rewritten, r.Excluded, r.Counters = r.Rewritten+j.rewritten, r.Excluded+j.excluded, r.Counters+int(j.bank.Size)
		r.Skipped, r.Outgrown = append(r.Skipped, j.skipped...), append(r.Outgrown, j.outgrown...)
		j.dex.changed = j.dex.changed || j.changed
		for i, t := range j.times {
			times[i] += t
		}
		if j.dump.Len() > 0 {
			if _, err := j.dump.WriteTo(d.options.Dump); err != nil {
				return fmt.Errorf("writing the dump: %w", err)
			}
		}
	}
	r.Methods, r.Warnings = r.Rewritten+r.Excluded+len(r.Skipped), d.selection.warnings()
	if d.runtime.Traces() {
		r.Counters, r.Warnings = 0, append(r.Warnings, d.timed.warnings()...)
	}
	for i := 0; i < len(times) && d.options.Timings; i++ {
		r.Timings = append(r.Timings, Timing{d.steps[i].name, times[i]})
	}
	d.clock = time.Now()
	if r.Excluded > 0 && r.Excluded == r.Methods {
		return errors.New("the patterns select no method: check them against dexwright dump, and give --mapping for a shrunk app")
	}
	return nil
}

func (d *driver) write(context.Context) error {
	runtimes, err := d.addRuntimes()
	if err != nil {
		return err
	}
	// The largest go first, so that the cores finish together.
	bySize := slices.Clone(d.dex)
	slices.SortStableFunc(bySize, func(a, b *dexFile) int { return len(b.data) - len(a.data) })
	if err := parallel.For(len(bySize), func(i int) error { return bySize[i].encode() }); err != nil {
		return err
	}
	for _, part := range d.app.Parts() {
		own := runtimes
		if !part.Base || loadsOneDex(part) && len(part.DexNames()) > 0 {
			own = nil
		}
		size, err := storeDex(part, d.dex, own)
		if err != nil {
			return err
		}
		d.result.DexAfter += size
	}
	d.lap("write dex")
	return nil
}

// addRuntimes gives each base the runtimes' classes if they must be in its first dex. It returns them as dex files
// for the other bases.
func (d *driver) addRuntimes() (images [][]byte, err error) {
	var runtimes []*dexfmt.File
	if d.options.Mode != None {
		runtime, err := d.addProbeMap()
		if err != nil {
			return nil, err
		}
		runtimes = append(runtimes, runtime)
	}
	if d.options.Offload != nil {
		runtimes = append(runtimes, d.options.Offload.Runtime)
	}
	for _, runtime := range runtimes {
		for _, dex := range d.firstOfBases() {
			if loadsOneDex(dex.part) {
				dex.files[0].Classes, dex.changed = slices.Concat(dex.files[0].Classes, runtime.Classes), true
			}
		}
		encoded, err := runtime.Encode()
		if err != nil {
			return nil, err
		}
		images = append(images, encoded[0].Data)
	}
	return images, nil
}

// addProbeMap gives each base the probe map, and returns the runtime that goes with it.
func (d *driver) addProbeMap() (*dexfmt.File, error) {
	chunks, sizes := make([]*probemap.Chunk, len(d.jobs)), make([]int32, len(d.jobs))
	for i, j := range d.jobs {
		chunks[i], sizes[i] = j.bank.Chunk, j.bank.Size
	}
	encoded, build := probemap.Encode(probes.Opcodes, chunks, d.runtime.Mode, d.options.Atomic || d.options.Mode != Paths, d.identity)
	for _, dex := range d.firstOfBases() {
		dex.part.SetFile(probemap.FileName, encoded)
	}
	return d.runtime.File(build[:], sizes)
}

// firstOfBases returns the first dex file of each base.
func (d *driver) firstOfBases() (first []*dexFile) {
	for i, dex := range d.dex {
		if dex.part.Base && (i == 0 || d.dex[i-1].part != dex.part) {
			first = append(first, dex)
		}
	}
	return first
}
