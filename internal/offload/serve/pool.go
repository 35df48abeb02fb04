package serve

import (
	"context"
	"sync"
	"sync/atomic"
)

// A pool lends workers in the order of asking, and replaces those that come back spent.
type pool struct {
	command []string
	logf    func(format string, args ...any)
	// idle has nil in place of a worker that did not start. The next borrower tries again.
	idle        chan *worker
	waiting     atomic.Int64
	mostWaiting int64
	starting    sync.WaitGroup
}

func (p *pool) borrow(ctx context.Context) (*worker, error) {
	defer p.waiting.Add(-1)
	if p.waiting.Add(1) > p.mostWaiting {
		return nil, errBusy
	}
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case w := <-p.idle:
		if w != nil && w.hasEnded(ctx) {
			p.logf("replacing a worker that does not answer (%s)", w.cmd.ProcessState)
			w = nil
		}
		if w == nil {
			w = p.start(ctx)
		}
		if w == nil {
			p.idle <- nil
			return nil, errNoWorker
		}
		return w, nil
	}
}

// giveBack takes nil to fill a place for the first time. The context is the server's.
func (p *pool) giveBack(ctx context.Context, w *worker) {
	if w != nil && !w.spent {
		p.idle <- w
		return
	}
	p.starting.Go(func() {
		if w != nil {
			w.stop()
		}
		p.idle <- p.start(ctx)
	})
}

func (p *pool) start(ctx context.Context) *worker {
	if ctx.Err() != nil {
		return nil
	}
	w, err := startWorker(ctx, p.command)
	if err != nil && ctx.Err() == nil {
		p.logf("cannot start a worker: %v", err)
	}
	return w
}

// close is for when no worker is lent.
func (p *pool) close() {
	p.starting.Wait()
	close(p.idle)
	for w := range p.idle {
		if w != nil {
			w.stop()
		}
	}
}
