package perfetto

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"google.golang.org/protobuf/encoding/protowire"
)

// More field numbers and constants of perfetto_trace.proto, by message.
const (
	packetBattery, packetRails, packetDeflated, packetClock, packetZstd = 38, 40, 50, 58, 133

	// packetTag begins every packet.
	packetTag = tracePacket<<3 | byte(protowire.BytesType)
	// largestPacket is the limit of Perfetto's own readers.
	largestPacket = 256 << 20
)

var errMalformed = errors.New("is malformed")

// A field is one field of a message. It has a number or bytes, by its type on the wire.
type field struct {
	id     protowire.Number
	number uint64
	bytes  message
}

// each visits the fields of a message.
func (m message) each(visit func(field) error) error {
	for len(m) > 0 {
		id, kind, n := protowire.ConsumeTag(m)
		if n < 0 || kind == protowire.StartGroupType {
			return errMalformed
		}
		m = m[n:]
		f := field{id: id}
		switch kind {
		case protowire.VarintType:
			f.number, n = protowire.ConsumeVarint(m)
		case protowire.BytesType:
			f.bytes, n = protowire.ConsumeBytes(m)
		default:
			n = protowire.ConsumeFieldValue(id, kind, m)
		}
		if n < 0 {
			return errMalformed
		}
		m = m[n:]
		if err := visit(f); err != nil {
			return err
		}
	}
	return nil
}

// fields returns the last field of each id in a message.
func (m message) fields() (map[protowire.Number]field, error) {
	all := map[protowire.Number]field{}
	return all, m.each(func(f field) error {
		all[f.id] = f
		return nil
	})
}

// IsTrace reports whether a file that starts with these bytes is a trace. A trace starts like a text with a blank line.
func IsTrace(head []byte) bool {
	isControl := func(b byte) bool { return b < '\t' || b > '\r' && b < ' ' }
	if len(head) < 4 || head[0] != packetTag || head[1] == 0 && head[3] == 0 || !slices.ContainsFunc(head, isControl) {
		return false
	}
	packet, n := protowire.ConsumeBytes(head[1:])
	return n < 0 || message(packet).each(func(field) error { return nil }) == nil
}

// eachPacket visits the packets of a trace, one at a time, since a system trace may be larger than memory. It returns
// io.ErrUnexpectedEOF if the last is not whole.
func eachPacket(in *bufio.Reader, visit func(message) error) error {
	var packet bytes.Buffer
	for count := 1; ; count++ {
		tag, err := in.ReadByte()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		size, err := binary.ReadUvarint(in)
		if tag != packetTag || size > largestPacket {
			err = errMalformed
		}
		if err == nil {
			packet.Reset()
			_, err = io.CopyN(&packet, in, int64(size))
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return io.ErrUnexpectedEOF
		}
		if err == nil {
			err = visit(packet.Bytes())
		}
		if err != nil {
			return fmt.Errorf("packet %d: %w", count, err)
		}
	}
}

// eachCompressed visits the packets inside a field that holds them compressed.
func eachCompressed(f field, visit func(message) error) error {
	var inflated io.Reader
	if f.id == packetZstd {
		decoder, err := zstd.NewReader(bytes.NewReader(f.bytes), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(largestPacket))
		if err != nil {
			return err
		}
		defer decoder.Close()
		inflated = decoder
	} else {
		var err error
		if inflated, err = zlib.NewReader(bytes.NewReader(f.bytes)); err != nil {
			return errMalformed
		}
	}
	err := eachPacket(bufio.NewReader(inflated), visit)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		// The packet around them is whole, so this is damage and not the end of the file.
		return errMalformed
	}
	return err
}

// A snapshot is one moment on several clocks, in nanoseconds by their ids.
type snapshot map[uint64]int64

func readSnapshot(m message) (snapshot, error) {
	s := snapshot{}
	return s, m.each(func(f field) error {
		if f.id != snapshotClocks {
			return nil
		}
		clock, err := f.bytes.fields()
		// The clocks from sequenceClock on mean something else in each sequence.
		if id := clock[clockID].number; id < sequenceClock {
			s[id] = int64(clock[clockTimestamp].number)
		}
		return err
	})
}

// converter returns what takes a time from one clock to another by the last snapshot before it, or else the first. It
// returns nil if no snapshot has both.
func converter(snapshots []snapshot, from, to uint64) func(int64) int64 {
	var pairs [][2]int64
	for _, s := range snapshots {
		a, hasFrom := s[from]
		if b, hasTo := s[to]; hasFrom && hasTo {
			pairs = append(pairs, [2]int64{a, b})
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	slices.SortStableFunc(pairs, func(a, b [2]int64) int { return cmp.Compare(a[0], b[0]) })
	return func(time int64) int64 {
		i, exact := slices.BinarySearchFunc(pairs, time, func(pair [2]int64, time int64) int { return cmp.Compare(pair[0], time) })
		if !exact && i > 0 {
			i--
		}
		return time - pairs[i][0] + pairs[i][1]
	}
}
