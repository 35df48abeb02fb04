package attribute

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/energy/phone"
	"github.com/dexwright/dexwright/profile"
)

func (r *Result) warnf(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

func (r *Result) advisef(format string, args ...any) {
	r.Advice = append(r.Advice, fmt.Sprintf(format, args...))
}

// judgeRecording warns of what is wrong before anything is fitted.
func (r *Result) judgeRecording(p *profile.Profile, app *apk.App) {
	if slices.ContainsFunc(app.Parts(), func(part *apk.Part) bool { return part.Manifest != nil && part.Manifest.Debuggable }) {
		r.warnf("the app is debuggable, so Android does not compile it ahead of time, and it costs more than it would: measure a release build")
	}
	if p.Mode == profile.Calls {
		r.warnf("mode calls records no paths, so there are figures for methods and timed calls only, and a method's includes its waiting: " +
			"instrument with --mode trace for lines")
	}
	if slices.ContainsFunc(p.Processes, func(p profile.Process) bool { return p.Dropped > 0 }) {
		r.warnf("what the dropped events cost is missing from the figures: probe less of the app, with --include or --app-only")
	}
}

// judgeGroups asks for more runs if much of the cost lies in opcodes that the data cannot tell apart.
func (r *Result) judgeGroups() {
	var names []string
	var unsure, total float64
	for _, g := range r.Groups {
		if total += g.Count * g.Cost.Value; len(g.Ops) > 1 || !g.Cost.within(separable) {
			names, unsure = append(names, g.Name), unsure+g.Count*g.Cost.Value
		}
	}
	if unsure > total/4 {
		r.advisef("%.0f%% of the instructions' cost is in opcodes that these runs cannot tell apart (most in %s): "+
			"record more runs, which use the code in other proportions", 100*unsure/total, strings.Join(names[:min(len(names), 3)], "; "))
	}
}

// judgeEnergy warns of a fit that should not be trusted.
func (r *Result) judgeEnergy(m *metering, device *phone.Model) {
	if r.Fit.Coverage < 0.99 {
		r.warnf("the log covers %.0f%% of the recording, and the figures are for that part: keep the meter on from before the app starts until after it ends",
			math.Floor(100*r.Fit.Coverage))
	}
	if math.IsNaN(r.Fit.AccumulatedError) {
		r.warnf("the log shows no more than idle power while the app ran, so the figures for its code are noise: " +
			"check that the log is of this run and this phone, and --power-column")
	} else if r2 := min(r.Fit.R2, r.Fit.HeldOutR2); r2 < 0.5 { // the held-out one is of other costs, and may be the higher
		r.warnf("the model predicts little of how the power varies (R² %.2f): check the alignment, keep the screen and other apps steady, "+
			"and let the app rest now and then", r2)
	}
	if r.Fit.AccumulatedError > 0.1 {
		r.warnf("the model is off by %.0f%% of the energy above idle, and the intervals do not allow for that: "+
			"look for other apps, or a tail that the device file lacks", 100*r.Fit.AccumulatedError)
	}
	if active := r.Totals.Measured - r.Totals.Idle.Value; r.Totals.Outliers.Value > active/4 && active > 0 {
		r.warnf("outliers hold %.0f%% of the energy above idle: look for garbage collection, other apps, or a tail that the device file lacks",
			100*r.Totals.Outliers.Value/active)
	}
	r.judgeMargin()
	check := func(what string, figure float64, column int) {
		if column >= 0 && figure > 0 && m.costs[column] > 0 && math.Abs(math.Log(m.costs[column]/figure)) > 4*known {
			r.warnf("the device file gives %s as %.3g, but the log shows %.3g: calibrate again", what, figure, m.costs[column])
		}
	}
	check("idle_watts", device.IdleWatts, m.idle)
	for i, c := range device.Components {
		check("tail_watts of "+c.Name, c.TailWatts, m.tails[i])
	}
	if len(r.APIs) > 0 && len(device.Components) == 0 && r.Totals.API.Value > r.Totals.Instructions.Value/10 {
		r.advisef("no tail energy is counted for calls such as %s: give --device a file from dexwright energy calibrate", r.APIs[0].Callee)
	}
	if !r.IdleWatts.within(0.1) {
		r.advisef("the idle power is uncertain: log some seconds before the app starts, or give it in the device file")
	}
	if !m.robust {
		r.advisef("%d windows are too few to tell outliers such as garbage collection from the code's costs: record for longer", len(m.windows))
	}
}

// judgeMargin warns if the clocks may be out by more than a costly call lasts. The intervals take them as exact.
func (r *Result) judgeMargin() {
	margin := r.Alignment.Margin
	if math.IsInf(margin, 1) {
		return // the alignment has its own warning
	}
	for _, api := range r.APIs {
		if margin*float64(api.Calls) > api.Seconds && api.Active.Value > r.Totals.Instructions.Value/10 {
			r.warnf("the clocks may be out by %.3g ms, which is longer than a call of %s, so its energy is less sure than its interval says: "+
				"use a faster meter, or a log on the phone's clock", 1e3*margin, api.Callee)
			return
		}
	}
}
