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
	return nil, errors.New("the estimator is not built yet")
}
