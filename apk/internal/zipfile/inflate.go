package zipfile

import (
	"bufio"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"sync"

	"github.com/klauspost/compress/flate"
)

type inflater struct {
	in    *bufio.Reader
	flate io.Reader
	block []byte
}

var inflaters = sync.Pool{New: func() any {
	in := bufio.NewReaderSize(nil, 64<<10)
	return &inflater{in: in, flate: flate.NewReader(in), block: make([]byte, 64<<10)}
}}

// open returns a reader of e's content, which is valid until z is released.
func (z *inflater) open(e *Entry) (io.Reader, error) {
	raw := io.NewSectionReader(e.Raw, 0, e.packed)
	if !e.Deflated || e.packed == 0 {
		return raw, nil
	}
	z.in.Reset(raw)
	return z.flate, z.flate.(flate.Resetter).Reset(z.in, nil)
}

func (z *inflater) release() {
	z.in.Reset(nil)
	inflaters.Put(z)
}

// unreadable blames the entry for a failed read, unless the disk is at fault.
func (e *Entry) unreadable(err error) error {
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return err
	}
	return e.damaged("is corrupt (%v)", err)
}

// Bytes returns the entry's content, checked against its size and CRC.
func (e *Entry) Bytes() ([]byte, error) {
	if e.Size > MaxInMemory {
		return nil, overLimit("entry %q has %d MB, and the limit is %d MB", e.Name, e.Size>>20, MaxInMemory>>20)
	}
	data := make([]byte, e.Size)
	if err := e.inflate(context.Background(), data, io.Discard); err != nil {
		return nil, err
	}
	return data, nil
}

// Head returns the first n bytes of the content, or all if it is shorter. It checks no CRC.
func (e *Entry) Head(n int) ([]byte, error) {
	z := inflaters.Get().(*inflater)
	defer z.release()
	r, err := z.open(e)
	if err != nil {
		return nil, err
	}
	head := make([]byte, min(int64(n), e.Size))
	if _, err := io.ReadFull(r, head); err != nil {
		return nil, e.unreadable(err)
	}
	return head, nil
}

// Copy streams the entry's content to w, and checks its size and CRC.
func (e *Entry) Copy(ctx context.Context, w io.Writer) error {
	return e.inflate(ctx, nil, w)
}

// inflate passes the content to w block by block. The blocks are cut from
// whole if that is given, which saves copying them there.
func (e *Entry) inflate(ctx context.Context, whole []byte, w io.Writer) error {
	z := inflaters.Get().(*inflater)
	defer z.release()
	r, err := z.open(e)
	if err != nil {
		return err
	}
	var crc uint32
	for done := int64(0); done < e.Size; {
		if err := ctx.Err(); err != nil {
			return err
		}
		block := z.block[:min(e.Size-done, int64(len(z.block)))]
		if whole != nil {
			block = whole[done:][:len(block)]
		}
		if _, err := io.ReadFull(r, block); err != nil {
			return e.unreadable(err)
		}
		crc = crc32.Update(crc, crc32.IEEETable, block)
		if _, err := w.Write(block); err != nil {
			return err
		}
		done += int64(len(block))
	}
	if n, err := io.ReadFull(r, z.block[:1]); n > 0 || !errors.Is(err, io.EOF) {
		return e.damaged("does not end after the %d bytes that it declares", e.Size)
	}
	if crc != e.CRC {
		return e.damaged("fails its CRC check")
	}
	return nil
}
