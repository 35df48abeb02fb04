package perfdata

import (
	"encoding/hex"
	"errors"
	"io"
	"path"
	"strings"
)

const (
	buildIDSize = 20
	// featureInitialMaps holds records, which precede those of the data section.
	featureInitialMaps = 134
)

// features has the sections after the samples that matter here, by their bit in the header. simpleperf's start at 128.
var features = map[uint64]struct {
	name string
	read func(*File, *cursor) error
}{
	2:   {"its build ids", (*File).readBuildIDs},
	4:   {"its kernel's release", func(f *File, c *cursor) error { f.Release = c.sizedText(); return nil }},
	6:   {"its architecture", func(f *File, c *cursor) error { f.Arch = c.sizedText(); return nil }},
	11:  {"its command line", (*File).readCommand},
	12:  {"its events' names", (*File).readEventNames},
	19:  {"its counts", refuse("it holds the counts of `perf stat record`, and no samples; " + giveRaw)},
	24:  {"its list of parts", refuse("it is one part of a folder that perf wrote; record without --threads")},
	29:  {"its clock", (*File).readClock},
	128: {"its symbols", (*File).readObjects},
	129: {"its description", (*File).readMeta},
	132: {"its symbols", (*File).readProtobufObjects},
}

func refuse(reason string) func(*File, *cursor) error {
	return func(*File, *cursor) error { return errors.New(reason) }
}

// readFeatures reads the table at an offset, which has a section for each bit that is present.
func (f *File) readFeatures(whole *io.SectionReader, present []uint64, offset uint64) error {
	for bit := range uint64(64 * len(present)) {
		if present[bit/64]>>(bit%64)&1 == 0 {
			continue
		}
		entry, err := section{offset, sectionSize}.read(whole, "its list of sections")
		if err != nil {
			return err
		}
		offset += sectionSize
		f.Simpleperf = f.Simpleperf || bit >= 128
		if err := f.readFeature(whole, bit, entry.section()); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) readFeature(whole *io.SectionReader, bit uint64, place section) error {
	feature, known := features[bit]
	if !known {
		if bit == featureInitialMaps {
			f.streams = append(f.streams, place.stream(whole))
		}
		return place.check(whole, "the sections after its samples")
	}
	content, err := place.read(whole, feature.name)
	if err == nil {
		err = feature.read(f, content)
	}
	if err == nil && content.short {
		return damaged("the section with %s, at byte %d, is malformed", feature.name, place.offset)
	}
	return err
}

func (f *File) readBuildIDs(c *cursor) error {
	for c.more() {
		c.u32() // type
		misc, size := c.u16(), c.u16()
		entry := cursor{rest: c.take(uint64(size) - recordHeaderSize)}
		f.readBuildID(misc, &entry)
		c.short = c.short || entry.short
	}
	return nil
}

func (f *File) readBuildID(misc uint16, c *cursor) {
	c.u32() // the machine's pid
	id := c.take(buildIDSize + 4)
	if id == nil {
		return
	}
	size := byte(buildIDSize)
	if misc&miscBuildIDSize != 0 {
		size = min(size, id[buildIDSize])
	}
	f.BuildIDs[c.text()] = hex.EncodeToString(id[:size])
}

func (f *File) readCommand(c *cursor) error {
	f.Command = make([]string, c.count(uint64(c.u32()), 4))
	for i := range f.Command {
		f.Command[i] = c.sizedText()
	}
	// The first simpleperfs have no section of their own.
	f.Simpleperf = f.Simpleperf || len(f.Command) > 0 && strings.HasPrefix(path.Base(f.Command[0]), "simpleperf")
	return nil
}

func (f *File) readEventNames(c *cursor) error {
	n, attrSize := c.u32(), uint64(c.u32())
	for i := range c.count(uint64(n), attrSize+8) {
		c.take(attrSize)
		ids, name := c.u32(), c.sizedText()
		c.take(8 * uint64(ids))
		if i < uint64(len(f.Events)) && name != "" {
			f.Events[i].Name = name
		}
	}
	return nil
}

func (f *File) readClock(c *cursor) error {
	if version := c.u32(); version == 1 {
		c.u32() // the clock's id, which the events have too
		f.WallTime, f.ClockTime = c.u64(), c.u64()
	}
	return nil
}
