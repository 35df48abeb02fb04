package state;

import java.util.Arrays;
import state.Types.*;

/** Arrays, statics, constants and enums. */
class Tables {
    // offloadable
    // reads: arg0
    // writes: none
    static int length(int[] values) { return values.length; }

    // offloadable
    // reads: arg0[] arg1
    // writes: none
    static int element(int[] values, int i) { return values[i & 3]; }

    // offloadable
    // reads: arg0[] arg1
    // writes: arg0[]
    static void setOne(int[] values, int i) { values[i & 3] = 0; }

    // offloadable
    // reads: arg0[][]
    // writes: none
    static int trace(int[][] rows) { int sum = 0; for (int i = 0; i < rows.length; i++) sum += rows[i][i]; return sum; }

    // offloadable
    // reads: arg0[].value
    // writes: none
    static int values(Node[] nodes) { int sum = 0; for (Node node : nodes) sum += node.value; return sum; }

    // offloadable
    // reads: Lstate/Types;->level:I
    // writes: none
    static int level() { return Types.level; }

    // offloadable
    // reads: arg0 Lstate/Types;->total:I
    // writes: Lstate/Types;->total:I
    static void count(int n) { Types.total += n; }

    // offloadable
    // reads: Lstate/Types;->head:Lstate/Node;.next.value
    // writes: none
    static int head() { return Types.head.next.value; }

    // offloadable
    // reads: arg0
    // writes: none
    static int prime(int i) { return Types.PRIMES[i]; }

    // offloadable
    // reads: arg0
    // writes: none
    static int square(int i) { return Types.SQUARES[i]; }

    // offloadable
    static void swapRows(int[][] rows) { int[] first = rows[0]; rows[0] = rows[2]; rows[2] = first; rows[0][1]++; }

    // offloadable
    static int aliasedRows(int[][] rows, int[] row, int i) { rows[i % 3] = row; return rows[0][0]++; }

    // offloadable
    static int aliasedArrays(int[] a, int[] b) { a[0] = 1; return b[0] + b[1]; }

    // offloadable
    static int[][] grid(int n, Node a) { int[][] grid = new int[n + 1][2]; grid[0] = a.data; grid[n][1]++; return grid; }

    // offloadable
    static int literalArray(Node a, Node b, int i) { Node[] both = {a, b}; return both[i & 1].value++; }

    // offloadable
    static int copiedNodes(Node[] nodes) { Node[] copy = new Node[3]; System.arraycopy(nodes, 0, copy, 0, 3); return copy[1].other++; }

    // offloadable
    static void copyInto(int[] from, int[] to) { System.arraycopy(from, 0, to, 1, 2); }

    // offloadable
    static int clonedNodes(Node[] nodes) { return nodes.clone()[2].value++ + Arrays.copyOf(nodes, 2)[0].other; }

    // offloadable
    static int filledNodes(Node[] nodes, Node a) { Arrays.fill(nodes, 0, 2, a); return nodes[1].left.value++; }

    // offloadable
    static void sortPart(int[] values) { Arrays.sort(values, 1, 4); }

    // offloadable
    static int hashRows(int[][] rows) { return Arrays.deepHashCode(rows); }

    // offloadable
    static String text(char[] chars, String s) { s.getChars(0, 1, chars, 2); return new String(chars); }

    // offloadable
    static void setLevel(boolean write) { if (write) Types.level = 3; }

    // offloadable
    static int throughStatic(Node a) { Types.head = a; return head(); }

    // offloadable
    static int aliasedStatic(Node a, Node b) { a.next = b; return Types.head.next.other++; }

    // offloadable
    static void push(int n) { Node made = new Node(); made.value = n; made.next = Types.head; Types.head = made; }

    // offloadable
    static int tally(int i) { return Types.COUNTS[i & 3]++; }

    // offloadable
    static int leaked(int i) { return Types.LEAKED[i & 3]; }

    // offloadable
    static int configured() { return Types.CONFIG.value; }

    // offloadable
    static int log(String line) { Types.LOG.add(line); return Types.LOG.size(); }

    // offloadable
    static Object numeral(String word) { return Types.NUMERALS.get(word); }

    // offloadable
    static int[] evens() { return Types.EVENS; }

    // offloadable
    static boolean isNil(Object[] all) { return all[0] == Types.NIL; }

    // may be blocked
    static int late() { return Late.LEVEL; }

    // offloadable
    static int shade(Colour colour, int n) { return colour.shade(n); }

    // offloadable
    static int choose(Colour colour) { switch (colour) { case RED: return 1; case BLUE: return 2; default: return 3; } }

    // offloadable
    static Colour following(Colour colour) { return Colour.values()[(colour.ordinal() + 1) % 3]; }

    // offloadable
    static String name(Colour colour) { return colour.name() + colour; }

    // offloadable
    static int use(Colour colour) { return colour.uses++ + Colour.GREEN.uses; }

    // offloadable
    static int useAll() { int sum = 0; for (Colour colour : Colour.values()) sum += colour.uses++; return sum; }

    // may be blocked
    static int useByName() { return Colour.valueOf("RED").uses++; }
}
