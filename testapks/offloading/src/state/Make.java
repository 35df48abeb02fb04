package state;

import java.util.*;
import java.util.function.IntUnaryOperator;
import state.Types.*;

/** Makes the arguments of the judged methods. Nodes come from a small pool, so that they alias and form cycles. */
public class Make {
    private static int seed;
    private static Node[] pool;
    private static int[][] arrays;
    private static Key key;
    private static List<Integer> numbers;

    /** Starts a state, and sets every static that can change. The smaller the pool, the more aliases. */
    public static void reset(int state) {
        seed = state * 7919 + 1;
        arrays = new int[][] {{any(), any(), any(), any()}, {any(), any(), any(), any()}};
        pool = new Node[1 + state % 6];
        for (int i = 0; i < pool.length; i++) pool[i] = new Node();
        for (Node node : pool) {
            node.value = any();
            node.other = any();
            node.wide = ofLong();
            node.flag = below(2) == 0;
            node.next = ofNode();
            node.left = ofNode();
            node.right = ofNode();
            node.data = ofIntArray();
            node.payload = ofObject();
        }
        key = null;
        numbers = null;
        Types.level = any();
        Types.total = any();
        Types.head = ofNode();
        for (int i = 0; i < 4; i++) Types.COUNTS[i] = any();
        for (int i = 0; i < 4; i++) Types.leak()[i] = any();
        Types.CONFIG.value = any();
        Types.LOG.clear();
        Types.LOG.add(ofString());
        for (Colour colour : Colour.values()) colour.uses = any();
        Constants.change(any());
        if (Late.LEVEL == 0) throw new IllegalStateException("Late was initialised early");
    }

    private static int below(int n) {
        seed = seed * 1103515245 + 12345;
        return (seed >>> 12) % n;
    }

    private static int any() { return 1 + below(999); }

    public static int ofInt() { return below(6); }

    public static long ofLong() { return (long) any() << 33; }

    public static double ofDouble() { return any() / 8.0; }

    public static boolean ofBoolean() { return below(2) == 0; }

    public static String ofString() { return "w" + below(3); }

    public static Node ofNode() { return pool[below(pool.length)]; }

    public static int[] ofIntArray() { return arrays[below(2)]; }

    public static int[][] ofIntArrayArray() { return new int[][] {ofIntArray(), ofIntArray(), {any(), any(), any(), any()}}; }

    public static char[] ofCharArray() { return (ofString() + any()).toCharArray(); }

    public static Node[] ofNodeArray() { return new Node[] {ofNode(), ofNode(), ofNode()}; }

    public static Object ofObject() { return below(3) == 0 ? ofNode() : below(2) == 0 ? ofIntArray() : ofString(); }

    public static Colour ofColour() { return Colour.values()[below(3)]; }

    /** Now and then it is the constant NIL. */
    public static Object[] ofObjectArray() { return new Object[] {ofBoolean() ? Types.NIL : new Object(), ofString()}; }

    public static Link ofLink() {
        Link head = null;
        for (int n = 1 + 3 * below(5); n > 0; n--) {
            Link link = new Link();
            link.value = any();
            link.unread = any();
            link.next = head;
            head = link;
        }
        return head;
    }

    public static Tree ofTree() { return tree(0, 1024); }

    private static Tree tree(int from, int to) {
        if (to - from < 1024 && below(5) < 2 || to - from < 16) return null;
        Tree tree = new Tree();
        tree.key = (from + to) / 2;
        tree.size = any();
        tree.low = tree(from, tree.key);
        tree.high = tree(tree.key, to);
        return tree;
    }

    public static Shape ofShape() {
        Shape shape;
        if (below(3) == 0) {
            Group group = new Group();
            group.first = ofShape();
            group.second = ofShape();
            shape = group;
        } else {
            Square square = ofBoolean() ? new Square() : oblong();
            square.side = any();
            shape = square;
        }
        shape.scale = any();
        shape.id = any();
        return shape;
    }

    private static Oblong oblong() {
        Oblong oblong = new Oblong();
        oblong.length = any();
        oblong.id = any();
        return oblong;
    }

    /** Now and then it is the last one again. */
    public static Key ofKey() {
        if (key != null && below(3) == 0) return key;
        key = new Key();
        key.rank = below(5);
        key.name = ofString();
        return key;
    }

    public static Key[] ofKeyArray() { return new Key[] {ofKey(), ofKey(), ofKey()}; }

    public static List<Key> ofListKey() { return new ArrayList<>(Arrays.asList(ofKeyArray())); }

    public static List<Node> ofListNode() { return ofBoolean() ? Arrays.asList(ofNodeArray()) : new LinkedList<>(Arrays.asList(ofNodeArray())); }

    /** The second of a state may be a view of the first. */
    public static List<Integer> ofListInteger() {
        if (numbers != null && ofBoolean()) return Collections.unmodifiableList(numbers);
        return numbers = new ArrayList<>(Arrays.asList(any(), any(), any()));
    }

    public static Iterator<Integer> ofIteratorInteger() { return ofListInteger().iterator(); }

    public static Map<String, Node> ofMapStringNode() {
        Map<String, Node> map = ofBoolean() ? new TreeMap<>() : new LinkedHashMap<>(4, 0.75f, true);
        for (int i = 0; i < 3; i++) map.put(ofString(), ofNode());
        return map;
    }

    public static Set<Key> ofSetKey() { return new HashSet<>(ofListKey()); }

    public static Tally ofTally() {
        Tally tally = new Tally();
        tally.add(any());
        return tally;
    }

    public static StringBuilder ofStringBuilder() { return new StringBuilder(ofString()); }

    public static BitSet ofBitSet() { return BitSet.valueOf(new long[] {ofLong()}); }

    public static java.nio.IntBuffer ofIntBuffer() { return java.nio.IntBuffer.wrap(ofIntArray()); }

    public static IntUnaryOperator ofIntUnaryOperator() {
        Node node = ofNode();
        int factor = any();
        return ofBoolean() ? n -> node.other += n : n -> n * factor + Types.level;
    }
}
