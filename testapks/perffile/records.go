package perffile

import (
	"fmt"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/dexwright/dexwright/internal/vertical/perfdata"
)

const (
	finishedRound        = 68
	modeKernel, modeUser = 1, 2
)

// Record returns one with a header, and with fields as in [Encode], padded to 8 bytes. One that is too large for its
// header is split as simpleperf does.
func Record(kind uint32, misc uint16, fields ...any) []byte {
	const split, splitEnd = 32772, 32773
	body := padded(Encode(fields...))
	size := 8 + len(body)
	if size < 1<<16 {
		return Encode(kind, misc, uint16(size), body)
	}
	return append(inParts(split, Encode(kind, uint16(size>>16), uint16(size), body), 65527), Record(splitEnd, 0)...)
}

// inParts spreads content over records without padding.
func inParts(kind uint32, content []byte, size int) (b []byte) {
	for part := range slices.Chunk(content, size) {
		b = append(b, Encode(kind, uint16(0), uint16(8+len(part)), part)...)
	}
	return b
}

func (f File) data() []byte {
	const kernelSymbols, compressed = 32769, 81
	data := slices.Clone(f.Raw)
	if f.Simpleperf && f.Kallsyms != "" {
		data = append(data, Record(kernelSymbols, 0, sized([]byte(f.Kallsyms)))...)
	}
	copies := f.registerMask() != 0
	for _, r := range f.Records {
		data = append(data, f.record(r, copies)...)
	}
	if f.Compressed {
		// Without options it cannot fail.
		encoder, _ := zstd.NewWriter(nil)
		data = inParts(compressed, encoder.EncodeAll(data, nil), 100)
	}
	// A file without any record would count as unfinished.
	return append(data, Record(finishedRound, 0)...)
}

func mode(kernel bool) uint16 {
	if kernel {
		return modeKernel
	}
	return modeUser
}

func (f File) record(record perfdata.Record, copies bool) []byte {
	withTrailer := func(kind uint32, misc uint16, o perfdata.Origin, fields ...any) []byte {
		return Record(kind, misc, padded(Encode(fields...)), thread(o), o.Time, eventID(0), int32(o.CPU), int32(0))
	}
	switch r := record.(type) {
	case nil:
		return Record(finishedRound, 0)
	case *perfdata.Sample:
		return f.sample(r, copies)
	case *perfdata.Mmap:
		misc := mode(r.Kernel) | bit[uint16](r.Data, 13) | bit[uint16](r.BuildID != "", 14)
		place := Encode(thread(r.Origin), r.Start, r.Size, r.Offset)
		if r.Prot == 0 && r.BuildID == "" {
			return withTrailer(1, misc, r.Origin, place, r.Path)
		}
		id := decodeID(r.BuildID)
		return withTrailer(10, misc, r.Origin, place, uint32(len(id)), id, make([]byte, 20-len(id)), r.Prot, uint32(0), r.Path)
	case *perfdata.Lost:
		return withTrailer(2, 0, r.Origin, eventID(0), r.Count)
	case *perfdata.Comm:
		return withTrailer(3, bit[uint16](r.Exec, 13), r.Origin, thread(r.Origin), r.Name)
	case *perfdata.Exit:
		return withTrailer(4, 0, r.Origin, int32(r.PID), int32(r.PID), int32(r.TID), int32(r.TID), r.Time)
	case *perfdata.Fork:
		return withTrailer(7, bit[uint16](r.Synthetic, 13), r.Origin, int32(r.PID), int32(r.ParentPID), int32(r.TID), int32(r.ParentTID), r.Time)
	case *perfdata.Switch:
		return withTrailer(14, bit[uint16](r.Out, 13), r.Origin)
	}
	panic(fmt.Sprintf("no encoding for %T", record))
}

func thread(o perfdata.Origin) []byte { return Encode(int32(o.PID), int32(o.TID)) }

func (f File) sample(s *perfdata.Sample, copies bool) []byte {
	const contextKernel, contextUser = 1<<64 - 128, 1<<64 - 512
	var chain []uint64
	if len(s.Kernel) > 0 {
		chain = append(append(chain, contextKernel), s.Kernel...)
	}
	if len(s.User) > 0 {
		chain = append(append(chain, contextUser), s.User...)
	}
	body := Encode(chain[1], thread(s.Origin), s.Time, eventID(s.Event), int32(s.CPU), int32(0), s.Period)
	if f.Events[s.Event].Stacks {
		body = Encode(body, len(chain), chain)
	}
	switch {
	case s.Copy != nil:
		abi := 2 - bit[uint64](s.Copy.Is32Bit, 0)
		stack := padded(slices.Clone(s.Copy.Stack))
		if body = Encode(body, abi, s.Copy.Registers, len(stack), stack); len(stack) > 0 {
			body = Encode(body, len(s.Copy.Stack))
		}
	case copies:
		body = Encode(body, 0, 0)
	}
	return Record(9, mode(len(s.Kernel) > 0), body)
}
