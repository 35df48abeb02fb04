package remote

import (
	"net"
	"sync"
)

// The directions of an exchange.
const (
	Up = iota
	Down
)

// An Action is what a fault does to the bytes from its place on.
type Action int

// The actions.
const (
	Pass    Action = iota
	Cut            // send Instead, and close both connections
	Reset          // close them with a TCP reset
	Flip           // change one bit of the first byte
	Silence        // swallow them, and keep the connections open
)

// A Fault befalls an exchange when At bytes have passed in one direction, and another is about to.
type Fault struct {
	Action        Action
	Direction, At int
	Instead       []byte
	// Before is called first, if it is set.
	Before func()
}

// An Exchange is what came from each side of one connection.
type Exchange struct {
	Bytes  [2][]byte
	Struck bool // the fault's place was reached
}

// A Proxy forwards connections on loopback.
type Proxy struct {
	Address string

	listener net.Listener
	mu       sync.Mutex
	idle     sync.Cond
	open     int
	target   string
	fault    Fault
	done     []Exchange
}

// NewProxy listens on a free port.
func NewProxy(target string) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Proxy{Address: listener.Addr().String(), listener: listener, target: target}
	p.idle.L = &p.mu
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.mu.Lock()
			p.open++
			go p.forward(client.(*net.TCPConn), p.target, p.fault)
			p.mu.Unlock()
		}
	}()
	return p, nil
}

// Close stops listening.
func (p *Proxy) Close() { _ = p.listener.Close() }

// Set gives the fault of the connections to come.
func (p *Proxy) Set(f Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fault = f
}

// Take waits for the open connections to end, and returns the exchanges since it was last called.
func (p *Proxy) Take() (done []Exchange) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.open > 0 {
		p.idle.Wait()
	}
	done, p.done = p.done, nil
	return done
}

func (p *Proxy) forward(client *net.TCPConn, target string, f Fault) {
	var e Exchange
	if server, err := net.Dial("tcp", target); err == nil {
		var both sync.WaitGroup
		both.Go(func() { e.pump(Up, client, server.(*net.TCPConn), f) })
		both.Go(func() { e.pump(Down, server.(*net.TCPConn), client, f) })
		both.Wait()
		_ = server.Close()
	}
	_ = client.Close()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done = append(p.done, e)
	p.open--
	p.idle.Broadcast()
}

func (e *Exchange) pump(direction int, from, to *net.TCPConn, f Fault) {
	silent := false
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		chunk, at := buffer[:n], f.At-len(e.Bytes[direction])
		e.Bytes[direction] = append(e.Bytes[direction], chunk...)
		if direction == f.Direction && at >= 0 && at < n {
			e.Struck = true
			_, _ = to.Write(chunk[:at])
			chunk = chunk[at:]
			if f.Before != nil {
				f.Before()
			}
			switch f.Action {
			case Pass:
			case Flip:
				chunk[0] ^= 1 << (f.At % 8)
			case Silence:
				silent = true
			case Reset:
				_, _ = to.SetLinger(0), from.SetLinger(0)
				fallthrough
			case Cut:
				_, _ = to.Write(f.Instead)
				_, _ = to.Close(), from.Close()
				return
			}
		}
		if !silent {
			_, _ = to.Write(chunk)
		}
		if err != nil {
			// The client's end always passes, or nothing would end a silent exchange.
			if !silent || direction == Up {
				_ = to.CloseWrite()
			}
			return
		}
	}
}
