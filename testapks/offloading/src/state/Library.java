package state;

import java.nio.IntBuffer;
import java.util.*;
import state.Types.*;

/** The platform's collections and builders, which hold the app's objects and call their methods. */
class Library {
    // offloadable
    // reads: arg0.*
    // writes: none
    static int count(List<Integer> list) { return list.size(); }

    // offloadable
    // reads: arg0.* arg1
    // writes: arg0.*
    static void add(List<Integer> list, int n) { list.add(n); }

    // offloadable
    // reads: arg0.* arg1.value
    // writes: arg0.*
    static void append(StringBuilder text, Node a) { text.append(a.value); }

    // offloadable
    // reads: arg0.other arg1
    // writes: none
    static String build(Node a, String s) { return new StringBuilder(s).append(a.other).reverse().toString(); }

    // offloadable
    static void chained(StringBuilder text) { new StringBuilder().append(text.append('a').append('b')).append('c'); }

    // offloadable
    static int viewed(List<Integer> list, List<Integer> view) { list.add(1); return view.size(); }

    // offloadable
    static void clearPart(List<Integer> list) { list.subList(0, 2).clear(); }

    // offloadable
    static void removeOdd(List<Integer> list) {
        for (Iterator<Integer> i = list.iterator(); i.hasNext(); ) if (i.next() % 2 == 1) i.remove();
    }

    // offloadable
    static int advance(Iterator<Integer> numbers) { return numbers.next(); }

    // offloadable
    static void drain(List<Integer> from, List<Integer> to) { to.addAll(from); Collections.reverse(from); }

    // offloadable
    static int bump(List<Node> nodes) { int sum = 0; for (Node node : nodes) sum += node.next.value++; return sum; }

    // offloadable
    static void bumpEach(List<Node> nodes, Node by) { nodes.forEach(node -> node.other += by.value); }

    // offloadable
    static int putThenGet(List<Node> nodes, Node a) { nodes.set(0, a); return nodes.get(0).left.other++; }

    // offloadable
    static int throughOwnList(Node a, Node b) {
        List<Node> both = new ArrayList<>(); both.add(a); both.add(b); return both.get(1).value++;
    }

    // offloadable
    static int throughOwnMap(Node a) {
        Map<String, Node> map = new HashMap<>();
        map.put("a", a);
        return map.entrySet().iterator().next().getValue().data[0]++;
    }

    // offloadable
    static int throughOwnQueue(Tree tree) {
        Deque<Tree> queue = new ArrayDeque<>();
        int sum = 0;
        for (; tree != null; tree = queue.poll()) {
            sum += tree.size++;
            if (tree.low != null) queue.add(tree.low);
            if (tree.high != null) queue.add(tree.high);
        }
        return sum;
    }

    // offloadable
    static int throughCopy(List<Node> nodes) { return new ArrayList<>(nodes).get(2).other++; }

    // offloadable
    static int intoArray(List<Node> nodes, Node[] array) { nodes.toArray(array); return array[0].value++; }

    // offloadable
    static void backedByArray(Node[] nodes, Node a) { Arrays.asList(nodes).set(1, a); }

    // offloadable
    static int throughOptional(Node a) { return Objects.requireNonNull(Optional.of(a).get()).other++; }

    // offloadable
    static Node lookUp(Map<String, Node> map, String key) { return map.get(key); }

    // offloadable
    static void replaceValues(Map<String, Node> map, Node a) { for (Map.Entry<String, Node> e : map.entrySet()) e.setValue(a); }

    // offloadable
    static void dropKey(Map<String, Node> map, String key) { map.keySet().remove(key); }

    // offloadable
    static Node fillIn(Map<String, Node> map, Node a) { return map.computeIfAbsent("new", key -> { a.value++; return a.left; }); }

    // offloadable
    static boolean member(Set<Key> set, Key key) { return set.contains(key); }

    // offloadable
    static boolean remove(Set<Key> set, Key key) { return set.remove(key); }

    // offloadable
    static int distinct(Key[] keys) { return new HashSet<>(Arrays.asList(keys)).size(); }

    // offloadable
    static int position(List<Key> keys, Key key) { return keys.indexOf(key); }

    // offloadable
    static void sort(List<Key> keys) { Collections.sort(keys); }

    // offloadable
    static void sortArray(Key[] keys) { Arrays.sort(keys); }

    // offloadable
    static void sortBy(Node[] nodes, Node counter) {
        Arrays.sort(nodes, (a, b) -> { counter.wide++; return a.next.value - b.next.value; });
    }

    // offloadable
    static Key least(Key a, Key b) { TreeSet<Key> set = new TreeSet<>(); set.add(a); set.add(b); return set.first(); }

    // offloadable
    static String describe(Key key) { return "key " + key; }

    // offloadable
    static String describeAll(List<Key> keys) { return keys.toString(); }

    // offloadable
    static int hash(Key a, Key b) { return Objects.hash(a, b); }

    // offloadable
    static int tally(Tally tally, int n) { Collections.addAll(tally, n, n); return tally.size(); }

    // offloadable
    static void flip(BitSet bits, int n) { bits.flip(n); }

    // offloadable
    static int buffered(IntBuffer buffer, int[] maybeItsArray) { buffer.put(buffer.get() + 1); return maybeItsArray[1]; }

    // offloadable
    static void wrapped(int[] values) { IntBuffer.wrap(values).put(2, 9); }

    // may be blocked
    static int streamed(List<Node> nodes) { return nodes.stream().map(node -> node.left).mapToInt(node -> node.value++).sum(); }

    // offloadable
    static int throughCause(Node a) { return ((Failure) new RuntimeException("", new Failure(a)).getCause()).at.value++; }

    // offloadable
    static int throughEntry(Node a, Node b) { return new AbstractMap.SimpleEntry<>(a, b).getValue().other++; }

    // offloadable
    static int throughDefault(Map<String, Node> map, Node a) { return map.getOrDefault("none", a).value++; }

    // offloadable
    static int throughView(Node a) { List<Node> own = new ArrayList<>(), view = Collections.unmodifiableList(own); own.add(a); return view.get(0).value++; }

    // offloadable
    static int throughSwap(Node a, Node b) { Node[] own = {a, b}; Collections.swap(Arrays.asList(own), 0, 1); return own[0].value++; }

    // offloadable
    static void throughIterator(List<Node> nodes, Node a) { ListIterator<Node> i = nodes.listIterator(); i.next(); i.set(a); }

    // offloadable
    static int merged(Map<String, Node> map, Node a) { return map.merge("w1", a, (old, fresh) -> fresh.left).value++; }

    // offloadable
    static Key greatest(List<Key> keys) { return Collections.max(keys); }

    // offloadable
    static String joined(StringBuilder a, StringBuilder b) { return String.join(",", a, b) + "w1".contentEquals(a); }

    // offloadable
    static void written(char[] chars, StringBuilder text) throws java.io.IOException { new java.io.StringReader(text.toString()).read(chars); }

    // offloadable
    static List<Node> wrapOwn(Node a) { List<Node> own = new ArrayList<>(); own.add(a.left); a.payload = own; return own; }
}
