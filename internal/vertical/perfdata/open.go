package perfdata

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

const (
	magic = "PERFILE2"
	// A pipe's header is the magic and this size. All else follows as records.
	pipeHeaderSize = 16
	headerSize     = 104
	sectionSize    = 16
)

// A File is an open recording.
type File struct {
	Info

	path   string
	closer io.Closer
	// streams are what is still to be read, in order.
	streams []*stream
	attrs   []attr
	// eventByID gives the index of the event that the kernel knew under an id, of which each processor has its own.
	eventByID map[uint64]int
	queue     queue

	// counts has the last value of each counter that samples carry.
	counts map[counter]uint64
	// deferred has the samples whose user-mode chain is still to come, by the cookie that will come with it.
	deferred map[uint64][]*Sample
	// objectByID has the objects that early simpleperfs describe among the samples.
	objectByID map[uint64]*Object
	// lost is the sum of the Lost records so far, and lostByCounters that of perf's closing count of the same.
	lost, lostByCounters uint64
}

// Open reads a file's description. Its errors, and those of Records, name the file and the cure.
func Open(path string) (*File, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := newFile(path, source)
	if err := f.open(source); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), f.Close())
	}
	return f, nil
}

func newFile(path string, closer io.Closer) *File {
	return &File{
		Info: Info{Clock: "perf", Meta: map[string]string{}, BuildIDs: map[string]string{}, Files: map[string]*Object{}},
		path: path, closer: closer,
		eventByID: map[uint64]int{}, counts: map[counter]uint64{}, deferred: map[uint64][]*Sample{}, objectByID: map[uint64]*Object{},
	}
}

// Close closes the file.
func (f *File) Close() error { return f.closer.Close() }

func (f *File) open(source *os.File) error {
	stat, err := source.Stat()
	switch {
	case err != nil:
		return err
	case stat.IsDir():
		return errors.New("it is a folder; give the perf.data file in it, or record without --threads and --kcore")
	case stat.Mode().IsRegular():
		return f.start(source, io.NewSectionReader(source, 0, stat.Size()))
	}
	return f.start(source, nil)
}

// start reads all that comes before the first sample. whole is nil if the source can only be read in order.
func (f *File) start(source io.Reader, whole *io.SectionReader) error {
	buffered := bufio.NewReaderSize(source, streamBuffer)
	head, err := buffered.Peek(4096)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if !bytes.HasPrefix(head, []byte(magic)) {
		return foreign(head)
	}
	header := cursor{rest: head[len(magic):]}
	switch size := header.u64(); {
	case header.short || size == headerSize && len(head) < headerSize:
		return truncated("its header", int64(len(head)))
	case size == pipeHeaderSize:
		_, err = buffered.Discard(pipeHeaderSize)
		f.streams = []*stream{{source: buffered, offset: pipeHeaderSize, pipe: true}}
	case size != headerSize:
		return damaged("its header claims %d bytes and not %d", size, headerSize)
	case whole == nil:
		return errors.New("a recording comes through a pipe only from `perf record -o -`; give this one as a file")
	default:
		err = f.readSections(&header, whole)
	}
	for err == nil && len(f.streams) > 0 && !f.queue.sampled {
		err = f.step()
	}
	if err == nil && len(f.attrs) == 0 {
		return damaged("it describes no event")
	}
	return err
}

// A section is a range of the file's bytes.
type section struct{ offset, size uint64 }

func (c *cursor) section() section { return section{c.u64(), c.u64()} }

func (s section) check(whole *io.SectionReader, name string) error {
	if size := uint64(whole.Size()); s.size > 0 && (s.offset > size || s.size > size-s.offset) {
		return truncated(name, whole.Size())
	}
	return nil
}

func (s section) read(whole *io.SectionReader, name string) (*cursor, error) {
	if err := s.check(whole, name); err != nil || s.size == 0 {
		return &cursor{}, err
	}
	content := make([]byte, s.size)
	_, err := whole.ReadAt(content, int64(s.offset))
	return &cursor{rest: content}, err
}

func (s section) stream(whole *io.SectionReader) *stream {
	records := io.NewSectionReader(whole, int64(s.offset), int64(s.size))
	return &stream{source: bufio.NewReaderSize(records, streamBuffer), offset: int64(s.offset)}
}

func (f *File) readSections(header *cursor, whole *io.SectionReader) error {
	attrSize, attrs, data := header.u64(), header.section(), header.section()
	header.section() // event types, which no recorder writes any more
	features := header.words(4)
	if data.size == 0 {
		return errUnfinished
	}
	if err := f.readAttrs(whole, attrs, attrSize); err != nil {
		return err
	}
	if err := data.check(whole, "its samples"); err != nil {
		return err
	}
	if err := f.readFeatures(whole, features, data.offset+data.size); err != nil {
		return err
	}
	f.streams = append(f.streams, data.stream(whole))
	return nil
}

func (f *File) readAttrs(whole *io.SectionReader, attrs section, size uint64) error {
	table, err := attrs.read(whole, "its list of events")
	if err != nil {
		return err
	}
	if size < minAttrSize+sectionSize || attrs.size%size != 0 {
		return damaged("its list of events has %d bytes, and each event %d", attrs.size, size)
	}
	idBytes := uint64(0)
	for table.more() {
		description, place := table.take(size-sectionSize), table.section()
		ids, err := place.read(whole, "its events' ids")
		if err != nil {
			return err
		}
		if idBytes += place.size; idBytes > uint64(whole.Size()) {
			return damaged("its events' ids overlap")
		}
		f.addEvent(description, ids.words(place.size/8))
	}
	return nil
}
