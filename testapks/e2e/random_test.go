package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

// TestRandomMethods has what compilers rarely write: any control flow, in frames at each limit that are full of live
// values of every type.
func TestRandomMethods(t *testing.T) {
	const methods = 60
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
			g.line(".class public LMain;\n.super Ljava/lang/Object;\n.method public static main([Ljava/lang/String;)V\n.registers 6")
			for i := range methods * 8 {
				g.line("const v1, %d\nconst-wide v2, %dL\nconst-string v4, \"text\"", g.IntN(1000), g.IntN(1000))
				g.line(":a%d\ninvoke-static {v1, v2, v3, v4}, LMain;->m%d(IJLjava/lang/String;)I\n:b%[1]d\nmove-result v1", i, i/8)
				g.line(".catchall {:a%d .. :b%[1]d} :c%[1]d\n:c%[1]d\nsget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;", i)
				g.line("invoke-virtual {v0, v1}, Ljava/io/PrintStream;->println(I)V")
			}
			g.line("return-void\n.end method")
			for i := range methods {
				g.method(i)
			}
			source, dex := filepath.Join(t.TempDir(), "Main.smali"), filepath.Join(t.TempDir(), "classes.dex")
			if err := os.WriteFile(source, []byte(g.text.String()), 0o600); err != nil {
				t.Fatal(err)
			}
			testapks.Run(t, "smali", "assemble", "-o", dex, source)
			original := prepare(t, "-cp", dex, "Main")
			if err := original.Run(); err != nil {
				t.Fatalf("%v\n%.2000s", err, &original.stderr)
			}
			checkProgram(t, testapks.Program{Path: dex, Expected: original.stdout.String(), Stable: true}, everyForm...)
			if seed == 0 || testapks.Everything() {
				checkPrologues(t, testapks.Program{Path: dex, Expected: original.stdout.String(), Stable: true}, standIn(t))
			}
			var outs []string
			for _, options := range everyForm {
				out, _ := instrument(t, dex, options)
				outs = append(outs, out)
				checkRecovery(t, dex, out)
			}
			checkVerifiers(t, dex, outs...)
		})
	}
}

// A generator writes smali. In its methods v0 is a hash of all that happened, v1 is fuel, and v2 to v4 are scratch.
// Each other register keeps one type: i, o, or w for a pair.
type generator struct {
	*rand.Rand
	text   strings.Builder
	types  map[int]byte
	regs   []int
	blocks int
	labels int
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) method(index int) {
	frame := []int{10, 13, 14, 16, 17, 40, 252, 253, 254, 256, 259, 300}[index%12]
	mix := []string{"iow", "w", "o", "i", "iow"}[index%5]
	g.line(".method static m%d(IJLjava/lang/String;)I\n.registers %d\nmove/from16 v0, p0\nconst/16 v1, 40", index, frame)
	g.types, g.regs = map[int]byte{frame - 4: 'i', frame - 3: 'w', frame - 1: 'o'}, []int{frame - 4, frame - 3, frame - 1}
	for r := 5; r < frame-4; r++ {
		typ := mix[g.IntN(len(mix))]
		if typ == 'w' && r+1 == frame-4 {
			typ = 'i'
		}
		g.types[r], g.regs = typ, append(g.regs, r)
		if g.set(r); typ == 'w' {
			r++
		}
	}
	g.blocks = 3 + g.IntN(25)
	for b := range g.blocks {
		g.block(b)
	}
	g.line(":end")
	for _, r := range g.regs {
		g.hash(r)
	}
	g.line("return v0\n.end method")
}

func (g *generator) set(r int) {
	switch g.types[r] {
	case 'i':
		g.line("add-int/lit8 v2, v0, %d\nmove/16 v%d, v2", g.IntN(100), r)
	case 'w':
		g.line("const-wide v2, %dL\nmove-wide/16 v%d, v2", g.Int64(), r)
	default:
		g.line("const-string v2, \"s%d\"\nmove-object/16 v%d, v2", g.IntN(100), r)
	}
}

func (g *generator) hash(r int) {
	switch g.types[r] {
	case 'i':
		g.line("move/from16 v2, v%d", r)
	case 'w':
		g.line("move-wide/from16 v2, v%d\nconst/16 v4, 20\nushr-long/2addr v2, v4\nlong-to-int v2, v2", r)
	default:
		g.line("invoke-virtual/range {v%d .. v%[1]d}, Ljava/lang/String;->hashCode()I\nmove-result v2", r)
	}
	g.line("mul-int/lit8 v0, v0, 31\nadd-int/2addr v0, v2")
}

// bits leaves in v2 some bits of the hash, and stirs it.
func (g *generator) bits(mask int) {
	g.line("mul-int/lit16 v0, v0, 12345\nadd-int/lit8 v0, v0, 7\nushr-int/lit8 v2, v0, 20\nand-int/lit8 v2, v2, %d", mask)
}

func (g *generator) block(b int) {
	target := func() string { return fmt.Sprint(":b", g.IntN(g.blocks)) }
	g.line(":b%d\nadd-int/lit8 v1, v1, -1\nif-lez v1, :end", b)
	for range g.IntN(4) {
		g.labels++
		r := g.regs[g.IntN(len(g.regs))]
		if g.IntN(2) == 0 {
			g.line(".line %d", g.labels)
		}
		switch g.IntN(6) {
		case 0:
			g.set(r)
		case 1:
			g.hash(r)
		case 2: // may throw out of the method
			g.bits(31)
			g.line("div-int v2, v0, v2")
		case 3: // may throw to a block that is also jumped to
			g.bits(3)
			g.line(":s%d\ndiv-int v2, v0, v2\nrem-int v2, v0, v1\n:e%[1]d", g.labels)
			g.line(".catch Ljava/lang/%s; {:s%d .. :e%[2]d} %s", []string{"ArithmeticException", "Error", "Throwable"}[g.IntN(3)], g.labels, target())
		case 4: // may throw under a lock
			g.bits(3)
			g.line("const-class v4, LMain;\nmonitor-enter v4\n:s%d\ndiv-int v2, v0, v2\nmonitor-exit v4\n:e%[1]d\ngoto :n%[1]d", g.labels)
			g.line(":h%d\nmove-exception v3\nmonitor-exit v4\n:f%[1]d\ngoto %s\n:n%[1]d", g.labels, target())
			g.line(".catchall {:s%d .. :e%[1]d} :h%[1]d\n.catchall {:h%[1]d .. :f%[1]d} :h%[1]d", g.labels)
		default: // relies on the verifier's narrowing
			g.line("const-string v2, \"x\"\ninvoke-static {v2}, Ljava/util/Objects;->requireNonNull(Ljava/lang/Object;)Ljava/lang/Object;")
			g.line("move-result-object v2\nmove-object v3, v2\ninstance-of v4, v3, Ljava/lang/String;\nif-eqz v4, %s", target())
			g.line("invoke-virtual {v2}, Ljava/lang/String;->length()I")
		}
	}
	switch g.bits(3); g.IntN(6) {
	case 0:
		g.line("goto %s", target())
	case 1, 2, 3:
		g.line("if-eqz v2, %s", target())
	case 4:
		g.line("packed-switch v2, :t%d\ngoto :b%[1]dx\n:t%[1]d\n.packed-switch 0\n%s\n%s\n%s\n.end packed-switch\n:b%[1]dx", b, target(), target(), target())
	}
}
