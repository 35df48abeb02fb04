package offloading

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A grammar gives the forms of each $symbol. A form is picked evenly, so a repeated one is likelier. The first of each
// leads to no recursion.
var grammar = map[byte][]string{
	'v': {"a", "b", "c"},
	'f': {"next", "next", "left", "right"},
	'g': {"value", "other"},
	// a node
	'n': {"$v", "$v", "$v", "$v", "$v.$f", "$n.$f", "$n.$f", "Types.head", "($c ? $n : $n)", "$n.getNext()", "nodes[$i & 1]", "fresh($n, $n)"},
	// an int
	'i': {"n", "n", "$n.$g", "$n.$g", "$n.$g", "$n.data[n & 3]", "Types.total", "($i + $i)", "$n.doubled()"},
	// a condition
	'c': {"n > 2", "$n.flag", "$n == $n", "($i & 1) == 0"},
	// a statement
	's': {
		"$v = $n;", "$v = $n;", "$n.$f = $n;", "$n.$f = $n;", "$n.$g = $i;", "$n.$g++;", "n += $i;", "n += $i;",
		"$n.data = $n.data;", "$n.data[n & 3] = $i;", "nodes[n & 1] = $n;", "Types.head = $n;", "Types.total = $i;",
		"$n.setNext($n);", "n /= $i & 3;", "$v = $m($n, $n, $i, nodes);", "$v = $m($n, $n, $i, new Node[] {$n, $n});",
		"if ($c) { $s } else { $s }", "if ($c) return $n;", "for (int $k = 0; $l < 3; $l++) { $s $s }",
		"try { $s n /= $i & 1; $s } catch (ArithmeticException $k) { $s }",
	},
}

const (
	// Methods call only earlier ones of their group, which bounds the work.
	groupSize = 4
	maxDepth  = 4
)

type generator struct {
	*rand.Rand
	text          strings.Builder
	method, names int
}

// randomClass returns the source of the class state.Random, with a line for each method.
func randomClass(seed uint64, methods int) string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.text.WriteString(`package state;
class Random {
    static Node fresh(Node a, Node b) { Node c = new Node(); c.next = a; c.left = b; c.right = c; c.data = new int[4]; return c; }
    static Node leaf(Node a, Node b, int n, Node[] nodes) { return n % 2 == 0 ? a : b; }
`)
	for ; g.method < methods; g.method++ {
		fmt.Fprintf(&g.text, "    // offloadable\n    static Node m%d(Node a, Node b, int n, Node[] nodes) { Node c = a; ", g.method)
		g.expand(strings.Repeat("$s ", 1+g.IntN(5))+"$n.other = n; return $n; }\n", 0)
	}
	return g.text.String() + "}\n"
}

// expand also knows $m, a method to call; $k, a new variable; and $l, the last of those.
func (g *generator) expand(form string, depth int) {
	for {
		before, after, found := strings.Cut(form, "$")
		g.text.WriteString(before)
		if !found {
			return
		}
		form = after[1:]
		switch symbol, earlier := after[0], g.method%groupSize; {
		case symbol == 'm' && earlier == 0:
			g.text.WriteString("leaf")
		case symbol == 'm':
			fmt.Fprintf(&g.text, "m%d", g.method-1-g.IntN(earlier))
		case symbol == 'k':
			g.names++
			fallthrough
		case symbol == 'l':
			fmt.Fprintf(&g.text, "k%d", g.names)
		case depth >= maxDepth:
			g.expand(grammar[symbol][0], depth)
		default:
			g.expand(grammar[symbol][g.IntN(len(grammar[symbol]))], depth+1)
		}
	}
}
