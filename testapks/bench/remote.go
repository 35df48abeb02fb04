package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/dexwright/dexwright/testapks/remote"
)

// The Galaxy S2 of FREEME's Table 4.2, with one core at its highest frequency and 802.11n. The connection and the tail
// are from Table 2.4, and the voltage is assumed. They are written here again, so as not to depend on what they judge.
const (
	volts                      = 3.7
	cpuOnWatts, cpuHighWatts   = 24.48e-3 * volts, 221.52e-3 * volts
	connectJoules, tailJoules  = 0.132, 0.166
	packetUp, packetDown, mtu  = 0.731e-3, 0.486e-3, 1500
	digestMethod, searchMethod = "app/Load.digest", "chess/Engine.search"
)

// An offloaded app is served behind a proxy.
type offloaded struct {
	*remote.Lab
	app    string
	server *remote.Server
	proxy  *remote.Proxy
}

func (b *bench) remote(t *table) (err error) {
	var o offloaded
	dir := b.scratch("remote")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	if o.Lab, err = remote.Build(b.ctx, b.binary, dir); err != nil {
		return err
	}
	if o.app, err = o.Instrument(o.App, remote.Methods("chess.Engine#search", "app.Load#digest"), "--mode", "none"); err != nil {
		return err
	}
	if o.server, err = o.Serve(o.app, "--workers", "1"); err != nil {
		return err
	}
	defer o.server.Stop(syscall.SIGTERM)
	if o.proxy, err = remote.NewProxy(o.server.Address); err != nil {
		return err
	}
	defer o.proxy.Close()
	if err := o.chess(t); err != nil {
		return err
	}
	if err := o.decisions(t); err != nil {
		return err
	}
	return o.callCosts(t, b.runs)
}

// run returns what a program of the offloading app prints, and its report.
func (o offloaded) run(server, decide, program, input string) (string, map[string]remote.Calls, error) {
	dir, err := o.Folder()
	if err != nil {
		return "", nil, err
	}
	output, err := o.Run(o.app, remote.Settings{Dir: dir, Server: server, Decide: decide}, input, "app.Main", program)
	if err != nil {
		return "", nil, err
	}
	report, err := o.Report(o.app, dir)
	return output, report, err
}

func (o offloaded) chess(t *table) error {
	want, err := o.Run(o.App, remote.Settings{}, "", "app.Main", "chess")
	if err != nil {
		return err
	}
	got, report, err := o.run(o.proxy.Address, "always", "chess", "")
	if err != nil {
		return err
	}
	exchanges := o.proxy.Take()
	if calls := report[searchMethod]; got != want || calls.Local != 0 || calls.Remote != len(exchanges) {
		return fmt.Errorf("chess made %d connections, reported %+v, and printed\n%s\nin place of\n%s", len(exchanges), calls, got, want)
	}
	var up, down, whole, deflated, book, saved, screen float64
	for _, e := range exchanges {
		up, down = up+float64(len(e.Bytes[remote.Up])), down+float64(len(e.Bytes[remote.Down]))
	}
	weights, err := o.Run(o.App, remote.Settings{}, "", "judge.Weigh")
	if err != nil {
		return err
	}
	if _, err := fmt.Sscan(weights, &whole, &deflated, &book, &saved, &screen); err != nil {
		return err
	}
	n := float64(len(exchanges))
	t.add("chess", "a search on the wire", byteCount(up/n)+" up", byteCount(down/n)+" down", "")
	t.add("", "the heap, serialized", byteCount(whole/2/n), "book "+byteCount(book), "saved games "+byteCount(saved)+", screen "+byteCount(screen))
	t.compare("", "wire / the heap both ways", up+down, whole, byteCount, wireTarget)
	t.add("", "wire / the same, deflated", byteCount(up+down)+" / "+byteCount(deflated), ratio((up+down)/deflated), "")
	return nil
}

func byteCount(n float64) string { return fmt.Sprintf("%.0f B", n) }

