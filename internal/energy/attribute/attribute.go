// Package attribute shares out the energy of a power log among the instructions and API calls of a trace, after
// Li and others, "Calculating source line level energy information for Android applications" (ISSTA 2013). With no log
// it shares out time.
//
// A path is far shorter than a sample, so the rows of the regression are windows of the log rather than paths.
// docs/energy-method.md gives the method and its limits.
package attribute

import (
	"context"
	"errors"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/energy/phone"
	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/profile"
)

// Options are what [Run] may be told beside the trace and the log.
type Options struct {
	// App is the instrumented app. It is required: its code says which calls leave the app. Run calls
	// [profile.Profile.ReadCode] unless that has been done.
	App *apk.App
	// Device may be nil.
	Device *phone.Model
	// Offset is the log's time at which the recording starts, in seconds, or nil to work that out.
	Offset *float64
}

// Run attributes a log's energy to a trace. With a nil log, it attributes time.
func Run(ctx context.Context, p *profile.Profile, log *power.Log, o Options) (*Result, error) {
	components, err := o.Device.Lookup()
	if err != nil {
		return nil, err
	}
	t := newTrace(p, components)
	if err := t.read(ctx); err != nil {
		return nil, err
	}
	if len(t.tapes) == 0 {
		return nil, errors.New("the recordings hold no events: use the app while it records, and check that --include takes the code that runs")
	}
	if class, _ := p.Methods[0].Definition(); class == nil {
		if err := p.ReadCode(o.App); err != nil {
			return nil, err
		}
	}
	if err := t.findUntimed(); err != nil {
		return nil, err
	}
	r := &Result{}
	r.judgeRecording(p, o.App)
	if err := r.attribute(t, log, o); err != nil {
		return nil, err
	}
	return r, ctx.Err()
}

func (r *Result) attribute(t *trace, log *power.Log, o Options) (err error) {
	stalls := t.findStalls()
	r.Start = t.start()
	r.ledger = &ledger{methods: t.methods, table: newOpcodeTable(t)}
	if r.ledger.times, err = t.fitTimes(r.ledger.table); err != nil {
		return err
	}
	for path := range t.each(pathKind) {
		r.Runs += path.runs
	}
	if log == nil {
		r.Unit, err = Seconds, r.attributeTime(t, stalls, r.Start)
	} else {
		r.Unit, err = Joules, r.attributeEnergy(t, stalls, log, o)
	}
	r.judgeGroups()
	return err
}
