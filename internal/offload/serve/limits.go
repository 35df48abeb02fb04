package serve

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// limits holds what docs/serve.md lists under that name.
type limits struct {
	strangers, transfers, waiting int
	// buffered counts messages of the largest size.
	buffered int64
	patience time.Duration
	// slowest is in bytes a second.
	slowest int
}

var usualLimits = limits{strangers: 512, transfers: 256, waiting: 128, buffered: 32, patience: 10 * time.Second, slowest: 16 << 10}

var errCrowded = errors.New("closed to make room")

// A lobby holds the connections for which the server is waiting. When it is full it closes an old one and admits the
// new one: if it turned the new one away, idle peers could keep everyone out.
type lobby struct {
	size  int
	mutex sync.Mutex
	peers []*peer // oldest first
}

func (l *lobby) enter(p *peer) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.peers = append(l.peers, p)
	if len(l.peers) <= l.size {
		return
	}
	counts, most := map[netip.Addr]int{}, 0
	for _, other := range l.peers {
		counts[other.host]++
		most = max(most, counts[other.host])
	}
	i := slices.IndexFunc(l.peers, func(other *peer) bool { return counts[other.host] == most })
	l.peers[i].drop(errCrowded)
	l.peers = slices.Delete(l.peers, i, i+1)
}

func (l *lobby) leave(p *peer) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.peers = slices.DeleteFunc(l.peers, func(other *peer) bool { return other == p })
}

// A peer is a connection whose deadline moves on with each byte, so that a trickle runs out of time and a long
// message does not.
type peer struct {
	conn net.Conn
	host netip.Addr
	// drop closes the connection, and ends its call.
	drop func(why error)

	limits   *limits
	deadline time.Time
}

// hostOf takes an IPv6 network of 64 bits for one host, since that is what one is given.
func hostOf(conn net.Conn) netip.Addr {
	tcp, _ := conn.RemoteAddr().(*net.TCPAddr)
	host := tcp.AddrPort().Addr().Unmap()
	if host.Is6() {
		return netip.PrefixFrom(host, 64).Masked().Addr()
	}
	return host
}

func (p *peer) startClock() { p.deadline = time.Now().Add(p.limits.patience) }

func (p *peer) paced(move func([]byte) (int, error), data []byte) (int, error) {
	if err := p.conn.SetDeadline(p.deadline); err != nil {
		return 0, err
	}
	n, err := move(data)
	p.deadline = p.deadline.Add(time.Duration(n) * time.Second / time.Duration(p.limits.slowest))
	return n, err
}

func (p *peer) Read(data []byte) (int, error) { return p.paced(p.conn.Read, data) }

func (p *peer) Write(data []byte) (written int, err error) {
	for piece := range slices.Chunk(data, 64<<10) {
		n, err := p.paced(p.conn.Write, piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

// A share is one connection's part of the bytes that the server may hold.
type share struct {
	all  *semaphore.Weighted
	held int64
}

func (s *share) reserve(n int) bool {
	if !s.all.TryAcquire(int64(n)) {
		return false
	}
	s.held += int64(n)
	return true
}

func (s *share) release() {
	s.all.Release(s.held)
	s.held = 0
}
