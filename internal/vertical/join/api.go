// Package join adds to a sampled profile what a trace, a power log and the analysis of native code know.
//
// Call [Trace] first, before any frame is hidden or any sample filtered out, since [Power] and [JNI] build on it. All
// three append their warnings to the profile's.
package join

import (
	"context"
	"errors"

	"github.com/dexwright/dexwright/internal/energy/phone"
	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/internal/jni"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/profile"
)

// Traced says how a trace was joined.
type Traced struct {
	// Samples counts those of the trace's threads, and Joined those of them that lie in a probed method.
	Samples int `json:"samples"`
	Joined  int `json:"joined"`
	// Clock says what the times were matched by: "monotonic", "anchors" or "estimate".
	Clock string `json:"clock"`
	// Offset is what was added to the first sample's time, and Margin how far that may be out, in seconds.
	Offset float64 `json:"offset_seconds"`
	Margin float64 `json:"margin_seconds"`
}

// Summary is one sentence for a report.
func (t *Traced) Summary() string { return "" }

// Trace puts the probed methods that each sample's thread was in into its stack. The mapping may be nil.
func Trace(ctx context.Context, p *sampled.Profile, trace *profile.Profile, names *mapping.Map) (*Traced, error) {
	return nil, errors.ErrUnsupported
}

// PowerOptions are all optional.
type PowerOptions struct {
	// Trace is the result of [Trace], whose anchors tie the samples' clock to the log's.
	Trace *Traced
	// Offset is the log's time, in seconds, of the first sample.
	Offset *float64
	// Device gives the idle power, where the log does not show it.
	Device *phone.Model
}

// Energy says how a power log was shared out. The samples' Joules, IdleJoules and OtherJoules add up to Joules.
type Energy struct {
	// Joules is what the log measured in the Seconds from the first sample to the last.
	Joules  float64 `json:"joules"`
	Seconds float64 `json:"seconds"`
	// IdleJoules is what the phone would have used anyway, at IdleWatts.
	IdleJoules float64 `json:"idle_joules"`
	IdleWatts  float64 `json:"idle_watts"`
	// OtherJoules is the energy above idle that no sample accounts for.
	OtherJoules float64 `json:"other_joules"`
}

// Summary is a few sentences for a report.
func (e *Energy) Summary() string { return "" }

// Power sets the Joules of each sample of the profile's first timed event. An error does not name the log.
func Power(p *sampled.Profile, log *power.Log, o PowerOptions) (*Energy, error) {
	return nil, errors.ErrUnsupported
}

// JNICalls sets the JNI calls that were sampled beside those that were predicted.
type JNICalls struct {
	// ABI is that of the libraries that were analysed, or empty if there is no prediction.
	ABI string `json:"abi,omitempty"`
	// Note says why there is no prediction, or that it is of another build than was sampled.
	Note string `json:"note,omitempty"`
	// Natives has the native methods that were sampled, in order.
	Natives []Native `json:"natives"`
}

// A Native is a native method that was sampled.
type Native struct {
	// Method is as "Lcom/x/A;->f(I)V", or without the types if only a symbol names it.
	Method string `json:"method"`
	// Samples counts those in its code or in what that calls, Java aside.
	Samples int       `json:"samples"`
	Calls   []JNICall `json:"calls"`
}

// A JNICall is a JNI function that a native method was seen in, or is predicted to call.
type JNICall struct {
	Function string `json:"function"`
	Samples  int    `json:"samples"`
	// Verdict is "seen and predicted", "predicted only", "seen only", or "seen" if there is no prediction.
	Verdict string `json:"verdict"`
}

// JNI compares the profile's samples as they are, so filters apply. The app's native code may be nil. The result is nil
// if no native method was sampled.
func JNI(ctx context.Context, p *sampled.Profile, app *jni.Input) (*JNICalls, error) {
	return nil, errors.ErrUnsupported
}
