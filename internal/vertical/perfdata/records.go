package perfdata

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
)

// The types of records that matter here: the kernel's, then perf's, then simpleperf's. All others are skipped,
// among them simpleperf's call chain and unwinding records, which only serve to debug its unwinder.
const (
	recordMmap          = 1
	recordLost          = 2
	recordComm          = 3
	recordExit          = 4
	recordFork          = 7
	recordSample        = 9
	recordMmap2         = 10
	recordLostSamples   = 13
	recordSwitch        = 14
	recordSwitchCPUWide = 15
	recordDeferredChain = 22

	recordAttr             = 64
	recordTracingData      = 66
	recordBuildID          = 67
	recordFinishedRound    = 68
	recordAuxTrace         = 71
	recordFeature          = 80
	recordCompressed       = 81
	recordCompressedPadded = 83

	recordSimpleperf    = 32768
	recordKernelSymbols = 32769
	recordObject        = 32770
	recordSymbol        = 32771
	recordSplit         = 32772
	recordSplitEnd      = 32773
	recordEventIDs      = 32774
)

// The bits of a header's misc. The upper ones mean something else in each type of record.
const (
	miscMode        = 7
	modeKernel      = 1
	modeHypervisor  = 3
	modeGuestKernel = 4

	miscData, miscExec, miscOut   = 1 << 13, 1 << 13, 1 << 13
	miscBuildID                   = 1 << 14
	miscBuildIDSize, miscFiltered = 1 << 15, 1 << 15
)

func (r raw) inKernel() bool {
	mode := r.misc & miscMode
	return mode == modeKernel || mode == modeHypervisor || mode == modeGuestKernel
}

// Records yields the records once, in time order. An error is the last thing that it yields.
//
// simpleperf has ordered its own, and has put the mappings that it learns of late before the samples that need them,
// so those come as they are in the file. A sample whose call chain the kernel deferred comes with that chain.
func (f *File) Records() iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for {
			for i, r := range f.queue.ready {
				if !yield(r, nil) {
					f.queue.ready = f.queue.ready[i+1:]
					return
				}
			}
			f.queue.ready = f.queue.ready[:0]
			if len(f.streams) == 0 {
				return
			}
			if err := f.step(); err != nil {
				f.streams = nil
				yield(nil, fmt.Errorf("%s: %w", f.path, err))
				return
			}
		}
	}
}

// step reads one record into the queue, or into the file's description.
func (f *File) step() error {
	r, err := f.streams[0].next()
	if errors.Is(err, io.EOF) {
		if f.streams = f.streams[1:]; len(f.streams) == 0 {
			f.finish()
		}
		return nil
	}
	if err != nil {
		return err
	}
	c := &cursor{rest: r.body}
	switch {
	case r.kind > recordSimpleperf:
		f.readSimpleperfRecord(r, c)
	case r.kind >= recordAttr:
		err = f.readPerfRecord(r, c)
	case len(f.attrs) == 0:
		err = r.damaged("comes before any event is described")
	case r.kind == recordSample:
		err = f.readSample(r, c)
	default:
		f.readKernelRecord(r, c)
	}
	if err == nil && c.short {
		return r.damaged("is too short for its fields")
	}
	return err
}

func (f *File) finish() {
	for _, cookie := range slices.Sorted(maps.Keys(f.deferred)) {
		f.completeDeferred(cookie, nil)
	}
	f.queue.finish()
	if f.lostByCounters > f.lost {
		f.emit(&Lost{Origin{PID: -1, TID: -1, CPU: -1}, f.lostByCounters - f.lost}, 0)
	}
}

func (f *File) emit(r Record, size int) {
	if f.Simpleperf {
		f.queue.ready = append(f.queue.ready, r)
	} else {
		f.queue.add(r, size)
	}
}

func (f *File) readKernelRecord(r raw, c *cursor) {
	origin := f.trailer(r)
	var record Record
	switch r.kind {
	case recordMmap, recordMmap2:
		record = readMmap(r, c, origin)
	case recordComm:
		origin.PID, origin.TID = c.id(), c.id()
		record = &Comm{Origin: origin, Name: c.text(), Exec: r.misc&miscExec != 0}
	case recordFork, recordExit:
		fork := &Fork{Origin: origin, Synthetic: r.misc&miscExec != 0}
		fork.PID, fork.ParentPID, fork.TID, fork.ParentTID = c.id(), c.id(), c.id(), c.id()
		if record = fork; r.kind == recordExit {
			record = &Exit{fork.Origin}
		}
	case recordSwitch, recordSwitchCPUWide:
		record = &Switch{Origin: origin, Out: r.misc&miscOut != 0}
	case recordLost:
		c.u64() // the event's id
		count := c.u64()
		record, f.lost = &Lost{origin, count}, f.lost+count
	case recordLostSamples:
		switch count := c.u64(); {
		case r.misc&miscFiltered != 0: // the user asked for that
		case origin.Time == 0:
			f.lostByCounters += count
		default:
			record = &Lost{origin, count}
		}
	case recordDeferredChain:
		f.completeDeferred(c.u64(), c.words(c.u64()))
	}
	if record != nil {
		f.emit(record, recordHeaderSize+len(r.body))
	}
}

func readMmap(r raw, c *cursor, origin Origin) *Mmap {
	origin.PID, origin.TID = c.id(), c.id()
	m := &Mmap{Origin: origin, Start: c.u64(), Size: c.u64(), Offset: c.u64(), Kernel: r.inKernel(), Data: r.misc&miscData != 0}
	if r.kind == recordMmap2 {
		// The device and inode, or in their place a length, padding, and a build id.
		if identity := c.take(24); identity != nil && r.misc&miscBuildID != 0 {
			m.BuildID = hex.EncodeToString(identity[4:][:min(identity[0], buildIDSize)])
		}
		m.Prot = c.u32()
		c.u32() // flags
	}
	m.Path = c.text()
	return m
}

// readPerfRecord reads one of perf's own, most of which stand in a pipe for the sections of a file.
func (f *File) readPerfRecord(r raw, c *cursor) error {
	switch r.kind {
	case recordFinishedRound:
		f.queue.endRound()
	case recordAttr:
		c.u32() // type
		size := c.u32()
		if size < minAttrSize {
			return r.damaged("is too short for an event")
		}
		c.rest = r.body
		description := c.take(uint64(size))
		f.addEvent(description, c.words(uint64(len(c.rest)/8)))
	case recordBuildID:
		f.readBuildID(r.misc, c)
	case recordFeature:
		if feature, known := features[c.u64()]; known {
			return feature.read(f, c)
		}
	}
	return nil
}
