package pass

import (
	"fmt"

	"github.com/dexwright/dexwright/elfarm"
)

// checkGlobals refuses native code that uses a global which may change after its library is loaded, since the server's
// build of the library has its own.
func checkGlobals(n *elfarm.Native, all *elfarm.Result) error {
	for _, written := range n.Writes.Globals {
		if written.Library != "" {
			return fmt.Errorf("the native code of %s writes the global %s", n.Method, nameOf(written))
		}
	}
	for _, read := range n.Reads.Globals {
		for i := 0; i < len(all.Natives) && read.Library != ""; i++ {
			if other := &all.Natives[i]; mayWrite(other, read) {
				return fmt.Errorf("the native code of %s reads the global %s, which %s may write", n.Method, nameOf(read), other.Method)
			}
		}
	}
	return nil
}

// mayWrite takes two globals of a library for parts of one array, unless their symbols tell them apart.
func mayWrite(n *elfarm.Native, g elfarm.Global) bool {
	for _, written := range n.Writes.Globals {
		if written.Library == g.Library && (written.Symbol == g.Symbol || written.Symbol == "" || g.Symbol == "") {
			return true
		}
	}
	return n.Library == g.Library && (n.Writes.Unknown || n.Unresolved > 0 || n.Limited)
}

func nameOf(g elfarm.Global) string {
	if g.Symbol != "" {
		return g.Symbol + " of " + g.Library
	}
	return fmt.Sprintf("%s+%#x", g.Library, g.Address)
}
