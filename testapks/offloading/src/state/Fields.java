package state;

import state.Types.*;

/** Fields, aliases, and objects that are made inside. */
class Fields {
    // offloadable
    // reads: arg3.other
    // writes: none
    static int unreadArguments(Node a, int n, double d, Node b) { return b.other; }

    // offloadable
    // reads: arg0 arg1
    // writes: none
    static boolean same(Node a, Node b) { return a == b; }

    // offloadable
    // reads: arg0.left
    // writes: none
    static Node child(Node a) { return a.left; }

    // offloadable
    // reads: arg0.next.value
    // writes: none
    static int throughAccessors(Node a) { return a.self().getNext().doubled(); }

    // offloadable
    // reads: arg0.value arg1.value arg2
    // writes: none
    static int either(Node a, Node b, boolean first) { return (first ? a : b).value; }

    // offloadable
    // reads: arg0
    // writes: none
    static int ownObject(int n) { Node a = new Node(); a.value = n; return a.doubled(); }

    // offloadable
    // reads: arg0.value arg1
    // writes: arg0.value
    static void conditional(Node a, boolean write) { if (write) a.value = 1; }

    // offloadable
    // reads: arg0.flag arg0.next arg1
    // writes: arg0.next
    static void link(Node a, Node b) { if (a.flag) a.setNext(b); }

    // offloadable
    static void overwrite(Node a) { a.value = 7; }

    // offloadable
    static void writeAfterDividing(Node a, int n) { a.value = 100 / (n & 1); }

    // offloadable
    static void failHalfway(Node a, Node b, int n) { a.value = 1; a.data[n] = 2; b.other = 3; }

    // offloadable
    static void throwOwn(Node a) throws Failure { a.value++; if (a.flag) throw new Failure(a.next); a.other = 0; }

    // offloadable
    static int catchOwn(Node a) { try { throwOwn(a); return 0; } catch (Failure e) { return e.at.other++; } }

    // offloadable
    static int inHandler(Node a, Node b, int n) {
        Node c = a; try { c = b; n = 1 / (n & 1); c = null; return n; }
        catch (ArithmeticException e) { return c.value; }
    }

    // offloadable
    static void inFinally(Node a, int n) { try { a.data[n]++; } finally { a.left.other = n; } }

    // offloadable
    static int aliasedValue(Node a, Node b) { a.value = 5; return b.value; }

    // offloadable
    static int aliasedLink(Node a, Node b, Node c) { a.next = b; return c.next.value; }

    // offloadable
    static void aliasedWrite(Node a, Node b, Node c) { a.next = b; c.next.other = 9; }

    // offloadable
    static int aliasedDeeply(Node a, Node b) { a.left.next = b.right; return b.next.next.data[1]; }

    // offloadable
    static int aliasedByCallee(Node a, Node b, Node c) { a.setNext(b); return c.nested(); }

    // offloadable
    static int aliasedByCaller(Node a, Node b) { return aliasedLink(a, b.left, a); }

    // offloadable
    static int aliasedLater(Node a, Node b, Node c) {
        int sum = 0; for (int i = 0; i < 2; i++) { sum += c.left.other; a.left = b; } return sum;
    }

    // offloadable
    static void writeThenCut(Node a) { a.next.value = 3; a.next = null; }

    // offloadable
    static void cutThenWrite(Node a) { Node old = a.next; a.next = a.left; old.value = 3; a.next.other = 4; }

    // offloadable
    static void swap(Node a, Node b) { Node t = a.left; a.left = b.right; b.right = t; a.left.value += b.right.other; }

    // offloadable
    static int rotate(Node a, Node b, Node c, int n) { while (n-- > 0) { Node t = a; a = b; b = c; c = t; } return a.value++; }

    // offloadable
    static int walk(Node a, int n) { for (int i = 0; i < 3 * n; i++) a = a.flag ? a.left : a.right; return a.other++; }

    // offloadable
    static int cycle(Node a) {
        Node slow = a, fast = a.next;
        int n = 0;
        for (; slow != fast; n++) { slow = slow.next; fast = fast.next.next; }
        return n;
    }

    // offloadable
    static int far(Node a) { return a.next.left.right.next.left.right.next.left.right.next.data[0]++; }

