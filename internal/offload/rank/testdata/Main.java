/** Each method whose line ends in "root" is one, and no other is. */
public class Main {
    enum Colour { RED }

    static class Box implements Comparable<Box> {
        private int value;

        Box(int value) { this.value = value; }
        int get() { return value; }
        void set(int value) { this.value = value; }
        boolean isOpen() { return true; }
        void onChange() {}
        void copy(Box other) { value = other.value; }
        int count(int[] items) { return items.length; }
        void remove() { throw new UnsupportedOperationException("box " + value); }
        int twice() { return 2 * value; } // root
        private int hidden(int n) { return n * value; } // root
        public int compareTo(Box other) { return value - other.value; } // root
    }

    static class Key {
        final int n;

        Key(int n) { this.n = n; }
        synchronized int locked() { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }
    }

    static class ByRemainder implements java.util.Comparator<Key> {
        public int compare(Key a, Key b) { return a.n % 9 - b.n % 9; }
    }

    static class Table {
        final int[] squares = new int[9];

        Table() { for (int i = 0; i < 9; i++) squares[i] = i * i; } // root
    }

    static final int[] MADE = madeOnce();

    static int[] madeOnce() { return new int[] {inner(1), 2}; } // root

    public static void main(String[] args) {
        Box box = new Box(args.length);
        box.set(box.get() + box.twice() + box.hidden(2) + Colour.values().length + new Table().squares[2]);
        Comparable<Box> bridged = box;
        System.out.println(bridged.compareTo(box) + MADE[0]);
        for (int i = 0; i < 3; i++) System.out.println(straight(i) + oneLoop(100000) + twoLoops(2) + recursive(5));
        System.out.println(overArray(new int[2]) + callsInLoop(10) + callsInLoop(30) + outer(1) + sorts(50) + locksItsOwn(4));
        if (args.length > 9) System.out.println(neverRun(3));
    }

    static int straight(int n) { return n + 1; } // root
    static int oneLoop(int n) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; } // root
    static int overArray(int[] a) { int s = 0; for (int i = 0; i < a.length; i++) s += a[i]; return s; } // root
    static int twoLoops(int n) { int s = 0; for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) s += j; return s; } // root
    static int neverRun(int n) { int s = 0; for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) s += inner(j); return s; } // root
    static int recursive(int n) { return n < 2 ? n : recursive(n - 1) + recursive(n - 2); } // root
    static int callsInLoop(int n) { int s = 0; for (int i = 0; i < n; i++) s += inner(i); return s; } // root
    static int outer(int n) { return inner(n) + 1; } // root
    static int sorts(int n) { // root
        Key[] keys = new Key[n];
        for (int i = 0; i < n; i++) keys[i] = new Key(i * 7 % n);
        java.util.Arrays.sort(keys, new ByRemainder());
        return keys[0].n;
    }
    static int locksItsOwn(int n) { return new Key(n).locked(); } // root
    static int inner(int n) { return n * n + n; }

    // Nothing calls these.
    static void deadAndBlocked() { System.out.println(inner(1) + deadCallee(2)); }
    static int deadCallee(int n) { int s = 0; for (int i = 0; i < n; i++) s += twoLoops(i); return s; } // root
    static int tree(int n) { int s = 0; for (int i = 0; i < n; i++) s += tree(i); return s; } // root
    static int ping(int n) { return n == 0 ? 0 : pong(n - 1); } // root
    static int pong(int n) { return n == 0 ? 1 : ping(n - 1); } // root
}
