package rewrite_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/rewrite"
)

// This pass makes a method yield to other threads each time that it is about to create an array.
func Example() {
	yield := rewrite.Pass{Name: "yield", Run: func(e *rewrite.Editor) error {
		for at, in := range e.Graph().Code.Insns {
			if in.Op == dexfmt.NewArray {
				method := e.Class().Pool.AddMethod("Ljava/lang/Thread;", "yield", "V")
				e.Before(dexfmt.Label(at), dexfmt.Insn{Op: dexfmt.InvokeStatic, Ref: uint32(method)})
			}
		}
		return nil
	}}

	app, err := apk.Open("../testapks/sample/sample.apk")
	if err != nil {
		log.Fatal(err)
	}
	defer app.Close()
	result, err := rewrite.Run(context.Background(), app, os.DevNull, rewrite.Options{Passes: []rewrite.Pass{yield}, Include: []string{"**.Primes"}})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("rewrote %d of %d methods\n", result.Rewritten, result.Methods)
	// Output: rewrote 2 of 42 methods
}
