package profile

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/dexwright/dexwright/internal/probemap"
)

// docs/formats.md describes the format.
const (
	recordingMagic   = "dexwright recording\n"
	recordingVersion = 2
	frameHead        = 8
	maxFrame         = 1 << 14

	noMemoryFlag = 1
	mappedFlag   = 2
)

var (
	errUnstarted = errors.New("the process ended before it recorded anything")
	errTorn      = errors.New("the file stops in the middle of a write, so its last counts are missing")
	errDamaged   = errors.New("the recording is damaged: copy it again in binary mode, or delete it")
)

// fields reads the content of a frame. After a failure it gives zeros.
type fields struct {
	data []byte
	err  error
}

func (f *fields) number() uint64 {
	v, n := binary.Uvarint(f.data)
	if n <= 0 {
		f.data, f.err = nil, errDamaged
		return 0
	}
	f.data = f.data[n:]
	return v
}

func (f *fields) bytes(n uint64) []byte {
	if n > uint64(len(f.data)) {
		f.data, f.err = nil, errDamaged
		return nil
	}
	taken := f.data[:n]
	f.data = f.data[n:]
	return taken
}

func (f *fields) text() string { return string(f.bytes(f.number())) }

// frames reads a recording a frame at a time.
type frames struct {
	in     *bufio.Reader
	buffer [frameHead + maxFrame]byte

	flags uint64
	label string
	// header is what the first frame has after those.
	header fields
}

func openFrames(r io.Reader, build probemap.BuildID) (*frames, error) {
	f := &frames{in: bufio.NewReaderSize(r, 1<<16)}
	n, err := io.ReadFull(f.in, f.buffer[:len(recordingMagic)])
	if string(f.buffer[:n]) != recordingMagic[:n] {
		return nil, errors.New("not a dexwright recording, or one whose line ends were converted in copying")
	}
	if err == nil {
		f.header, err = f.next()
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, errTorn) {
		return nil, errUnstarted
	} else if err != nil {
		return nil, err
	}
	if version := f.header.number(); version > recordingVersion {
		return nil, fmt.Errorf("the recording has format version %d, and this dexwright reads up to %d: use a newer one", version, recordingVersion)
	}
	theirs := f.header.bytes(uint64(len(build)))
	if f.flags, f.label = f.header.number(), f.header.text(); f.header.err != nil {
		return nil, f.header.err
	}
	if probemap.BuildID(theirs) != build {
		return nil, fmt.Errorf("recorded by build %x, but the app given is build %x: give the app that ran, or remove older recordings", theirs[:4], build[:4])
	}
	return f, nil
}

// next returns io.EOF at the end. The frame lasts until the next call.
func (f *frames) next() (fields, error) {
	head := f.buffer[:frameHead]
	_, err := io.ReadFull(f.in, head)
	size := binary.LittleEndian.Uint32(head)
	if err == nil && size > maxFrame {
		return fields{}, errDamaged
	} else if err == nil && size == 0 {
		return fields{}, errTorn // a power cut leaves zeros where it cut a write short
	}
	content := f.buffer[frameHead:][:min(size, maxFrame)]
	if err == nil {
		if _, err = io.ReadFull(f.in, content); errors.Is(err, io.EOF) {
			err = errTorn
		}
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errTorn
	} else if err == nil && crc32.ChecksumIEEE(content) != binary.LittleEndian.Uint32(head[4:]) {
		err = errDamaged
	}
	return fields{data: content}, err
}

// each visits the frames after the first.
func (f *frames) each(visit func(*fields) error) error {
	for {
		frame, err := f.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(&frame)
		}
		if err = cmp.Or(err, frame.err); err != nil {
			return err
		}
	}
}
