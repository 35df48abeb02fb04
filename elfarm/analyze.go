package elfarm

import (
	"context"
	"errors"
)

// Analyze finds the native methods of libraries that share an ABI, and what each can reach. The declarations may be
// empty, as for a library without its app.
func Analyze(ctx context.Context, libraries []Library, declarations []Declaration) (*Result, error) {
	return nil, errors.ErrUnsupported
}
