package resolve

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

// phoneFile returns the path of a file from simpleperf's test data, which lies beside the checkout.
func phoneFile(t *testing.T, name string) string {
	t.Helper()
	folder := "../../../../shared/data/simpleperf"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the recordings from phones are not in ../shared/data/simpleperf")
	}
	return filepath.Join(folder, name)
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func sameText(t *testing.T, got, reference string) {
	t.Helper()
	if want := string(must(os.ReadFile(reference))(t)); got != want {
		diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n"))
		t.Errorf("%s (-want +got):\n%.6000s", reference, diff)
	}
}

func nameOrUnknown(f sampled.Frame) string {
	if f.Name == "" {
		return "unknown"
	}
	return f.Name
}

// memoryAddresses returns where in memory each frame of a profile was, which the profile does not keep.
func memoryAddresses(t *testing.T, path string, p *sampled.Profile) map[sampled.FrameID]uint64 {
	file := must(perfdata.Open(path))(t)
	defer file.Close() //nolint:errcheck // Nothing was written.
	addresses, next := map[sampled.FrameID]uint64{}, 0
	for record, err := range file.Records() {
		if s, isSample := must(record, err)(t).(*perfdata.Sample); isSample {
			chain, stack := slices.Concat(s.Kernel, s.User), p.Stacks[p.Samples[next].Stack]
			if next++; len(chain) != len(stack) {
				t.Fatalf("sample %d has %d addresses and %d frames", next, len(chain), len(stack))
			}
			for i, id := range stack {
				if before, seen := addresses[id]; seen && before != chain[i] {
					t.Fatalf("%+v is at both %#x and %#x", p.Frames[id], before, chain[i])
				}
				addresses[id] = chain[i]
			}
		}
	}
	return addresses
}

// The reference is from `report_sample.py --comm com.example.android.displayingbitmaps`.
func TestSamplesAreThoseOfSimpleperf(t *testing.T) {
	path := phoneFile(t, "perf_display_bitmaps.data")
	p := must(Read(path, Options{}))(t)
	addresses := memoryAddresses(t, path, p)
	p.HideInterpreter()
	var got strings.Builder
	for _, s := range p.Samples {
		thread := p.Threads[s.Thread]
		if thread.Name != "com.example.android.displayingbitmaps" {
			continue
		}
		fmt.Fprintf(&got, "%s\t%d/%d [%03d] %d.%06d: %d %s:\n",
			thread.Name, thread.PID, thread.TID, s.CPU, s.Time/1e9, s.Time%1e9/1e3, s.Period, p.Events[s.Event].Name)
		for _, id := range p.Stacks[s.Stack] {
			fmt.Fprintf(&got, "\t%16x %s (%s)\n", addresses[id], nameOrUnknown(p.Frames[id]), p.Frames[id].Library)
		}
		got.WriteString("\n")
	}
	sameText(t, got.String(), phoneFile(t, "perf_display_bitmaps.UiThread.perf-script"))
}

// The reference is from `stackcollapse.py --kernel`, which leaves out each sample's innermost frame.
func TestTotalsAreThoseOfSimpleperf(t *testing.T) {
	p := must(Read(phoneFile(t, "perf_with_jit_symbol.data"), Options{}))(t)
	p.HideInterpreter()
	totals := map[string]uint64{}
	for _, s := range p.Samples {
		line := p.Threads[s.Thread].Name
		for _, id := range slices.Backward(p.Stacks[s.Stack][1:]) {
			if line += ";" + nameOrUnknown(p.Frames[id]); p.Frames[id].Layer == sampled.Kernel {
				line += "_[k]"
			}
		}
		totals[line] += s.Period
	}
	var got strings.Builder
	for _, line := range slices.Sorted(maps.Keys(totals)) {
		fmt.Fprintf(&got, "%s %d\n", line, totals[line])
	}
	sameText(t, got.String(), phoneFile(t, "perf_with_jit_symbol.foldedstack_with_kernel"))
}

func layerOfName(p *sampled.Profile, name string) sampled.Layer {
	for _, f := range p.Frames {
		if f.Name == name {
			return f.Layer
		}
	}
	return sampled.Unknown
}

// The names are those that simpleperf's own tests look for.
func TestNamesFromPhones(t *testing.T) {
	shrunk := phoneFile(t, "perf_need_proguard_mapping.data")
	names := must(mapping.ReadFile(phoneFile(t, "proguard_mapping.txt")))(t)
	plain, mapped := must(Read(shrunk, Options{}))(t), must(Read(shrunk, Options{Mapping: names}))(t)
	for _, name := range []string{
		"androidx.fragment.app.FragmentActivity.startActivityForResult",
		"com.example.android.displayingbitmaps.ui.ImageGridFragment.onItemClick",
	} {
		if without, with := layerOfName(plain, name), layerOfName(mapped, name); without != sampled.Unknown || with != sampled.App {
			t.Errorf("%s is %v without the mapping, and %v with it", name, without, with)
		}
	}
	kernel := must(Read(phoneFile(t, "perf_with_kernel_symbols_available_true.data"), Options{}))(t)
	if layer := layerOfName(kernel, "binder_ioctl_write_read"); layer != sampled.Kernel {
		t.Errorf("binder_ioctl_write_read is %v", layer)
	}
	for _, f := range kernel.Frames {
		if f.Layer == sampled.Kernel && f.Name == "" {
			t.Errorf("no name for %+v", f)
		}
	}
}