    // offloadable
    static void storeMade(Node a) {
        Node made = new Node(); made.next = a.next; made.left = made; made.data = new int[] {a.value}; a.next = made;
    }

    // offloadable
    static int readThroughMade(Node a) { Node made = new Node(); made.next = a; return made.next.left.value; }

    // offloadable
    static void writeThroughMade(Node a) { Node made = new Node(); made.setNext(a); made.getNext().other++; }

    // offloadable
    static int madeThenAliased(Node a, Node b, Node c) {
        Node made = new Node(); made.left = c; a.next = made; return b.next.left.other++;
    }

    // offloadable
    static Node wrap(Node a) { Node made = new Node(); made.right = a; return made; }

    // offloadable
    static int unwrap(Node a, Node b) { return wrap(a).right.value + wrap(wrap(b)).right.right.other++; }

    // offloadable
    static int payload(Node a) {
        Object o = a.payload; return o instanceof Node ? ((Node) o).value++ : o instanceof int[] ? ((int[]) o)[0]++ : ((String) o).length();
    }

    // offloadable
    static int sum(Link list) { int sum = 0; for (; list != null; list = list.next) sum += list.value; return sum; }

    // offloadable
    static Link reverse(Link list) {
        Link done = null;
        while (list != null) { Link rest = list.next; list.next = done; done = list; list = rest; }
        return done;
    }

    // offloadable
    static void append(Link list, Link tail) { while (list.next != null) list = list.next; list.next = tail; }

    // offloadable
    static int appendAndSum(Link list, Link tail) { append(list, tail); return sum(list); }

    // offloadable
    static Link merge(Link a, Link b) {
        if (a == null || b == null) return a == null ? b : a;
        if (a.value > b.value) return merge(b, a);
        a.next = merge(a.next, b);
        return a;
    }

    // offloadable
    static int measure(Tree tree) { return tree == null ? 0 : (tree.size = 1 + measure(tree.low) + measure(tree.high)); }

    // offloadable
    static Tree insert(Tree tree, int key) {
        if (tree == null) { tree = new Tree(); tree.key = key; }
        else if (key * 200 < tree.key) tree.low = insert(tree.low, key);
        else tree.high = insert(tree.high, key);
        return tree;
    }

    // offloadable
    static int even(Tree tree) { return tree == null ? 0 : tree.key + odd(tree.low); }

    static int odd(Tree tree) { return tree == null ? 0 : tree.size++ + even(tree.high); }

    // offloadable
    static int size(Shape shape) { return shape.twice(); }

    // offloadable
    static void grow(Shape shape) { shape.grow(); }

    // offloadable
    static int narrow(Shape shape) {
        return shape instanceof Oblong ? ((Oblong) shape).id - shape.id : shape instanceof Group ? 1 : 2;
    }

    // offloadable
    static String className(Shape shape) { return shape.getClass().getName(); }

    // offloadable
    static Key copy(Key key) throws CloneNotSupportedException { return key.copy(); }

    // offloadable
    static int apply(java.util.function.IntUnaryOperator f, int n) { return f.applyAsInt(n); }

    // offloadable
    static int capture(Node a) { Sized sized = () -> a.left.value++; return sized.twice(); }

    // offloadable
    static Square cast(Shape shape) { return (Square) shape; }

    // offloadable
    static boolean isSized(Shape shape, Object o) { return o instanceof Sized || o instanceof Node || (Object) shape instanceof Sized; }

    // offloadable
    static void storeChecked(Node[] nodes, Object o) { ((Object[]) nodes)[0] = o; }

    // offloadable
    static long manyArguments(long a, Node b, double c, Node d, int e, Node f) { return range(e, f, a, d, c, b); }

    static long range(int e, Node f, long a, Node d, double c, Node b) { return f.value + d.wide++ + b.other + a + (long) c; }

    // offloadable
    static int ownLock(Node a) { synchronized (new int[0]) { return a.value; } }

    // offloadable
    static int rethrown(Node a) { try { try { throwOwn(a); } finally { a.wide++; } } catch (Exception e) { ((Failure) e).at.value++; } return 0; }
}
