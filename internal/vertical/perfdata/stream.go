package perfdata

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/zstd"
)

const (
	streamBuffer     = 256 << 10
	recordHeaderSize = 8
	// maxRecord bounds simpleperf's records, of which the kernel's symbols are the largest, with some 20 MB.
	maxRecord = 256 << 20
	// maxWindow is that of zstd's highest level.
	maxWindow = 128 << 20
)

// A raw record is one whose body is not parsed yet.
type raw struct {
	kind uint32
	misc uint16
	body []byte
	// offset is where it is in the file, or where the compressed record that holds it ends.
	offset int64
}

func (r raw) damaged(problem string) error {
	return damaged("the record of type %d at byte %d %s", r.kind, r.offset, problem)
}

// A stream cuts bytes into records, and undoes their compression and splitting.
type stream struct {
	source *bufio.Reader
	offset int64
	pipe   bool
	buffer []byte

	// The compressed records together are one zstd stream, and records run over their ends. From the first of them on,
	// the decoder pulls the source through Read, and the plain records that it passes wait in ready.
	decoder    *zstd.Decoder
	compressed []byte
	ready      []raw
	// end is why the source gives no more, and drained says that the decoder doesn't either.
	end     error
	drained bool
}

// next returns a record whose body is valid until the next call, or io.EOF.
func (s *stream) next() (raw, error) {
	var joined []byte
	for {
		r, err := s.nextPart()
		switch {
		case joined != nil && errors.Is(err, io.EOF):
			return r, damaged("a split record has no end")
		case err != nil:
			return r, err
		case r.kind == recordSplit && len(joined) < maxRecord:
			joined = append(joined, r.body...)
		case r.kind == recordSplitEnd && len(joined) >= recordHeaderSize:
			r.kind, r.misc, _ = parseHeader(joined)
			r.body = joined[recordHeaderSize:]
			return r, nil
		case joined != nil || r.kind == recordSplitEnd:
			return r, r.damaged("does not fit the split record before it")
		default:
			return r, nil
		}
	}
}

func (s *stream) nextPart() (raw, error) {
	if s.decoder == nil {
		r, err := s.nextStored()
		if err != nil || !s.takeCompressed(r) {
			return r, err
		}
		// With a concurrency of 1 the decoder reads no further than it must, and has no goroutine to close.
		if s.decoder, err = zstd.NewReader(s, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow)); err != nil {
			return r, err
		}
	}
	if len(s.ready) == 0 && !s.drained {
		s.decompress()
	}
	if len(s.ready) == 0 {
		return raw{}, s.end
	}
	r := s.ready[0]
	s.ready = s.ready[1:]
	return r, nil
}

func (s *stream) decompress() {
	r, err := readRecord(s.decoder, nil)
	if err == nil {
		r.offset = s.offset
		s.ready = append(s.ready, r)
		return
	}
	// perf never finishes its stream, and may leave the last record half written. So the source's end is no damage.
	if s.drained = true; s.end == nil {
		s.end = damaged("the compressed records before byte %d: %v", s.offset, err)
	}
}

// Read gives the decoder the content of the compressed records.
func (s *stream) Read(p []byte) (int, error) {
	for len(s.compressed) == 0 {
		if s.end != nil {
			return 0, s.end
		}
		var r raw
		if r, s.end = s.nextStored(); s.end == nil && !s.takeCompressed(r) {
			r.body = slices.Clone(r.body)
			s.ready = append(s.ready, r)
		}
	}
	n := copy(p, s.compressed)
	s.compressed = s.compressed[n:]
	return n, nil
}

// takeCompressed says whether a record is a compressed one, whose content is then the decoder's next input.
func (s *stream) takeCompressed(r raw) bool {
	switch r.kind {
	case recordCompressed:
		s.compressed = r.body
	case recordCompressedPadded:
		c := cursor{rest: r.body}
		size := c.u64()
		s.compressed = c.rest[:min(size, uint64(len(c.rest)))]
	default:
		return false
	}
	return true
}

// nextStored returns a record as it is in the file.
func (s *stream) nextStored() (raw, error) {
	r, err := readRecord(s.source, s.buffer)
	r.offset, s.buffer = s.offset, r.body
	if err == nil {
		s.offset += recordHeaderSize + int64(len(r.body))
		err = s.skipAttachment(r)
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF) && s.pipe:
		return r, fmt.Errorf("the recording is truncated: it ends within the record at byte %d; copy it again, or %s", r.offset, recordAgain)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return r, r.damaged("runs past the end of the samples")
	case errors.Is(err, errRecordSize):
		return r, r.damaged("has " + err.Error())
	}
	return r, err
}

// skipAttachment skips the bytes that follow two kinds of record, and that their size leaves out.
func (s *stream) skipAttachment(r raw) error {
	var size uint64
	c := cursor{rest: r.body}
	switch {
	case r.kind == recordAuxTrace:
		size = min(c.u64(), math.MaxInt64)
	case r.kind == recordTracingData && s.pipe:
		size = uint64(c.u32())
	default:
		return nil
	}
	skipped, err := io.CopyN(io.Discard, s.source, int64(size))
	s.offset += skipped
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

var errRecordSize = errors.New("an impossible size")

// parseHeader reads struct perf_event_header. In simpleperf's own records, misc is the size's upper half.
func parseHeader(header []byte) (kind uint32, misc uint16, size int) {
	kind, misc = binary.LittleEndian.Uint32(header), binary.LittleEndian.Uint16(header[4:])
	size = int(binary.LittleEndian.Uint16(header[6:]))
	if kind > recordSimpleperf {
		return kind, 0, int(misc)<<16 | size
	}
	return kind, misc, size
}

// readRecord reads into buffer, which grows only as bytes arrive. It returns io.EOF only before a record.
func readRecord(source io.Reader, buffer []byte) (raw, error) {
	buffer = slices.Grow(buffer[:0], recordHeaderSize)[:recordHeaderSize]
	if _, err := io.ReadFull(source, buffer); err != nil {
		return raw{}, err
	}
	kind, misc, size := parseHeader(buffer)
	r := raw{kind: kind, misc: misc, body: buffer[:0]}
	if size < recordHeaderSize || size > maxRecord {
		return r, errRecordSize
	}
	for size -= recordHeaderSize; len(r.body) < size; {
		have, step := len(r.body), min(size-len(r.body), streamBuffer)
		r.body = slices.Grow(r.body, step)[:have+step]
		if _, err := io.ReadFull(source, r.body[have:]); errors.Is(err, io.EOF) {
			return r, io.ErrUnexpectedEOF
		} else if err != nil {
			return r, err
		}
	}
	return r, nil
}
