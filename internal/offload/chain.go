package offload

import "github.com/dexwright/dexwright/internal/callgraph"

// Chain returns the names along a blocked method's shortest chain, from its callee to the cause.
func (p *Plan) Chain(m *callgraph.Method) []string {
	var names []string
	b := p.Verdicts[m.ID].Block
	for ; b.Next != nil; b = p.Verdicts[b.Next.ID].Block {
		names = append(names, b.Next.Name)
	}
	return append(names, b.Cause)
}