// callTimes returns the wall and CPU seconds of a call in each line that app.Load printed.
func callTimes(output string) (wall, cpu []float64) {
	for line := range strings.Lines(output) {
		var w, c float64
		if _, err := fmt.Sscan(line, &w, &c); err == nil {
			wall, cpu = append(wall, w/1e9), append(cpu, c/1e9)
		}
	}
	return wall, cpu
}

// decisions has auto call a method three times, twice to profile it, and sets the third beside the equations of
// FREEME's 4.1.5. Those get the CPU time that the app measured for the first two, and the bytes of a forced remote call.
func (o offloaded) decisions(t *table) error {
	const probeRounds = 20e6
	output, err := o.Run(o.App, remote.Settings{}, fmt.Sprintf("1 %.0f 16\n", probeRounds), "app.Main", "load")
	if err != nil {
		return err
	}
	_, probe := callTimes(output)
	for _, size := range []int{16, 300_000, 1_500_000} {
		if _, _, err := o.run(o.proxy.Address, "always", "load", fmt.Sprintln(1, 0, size)); err != nil {
			return err
		}
		exchanges := o.proxy.Take()
		if len(exchanges) != 1 {
			return fmt.Errorf("one call made %d connections", len(exchanges))
		}
		packets := func(direction int) float64 { return math.Ceil(float64(len(exchanges[0].Bytes[direction])) / mtu) }
		radio := connectJoules + packetUp*packets(remote.Up) + packetDown*packets(remote.Down) + tailJoules
		for _, times := range []float64{0.25, 0.7, 1.5, 3} {
			rounds := times * radio / (cpuOnWatts + cpuHighWatts) / probe[0] * probeRounds
			output, report, err := o.run(o.server.Address, "auto", "load", strings.Repeat(fmt.Sprintln(1, int(rounds), size), 3))
			if err != nil {
				return err
			}
			_, cpu := callTimes(output)
			took := median(cpu[:2])
			local, chose := took*(cpuOnWatts+cpuHighWatts), map[bool]string{false: "local", true: "remote"}
			went := report[digestMethod].Remote > 0
			t.add("auto", fmt.Sprintf("%d B, %s", size, seconds(took)), fmt.Sprintf("CPU %.3f J, radio %.3f J", local, radio),
				chose[went], met(went == (local > radio), "the equations' "+chose[local > radio]))
		}
	}
	return nil
}

// callCosts times a method that does nothing. The first line of each input is a warm-up.
func (o offloaded) callCosts(t *table, runs int) error {
	input := func(calls int) string { return strings.Repeat(fmt.Sprintln(calls, 0, 0), 1+runs) }
	output, err := o.Run(o.App, remote.Settings{}, input(200_000), "app.Main", "load")
	if err != nil {
		return err
	}
	_, plain := callTimes(output)
	t.add("an empty call", "without a prologue", fmt.Sprintf("%.0f ns", 1e9*median(plain[1:])), "", "")
	for _, decide := range []string{"never", "auto"} {
		output, report, err := o.run(o.server.Address, decide, "load", input(200_000))
		if err != nil {
			return err
		} else if report[digestMethod].Remote != 0 {
			return fmt.Errorf("an empty call did not stay local: %+v", report[digestMethod])
		}
		_, cpu := callTimes(output)
		t.add("", "local, with "+decide, fmt.Sprintf("%.0f ns", 1e9*median(cpu[1:])), "", "")
	}
	output, report, err := o.run(o.server.Address, "always", "load", strings.Repeat(input(1), 30))
	if err != nil {
		return err
	} else if report[digestMethod].Local != 0 {
		return fmt.Errorf("a forced call stayed local: %+v", report[digestMethod])
	}
	wall, _ := callTimes(output)
	first, rest := wall[0], wall[1:]
	t.add("", "remote, wall time", fmt.Sprintf("%.1f ms", 1e3*median(rest)), fmt.Sprintf("at most %.1f ms", 1e3*slices.Max(rest)), fmt.Sprintf("the first %.1f ms", 1e3*first))
	return nil
}
