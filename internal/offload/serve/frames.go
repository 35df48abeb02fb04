package serve

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
)

// docs/serve.md has the protocol, and Frames.java the client's side.
const (
	magic   = "DXWO"
	version = 1

	nonceSize = 16
	tagSize   = sha256.Size
	headSize  = 18
)

// A greeting's status.
const (
	goOn = iota
	otherBuild
	wrongSecret
	otherVersion
)

// A head's kind.
const (
	kindRequest = iota + 1
	kindResult
	kindRefusal
)

// A head's flags.
const (
	deflated = 1 << iota
	mayDeflate
)

var (
	errProtocol = errors.New("not this protocol")
	errVersion  = errors.New("another protocol version")
	errSecret   = errors.New("wrong secret")
	errBuild    = errors.New("another build")
	errTag      = errors.New("altered or replayed request")
)

// A refusal is a reason that the client is told.
type refusal string

func (r refusal) Error() string { return string(r) }

// A client gives up on a method whose refusal begins with this.
const forGood = "refused: "

const (
	errBusy       refusal = "server busy"
	errTooLarge   refusal = "request too large"
	errMalformed  refusal = "server: malformed request"
	errNotPlanned refusal = forGood + "method not planned"
)

// A head precedes the body of a request or a reply.
type head struct {
	Kind, Flags      uint8
	Value            uint64
	Length, Inflated uint32
}

func (h head) bytes() []byte {
	data, _ := binary.Append(nil, binary.BigEndian, h) // Its size is fixed.
	return data
}

// A session is the server's side of one connection's frames.
type session struct {
	peer   io.ReadWriter
	secret []byte
	// limit is the size of the largest body.
	limit uint32
	// nonces has the client's, then the server's.
	nonces [2 * nonceSize]byte
}

func (s *session) tag(letter byte, parts ...[]byte) []byte {
	mac := hmac.New(sha256.New, s.secret)
	mac.Write([]byte{letter})
	mac.Write(s.nonces[:])
	for _, part := range parts {
		mac.Write(part)
	}
	return mac.Sum(nil)
}

func (s *session) read(n int) ([]byte, error) {
	data := make([]byte, n)
	_, err := io.ReadFull(s.peer, data)
	return data, err
}

// expectTag returns mismatch unless the next bytes are the tag of the parts.
func (s *session) expectTag(mismatch error, letter byte, parts ...[]byte) error {
	got, err := s.read(tagSize)
	if err == nil && !hmac.Equal(got, s.tag(letter, parts...)) {
		return mismatch
	}
	return err
}

// greet answers the hello. It returns nil if the client may send a request.
func (s *session) greet(build []byte) error {
	start, err := s.read(len(magic) + 1)
	switch {
	case err != nil:
		return err
	case string(start[:len(magic)]) != magic:
		return errProtocol
	case start[len(magic)] != version:
		return s.turnAway(otherVersion, errVersion)
	}
	rest, err := s.read(nonceSize + sha256.Size)
	if err != nil {
		return err
	}
	if err := s.expectTag(errSecret, 'h', start, rest); errors.Is(err, errSecret) {
		return s.turnAway(wrongSecret, err)
	} else if err != nil {
		return err
	}
	copy(s.nonces[:], rest[:nonceSize])
	_, _ = rand.Read(s.nonces[nonceSize:]) // It never fails.
	status, verdict := byte(goOn), error(nil)
	if digest := sha256.Sum256(build); !bytes.Equal(rest[nonceSize:], digest[:]) {
		status, verdict = otherBuild, errBuild
	}
	fields := greeting(status, s.nonces[nonceSize:], s.limit)
	if _, err := s.peer.Write(append(fields, s.tag('g', fields)...)); err != nil {
		return err
	}
	return verdict
}

func greeting(status byte, nonce []byte, limit uint32) []byte {
	return binary.BigEndian.AppendUint32(slices.Concat([]byte(magic), []byte{version, status}, nonce), limit)
}

// turnAway sends no tag, with which a stranger could try guesses at the secret.
func (s *session) turnAway(status byte, why error) error {
	_, _ = s.peer.Write(append(greeting(status, make([]byte, nonceSize), 0), make([]byte, tagSize)...)) // why says more.
	return why
}

func (s *session) readHead() (h head, err error) {
	data, err := s.read(headSize)
	if err == nil {
		err = s.expectTag(errTag, 'q', data)
	}
	if err == nil {
		_, err = binary.Decode(data, binary.BigEndian, &h)
	}
	switch {
	case err != nil:
		return h, err
	case h.Length > s.limit || h.Inflated > s.limit:
		return h, errTooLarge
	case h.Kind != kindRequest, h.Flags&^(deflated|mayDeflate) != 0, h.Flags&deflated == 0 && h.Length != h.Inflated:
		return h, errMalformed
	}
	return h, nil
}

// readBody takes memory in pieces, each after asking reserve, so that a head alone holds little.
func (s *session) readBody(h head, reserve func(n int) bool) ([][]byte, error) {
	const pieceSize = 64 << 10
	parts := [][]byte{h.bytes()}
	for left := int(h.Length); left > 0; left -= pieceSize {
		if !reserve(min(left, pieceSize)) {
			return nil, errBusy
		}
		piece, err := s.read(min(left, pieceSize))
		if err != nil {
			return nil, err
		}
		parts = append(parts, piece)
	}
	if err := s.expectTag(errTag, 'Q', parts...); err != nil {
		return nil, err
	}
	return parts[1:], nil
}

// unpack returns the request that an authentic body holds.
func unpack(h head, pieces [][]byte) ([]byte, error) {
	body := slices.Concat(pieces...)
	if h.Flags&deflated == 0 {
		return body, nil
	}
	packed := bytes.NewReader(body)
	r, err := zlib.NewReader(packed)
	if err != nil {
		return nil, errMalformed
	}
	plain := make([]byte, h.Inflated)
	if _, err := io.ReadFull(r, plain); err != nil {
		return nil, errMalformed
	}
	if extra, err := io.CopyN(io.Discard, r, 1); extra > 0 || !errors.Is(err, io.EOF) || packed.Len() > 0 {
		return nil, errMalformed
	}
	return plain, nil
}

// pack returns a reply's head and body. The body is deflated only if that makes it shorter.
func pack(kind uint8, nanos uint64, body []byte, deflate bool) (head, []byte) {
	h := head{Kind: kind, Value: nanos, Inflated: uint32(len(body))}
	if deflate {
		var packed bytes.Buffer
		w := zlib.NewWriter(&packed)
		if _, err := w.Write(body); err == nil && w.Close() == nil && packed.Len() < len(body) {
			h.Flags, body = deflated, packed.Bytes()
		}
	}
	h.Length = uint32(len(body))
	return h, body
}

// reply returns the whole frame, so that a small one leaves as one packet.
func (s *session) reply(h head, body []byte) []byte {
	fields := h.bytes()
	return slices.Concat(fields, s.tag('r', fields), body, s.tag('R', fields, body))
}
