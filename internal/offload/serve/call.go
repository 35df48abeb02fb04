package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"
)

var errGone = errors.New("the client has gone")

// A call is one connection, from its hello to its reply.
type call struct {
	server *Server
	// ctx ends when the connection is dropped, and its cause says why.
	ctx     context.Context
	peer    *peer
	session session
	memory  share
	// subject begins its line in the log.
	subject string
}

func (s *Server) admit(conn net.Conn) *call {
	ctx, cancel := context.WithCancelCause(s.life)
	p := &peer{conn: conn, host: hostOf(conn), drop: cancel, limits: &s.limits}
	context.AfterFunc(ctx, func() { _ = conn.Close() }) // A reply that was lost has been logged.
	p.startClock()
	s.strangers.enter(p)
	return &call{
		server: s, ctx: ctx, peer: p, memory: share{all: s.buffered}, subject: conn.RemoteAddr().String(),
		session: session{peer: p, secret: s.options.Secret, limit: s.options.MaxMessage},
	}
}

func (c *call) serve() {
	defer c.peer.drop(nil)
	defer c.server.strangers.leave(c.peer)
	defer c.server.transfers.leave(c.peer)
	outcome, err := c.answer()
	c.memory.release()
	if err != nil {
		outcome = c.describe(err)
	}
	c.server.logf("%s: %s", c.subject, outcome)
	if reason, ok := errors.AsType[refusal](err); ok {
		c.server.strangers.leave(c.peer)
		if c.send(c.session.reply(pack(kindRefusal, 0, []byte(reason), false))) != nil {
			return
		}
	} else if !errors.Is(err, errVersion) {
		return
	}
	// To close with bytes unread would reset the connection, and the client might not see the reason.
	if tcp, ok := c.peer.conn.(*net.TCPConn); ok && tcp.CloseWrite() == nil {
		_, _ = io.CopyN(io.Discard, c.peer, int64(c.session.limit)+2*tagSize) // It has its answer.
	}
}

func (c *call) describe(err error) string {
	switch {
	case c.server.life.Err() != nil:
		return "the server is stopping"
	case c.ctx.Err() != nil:
		return context.Cause(c.ctx).Error()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return "too slow"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.As(err, new(*net.OpError)):
		return errGone.Error()
	}
	return err.Error()
}

// answer returns the log's words for a result that it has sent.
func (c *call) answer() (string, error) {
	request, body, err := c.receive()
	if err != nil {
		return "", err
	}
	result, took, err := c.run(request, body)
	if err != nil {
		return "", err
	}
	c.memory.release()
	h, packed := pack(kindResult, uint64(took), result, request.Flags&mayDeflate != 0)
	if !c.memory.reserve(len(packed)) {
		return "", errBusy
	}
	if err := c.send(c.session.reply(h, packed)); err != nil {
		return "", err
	}
	return fmt.Sprintf("ran in %v, %d bytes in, %d out", took.Round(100*time.Microsecond), request.Length, h.Length), nil
}

func (c *call) receive() (head, [][]byte, error) {
	s := c.server
	if err := c.session.greet(s.plan.Build[:]); err != nil {
		return head{}, nil, err
	}
	// A hello can be replayed, so only the head shows that this peer has the secret.
	h, err := c.session.readHead()
	if err != nil {
		return h, nil, err
	}
	if h.Value >= uint64(len(s.plan.Methods)) {
		return h, nil, errNotPlanned
	}
	c.subject += " " + s.plan.Methods[h.Value].Name
	if reason, ok := s.refused[int(h.Value)]; ok {
		return h, nil, reason
	}
	s.strangers.leave(c.peer)
	s.transfers.enter(c.peer)
	defer s.transfers.leave(c.peer)
	c.peer.startClock()
	body, err := c.session.readBody(h, c.memory.reserve)
	return h, body, err
}

func (c *call) run(h head, body [][]byte) ([]byte, time.Duration, error) {
	s := c.server
	defer c.watchClient()()
	w, err := s.pool.borrow(c.ctx)
	if err != nil {
		return nil, 0, err
	}
	defer s.pool.giveBack(s.life, w)
	request, err := unpack(h, body)
	if err != nil {
		return nil, 0, err
	}
	a, took, err := s.runLimited(c.ctx, w, order{orderCall, uint32(h.Value), request})
	switch {
	case err != nil:
		return nil, 0, err
	case a.status == answerNoLibrary:
		return nil, 0, noLibrary(a)
	case a.status != answerDone:
		return nil, 0, refusal("server: " + a.reason())
	}
	return a.body, took, nil
}

// watchClient drops the connection if the client closes it or sends more, until stop returns.
func (c *call) watchClient() (stop func()) {
	conn, done := c.peer.conn, make(chan struct{})
	_ = conn.SetDeadline(time.Time{}) // These fail only on a closed connection, and so does the read.
	go func() {
		defer close(done)
		if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
			c.peer.drop(errGone)
		}
	}()
	return func() {
		_ = conn.SetReadDeadline(time.Now())
		<-done
	}
}

func (c *call) send(frame []byte) error {
	c.server.transfers.enter(c.peer)
	c.peer.startClock()
	_, err := c.peer.Write(frame)
	return err
}
