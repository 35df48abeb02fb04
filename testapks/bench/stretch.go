package main

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"os"
)

// stretch rewrites a trace in place as if its program had run slower by a factor, so that ten minutes of events do not
// take ten minutes to record. It trusts the file, which profile.Read has accepted; docs/formats.md has the format.
func stretch(path string, start int64, factor float64) error {
	const eventsFrame, anchorFrame, pausedFrame, pauseShift, fullFrame = 0, 2, 4, 30, 16000
	in, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	magic := bytes.IndexByte(in, '\n') + 1
	out := bytes.Clone(in[:magic])
	write := func(frame []byte) {
		out = binary.LittleEndian.AppendUint32(out, uint32(len(frame)))
		out = append(binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(frame)), frame...)
	}
	numbers := func(values ...int64) (frame []byte) {
		for _, v := range values {
			frame = binary.AppendUvarint(frame, uint64(v))
		}
		return frame
	}
	longer := func(time int64) int64 { return int64(math.Round(float64(time) * factor)) }
	later := func(time int64) int64 { return start + longer(time-start) }
	for rest, first := in[magic:], true; len(rest) > 0; first = false {
		whole := rest[8:][:binary.LittleEndian.Uint32(rest)]
		rest = rest[8+len(whole):]
		frame := whole
		number := func() int64 {
			v, n := binary.Uvarint(frame)
			frame = frame[n:]
			return int64(v)
		}
		switch kind := number(); {
		case !first && kind == anchorFrame:
			monotonic, _, wall := number(), number(), number()
			write(numbers(anchorFrame, later(monotonic), 0, wall+later(monotonic)-monotonic))
		case !first && (kind == eventsFrame || kind == pausedFrame):
			thread, base, pause := number(), number(), int64(0)
			if kind == pausedFrame {
				base, pause = 0, base<<pauseShift
			} else if base != 0 {
				base = later(base)
			}
			events := numbers(eventsFrame, thread, base)
			for ; len(frame) > 0; pause = 0 {
				id, delta := frame[:4], int64(binary.LittleEndian.Uint16(frame[4:]))
				if frame = frame[6:]; delta >= 0x8000 {
					delta, frame = delta&0x7fff|int64(binary.LittleEndian.Uint16(frame))<<15, frame[2:]
				}
				if delta = longer(delta + pause); delta >= 1<<pauseShift || len(events) > fullFrame {
					write(events)
					events, delta = numbers(pausedFrame, thread, delta>>pauseShift), delta&(1<<pauseShift-1)
				}
				if events = append(events, id...); delta >= 0x8000 {
					events, delta = binary.LittleEndian.AppendUint16(events, uint16(delta)|0x8000), delta>>15
				}
				events = binary.LittleEndian.AppendUint16(events, uint16(delta))
			}
			write(events)
		default:
			write(whole)
		}
	}
	return os.WriteFile(path, out, 0o644)
}
