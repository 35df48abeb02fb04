package state;

import java.util.*;

/** Final statics that look constant, and are changed in a roundabout way. */
class Constants {
    static final int[] FILLED = new int[2], COPIED = new int[2], PASSED = new int[2], KEPT = new int[2], LISTED = new int[2];
    static final int[] CAPTURED = new int[2], WRAPPED = new int[2], THROWN = new int[2], INNER = new int[2], PATCHED = new int[2];
    static final int[][] ROWS = {{1, 2}, {3, 4}}, OUTER = {INNER};
    static final Node[] NODES = {new Node()};
    static final Node CHAIN = new Node(), SINGLETON = new Node();
    static final Map<String, int[]> BY_NAME = new TreeMap<>(), VIEW = Collections.unmodifiableMap(BY_NAME);
    static final Map<String, Integer> BY_ENTRY = new TreeMap<>();
    static final StringBuilder TEXT = new StringBuilder("a");
    /** The initialiser reads something that changes. */
    static final int[] SCALED = {Types.level};

    static int[] alias = new int[2];
    static final int[] ALIASED = alias;

    static {
        CHAIN.next = new Node();
        BY_NAME.put("a", new int[2]);
        BY_ENTRY.put("a", 1);
    }

    static class Patch {
        static { PATCHED[0] = 7; }

        static void apply() {}
    }

    static class Base { static int shared; }

    static class Derived extends Base {}

    @SuppressWarnings("serial")
    static class Carrier extends RuntimeException { int[] load; }

    static void store(int[] table, int n) { table[0] = n; }

    static void change(int n) {
        Arrays.fill(FILLED, n);
        System.arraycopy(FILLED, 0, COPIED, 0, 1);
        store(PASSED, n);
        Node holder = new Node();
        holder.data = KEPT;
        holder.self().data[0] = n;
        Collections.singletonList(LISTED).get(0)[0] = n;
        int[] captured = CAPTURED;
        Runnable later = () -> captured[0] = n;
        later.run();
        java.nio.IntBuffer.wrap(WRAPPED).put(n);
        try {
            Carrier carrier = new Carrier();
            carrier.load = THROWN;
            throw carrier;
        } catch (Carrier e) {
            e.load[0] = n;
        }
        OUTER[0][0] = n;
        Patch.apply();
        ROWS[1][0] = n;
        for (Node node : NODES) node.value = n;
        CHAIN.getNext().value = n;
        SINGLETON.add(0, n - SINGLETON.wide);
        BY_NAME.get("a")[0] = n;
        for (Map.Entry<String, Integer> e : BY_ENTRY.entrySet()) e.setValue(n);
        TEXT.setCharAt(0, (char) n);
        alias[0] = n;
        Derived.shared = n;
    }

    // offloadable
    static int filled() { return FILLED[0]; }

    // offloadable
    static int copied() { return COPIED[0]; }

    // offloadable
    static int passed() { return PASSED[0]; }

    // offloadable
    static int kept() { return KEPT[0]; }

    // offloadable
    static int listed() { return LISTED[0]; }

    // offloadable
    static int captured() { return CAPTURED[0]; }

    // offloadable
    static int wrapped() { return WRAPPED[0]; }

    // offloadable
    static int thrown() { return THROWN[0]; }

    // offloadable
    static int inner() { return INNER[0]; }

    // offloadable
    static int patched() { return PATCHED[0]; }

    // offloadable
    static int scaled() { return SCALED[0]; }

    // offloadable
    static int aliased() { return ALIASED[0]; }

    // offloadable
    static int rows() { return ROWS[1][0]; }

    // offloadable
    static int nodes() { return NODES[0].value; }

    // offloadable
    static int chain() { return CHAIN.next.value; }

    // offloadable
    static int singleton() { return (int) SINGLETON.wide; }

    // offloadable
    static int view() { return VIEW.get("a")[0]; }

    // offloadable
    static int byEntry() { return BY_ENTRY.get("a"); }

    // offloadable
    static int text() { return TEXT.charAt(0); }

    // offloadable
    static int inherited() { return Derived.shared++; }
}
