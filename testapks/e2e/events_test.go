package e2e

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/dexwright/dexwright/profile"
)

// longestEvent reads a trace as docs/formats.md describes it, and returns the bytes of its longest event.
func longestEvent(t *testing.T, path string) (longest int) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	data = data[len("dexwright recording\n"):]
	for first := true; len(data) > 0; first = false {
		frame := data[8 : 8+binary.LittleEndian.Uint32(data)]
		if data = data[8+len(frame):]; first || frame[0] != 0 && frame[0] != 4 {
			continue
		}
		for range 3 {
			_, n := binary.Uvarint(frame)
			frame = frame[n:]
		}
		for len(frame) > 0 {
			size := 6
			for frame[size-1] >= 0x80 {
				size += 2
			}
			longest, frame = max(longest, size), frame[size:]
		}
	}
	return longest
}

// checkPauses runs three steps, with over a second before each of the last two.
func checkPauses(t *testing.T, app string) {
	r := prepare(t, "-cp", app, "Main", "pauses", runtimeClass(t, app, "Recorder"))
	if err := r.Run(); err != nil {
		t.Fatalf("%v\n%s", err, &r.stderr)
	}
	p := expectSteps(t, 3, app, r.recordings)
	if longest := longestEvent(t, p.Recordings[0]); longest < 6 || longest > 8 {
		t.Errorf("the longest event has %d bytes", longest)
	}
	steps := slices.DeleteFunc(events(t, p), func(e profile.Event) bool { return e.Kind != profile.Invocation })
	for _, e := range steps[1:] {
		var before, after int64
		if _, err := fmt.Fscan(&r.stdout, &before, &after); err != nil || e.Start < before || e.End > after || e.Unfinished {
			t.Errorf("%+v is not within %d to %d: %v", e, before, after, err)
		}
	}
}
