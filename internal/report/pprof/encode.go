package pprof

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers of profile.proto, by message.
const (
	profileSampleType, profileSample, profileMapping, profileLocation, profileFunction = 1, 2, 3, 4, 5
	profileString, profileComment, profileDefaultType                                  = 6, 13, 14

	valueType, valueUnit                                                   = 1, 2
	sampleLocation, sampleValue, sampleLabel                               = 1, 2, 3
	labelKey, labelText, labelNumber                                       = 1, 2, 3
	mappingID, mappingFile                                                 = 1, 5
	mappingHasFunctions, mappingHasFiles, mappingHasLines, mappingInlining = 7, 8, 9, 10
	locationID, locationMapping, locationLine                              = 1, 2, 4
	lineFunction, lineNumber                                               = 1, 2
	functionID, functionName, functionSystemName, functionFile             = 1, 2, 3, 4
)

const onlyMapping = 1

// A message is an encoded protocol buffer.
type message []byte

func (m message) number(field protowire.Number, v uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), v)
}

func (m message) bytes(field protowire.Number, v []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), v)
}

// An encoder writes each part of a profile as soon as it is known. pprof's own package needs the whole in memory, which
// for a large app is more than the rest of the report takes.
type encoder struct {
	zipped *gzip.Writer
	out    *bufio.Writer // keeps its first error for close
	shared map[string]uint64
	// These count what has been written.
	strings, functions, locations uint64
	// These buffers are reused.
	part, framed message
}

// A location is a line of a function, and the call that it was inlined at, if any.
type location struct {
	link
	id uint64
}

type link struct {
	function uint64
	line     int
	caller   *location
}

func newEncoder(w io.Writer, title string) *encoder {
	zipped := gzip.NewWriter(w)
	e := &encoder{zipped: zipped, out: bufio.NewWriter(zipped), shared: map[string]uint64{}}
	e.sharedString("")
	// A mapping that is known to have its names keeps pprof from looking for a binary.
	e.write(profileMapping, message{}.number(mappingID, onlyMapping).number(mappingFile, e.string(title)).
		number(mappingHasFunctions, 1).number(mappingHasFiles, 1).number(mappingHasLines, 1).number(mappingInlining, 1))
	return e
}

func (e *encoder) close() error { return errors.Join(e.out.Flush(), e.zipped.Close()) }

func (e *encoder) write(field protowire.Number, content []byte) {
	e.framed = e.framed[:0].bytes(field, content)
	_, _ = e.out.Write(e.framed)
}

// string adds a text to the table, and returns its index.
func (e *encoder) string(text string) uint64 {
	e.write(profileString, []byte(text))
	e.strings++
	return e.strings - 1
}

// sharedString is string for a text that may come again.
func (e *encoder) sharedString(text string) uint64 {
	index, known := e.shared[text]
	if !known {
		index = e.string(text)
		e.shared[text] = index
	}
	return index
}

// setting writes a field of the profile that is a text.
func (e *encoder) setting(field protowire.Number, text string) {
	_, _ = e.out.Write(message{}.number(field, e.sharedString(text)))
}

func (e *encoder) sampleType(name, unit string) {
	e.write(profileSampleType, message{}.number(valueType, e.sharedString(name)).number(valueUnit, e.sharedString(unit)))
}

// function returns the new function's id.
func (e *encoder) function(name, systemName, file string) uint64 {
	e.functions++
	e.part = e.part[:0].number(functionID, e.functions).number(functionName, e.string(name)).
		number(functionSystemName, e.string(systemName)).number(functionFile, e.sharedString(file))
	e.write(profileFunction, e.part)
	return e.functions
}

func (e *encoder) location(at link) *location {
	e.locations++
	added := &location{at, e.locations}
	e.part = e.part[:0].number(locationID, added.id).number(locationMapping, onlyMapping)
	for l := added; l != nil; l = l.caller {
		e.part = e.part.bytes(locationLine, message{}.number(lineFunction, l.function).number(lineNumber, uint64(l.line)))
	}
	e.write(profileLocation, e.part)
	return added
}

// threadLabels returns the fields that say which thread a sample is of.
func (e *encoder) threadLabels(name string, pid, tid int) message {
	label := func(key string, field protowire.Number, v uint64) message {
		return message{}.number(labelKey, e.sharedString(key)).number(field, v)
	}
	return message{}.bytes(sampleLabel, label("thread", labelText, e.sharedString(name))).
		bytes(sampleLabel, label("pid", labelNumber, uint64(pid))).bytes(sampleLabel, label("tid", labelNumber, uint64(tid)))
}

// sample takes the innermost location first.
func (e *encoder) sample(values []int64, labels message, stack ...*location) {
	e.part = append(e.part[:0], labels...)
	for _, l := range stack {
		e.part = e.part.number(sampleLocation, l.id)
	}
	for _, v := range values {
		e.part = e.part.number(sampleValue, uint64(v))
	}
	e.write(profileSample, e.part)
}
