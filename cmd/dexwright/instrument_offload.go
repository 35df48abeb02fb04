package main

import (
	"context"
	"net"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/internal/offload/figures"
	"github.com/dexwright/dexwright/internal/offload/pass"
	"github.com/dexwright/dexwright/internal/offload/planfile"
	"github.com/dexwright/dexwright/internal/words"
)

// offloadFlags are those of instrument that make an app offload.
type offloadFlags struct {
	set                          *pflag.FlagSet
	plan, secret, server, device string
	decide                       *string
}

func (f *offloadFlags) define(flags *pflag.FlagSet) {
	f.set = flags
	flags.StringVar(&f.plan, "offload", "", "let the methods that `FILE`, the JSON or XML of dexwright offload, chooses run on a server")
	flags.StringVar(&f.secret, "secret", "", "authenticate to the server with the secret in `FILE` (default: one in your config folder)")
	flags.StringVar(&f.server, "server", carried.DefaultAddress, "look for the server at `HOST:PORT`, or tls://HOST:PORT")
	flags.StringVar(&f.device, "device", "", "decide by the figures in the `FILE` from energy calibrate (default: built in)")
	f.decide = choiceFlag(flags, "decide", "when a call goes to the server", "auto", "always", "never")
}

var hostName = regexp.MustCompile(`^[\w.:%-]+$`)

func (f *offloadFlags) check() error {
	for _, name := range []string{"offload", "secret", "server", "device", "decide"} {
		if f.plan == "" && f.set.Changed(name) {
			return usagef("--%s needs a plan: give --offload the JSON or XML of dexwright offload", name)
		}
	}
	host, port, err := net.SplitHostPort(strings.TrimPrefix(f.server, "tls://"))
	if number, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil || number == 0 || !hostName.MatchString(host) {
		return usagef("--server %q: give HOST:PORT, such as %s", f.server, carried.DefaultAddress)
	}
	return nil
}

// prepare returns nil without a plan.
func (f *offloadFlags) prepare(ctx context.Context, app *apk.App, appName string) (*pass.Result, error) {
	if f.plan == "" {
		return nil, nil
	}
	plan, err := planfile.Read(f.plan)
	if err != nil {
		return nil, err
	}
	o := pass.Options{Server: f.server, Decide: *f.decide}
	if o.Device, err = figures.Read(f.device); err != nil {
		return nil, err
	}
	var notice string
	if o.Secret, notice, err = carried.Secret(f.secret); err != nil {
		return nil, err
	}
	result, err := pass.Prepare(ctx, app, plan, o)
	if err != nil {
		return nil, about(appName, err)
	}
	if notice != "" {
		result.Warnings = append(result.Warnings, notice)
	}
	if result.AddedPermission {
		result.Warnings = append(result.Warnings, "added the permission android.permission.INTERNET, which offloading needs")
	}
	return result, nil
}

// An offloadSummary is the part of a summary that is about offloading.
type offloadSummary struct {
	Methods         []string        `json:"methods"`
	Left            []skippedMethod `json:"left"`
	Server          string          `json:"server"`
	Decide          string          `json:"decide"`
	Device          string          `json:"device"`
	Assumed         []string        `json:"assumed"`
	AddedPermission bool            `json:"added_permission"`
}

func summariseOffload(r *pass.Result) *offloadSummary {
	s := &offloadSummary{Left: []skippedMethod{}, Server: r.Plan.Server, Decide: r.Plan.Decide, AddedPermission: r.AddedPermission}
	name, assumed := figures.Describe(r.Plan.Device)
	s.Device, s.Assumed = name, append([]string{}, assumed...)
	for _, m := range r.Plan.Methods {
		s.Methods = append(s.Methods, m.Name)
	}
	for _, left := range r.Left {
		s.Left = append(s.Left, skippedMethod(left))
	}
	return s
}

func (s *offloadSummary) showText(line func(format string, args ...any)) {
	const listed = 20
	more := func(n int) {
		if n > listed {
			line("  and %s more, which --format json lists", words.Number(n-listed))
		}
	}
	line("Gave %s a prologue, to offload to %s (%s):", words.Count(len(s.Methods), "method"), s.Server, s.Decide)
	for _, name := range s.Methods[:min(listed, len(s.Methods))] {
		line("  %s", name)
	}
	if more(len(s.Methods)); len(s.Left) > 0 {
		line("Left %s on the phone:", words.Count(len(s.Left), "chosen method"))
	}
	for _, left := range s.Left[:min(listed, len(s.Left))] {
		line("  %s: %s", left.Method, left.Reason)
	}
	more(len(s.Left))
	line("Decisions go by the figures of: %s", s.Device)
	for _, assumed := range s.Assumed {
		line("  assumed: %s", assumed)
	}
}
