// The platform makes the call that touches the disk.
package devious;

import java.util.*;
import java.util.concurrent.*;

class Concatenated {
    static class Bad { public String toString() { return "" + Disk.touch(); } }
    // blocked
    static String run(Object o) { return "is " + o; }
    public static void main(String[] args) { run(new Bad()); }
}

class ValueOf {
    static class Bad { public String toString() { return "" + Disk.touch(); } }
    // blocked
    static String run(Object o) { return String.valueOf(o); }
    public static void main(String[] args) { run(new Bad()); }
}

class Formatted {
    static class Bad { public String toString() { return "" + Disk.touch(); } }
    // blocked
    static String run(Object o) { return String.format(Locale.ROOT, "%s", o); }
    public static void main(String[] args) { run(new Bad()); }
}

class FormattedItself {
    static class Bad implements Formattable { public void formatTo(Formatter f, int a, int b, int c) { Disk.touch(); } }
    // blocked
    static String run(Object o) { return String.format(Locale.ROOT, "%s", o); }
    public static void main(String[] args) { run(new Bad()); }
}

class ListToString {
    static class Bad { public String toString() { return "" + Disk.touch(); } }
    // blocked
    static String run(List<Object> list) { return list.toString(); }
    public static void main(String[] args) { run(new ArrayList<>(Collections.singleton(new Bad()))); }
}

class NestedToString {
    static class Bad { public String toString() { return "" + Disk.touch(); } }
    // blocked
    static String run(Object o) { return "is " + o; }
    public static void main(String[] args) { run(Collections.singletonMap(1, Arrays.asList(new Bad()))); }
}

class ArrayToString {
    static class Bad { public String toString() { return "" + Disk.touch(); } }
    // blocked
    static String run(Object[] all) { return Arrays.deepToString(all); }
    public static void main(String[] args) { run(new Object[][] {{new Bad()}}); }
}

class AssertionMessage {
    static class Bad { public String toString() { return "" + Disk.touch(); } }
    // blocked
    static Object run(Object o) { return new AssertionError(o); }
    public static void main(String[] args) { run(new Bad()); }
}

class HashInToString {
    static class Bad { public int hashCode() { return Disk.touch(); } }
    // blocked
    static String run(Bad bad) { return bad.toString(); }
    public static void main(String[] args) { run(new Bad()); }
}

class HashInConcatenation {
    static class Bad { public int hashCode() { return Disk.touch(); } }
    // blocked
    static String run(Object o) { return "is " + o; }
    public static void main(String[] args) { run(new Bad()); }
}

class HashedKey {
    static class Bad { public int hashCode() { return Disk.touch(); } }
    // blocked
    static Object run(Map<Object, String> map, Object key) { return map.get(key); }
    public static void main(String[] args) { run(new HashMap<>(Collections.singletonMap(1, "")), new Bad()); }
}

class HashedElements {
    static class Bad { public int hashCode() { return Disk.touch(); } }
    // blocked
    static Object run(List<Object> list) { return new HashSet<>(list); }
    public static void main(String[] args) { run(Arrays.asList(new Bad())); }
}

class HashedList {
    static class Bad { public int hashCode() { return Disk.touch(); } }
    // blocked
    static int run(Object o) { return o.hashCode(); }
    public static void main(String[] args) { run(Arrays.asList(new Bad())); }
}

class HashedVarargs {
    static class Bad { public int hashCode() { return Disk.touch(); } }
    // blocked
    static int run(Object o) { return Objects.hash(1, o); }
    public static void main(String[] args) { run(new Bad()); }
}

class Contained {
    static class Bad { public boolean equals(Object o) { return Disk.touch() > 0; } public int hashCode() { return 1; } }
    // blocked
    static boolean run(List<Object> list, Object o) { return list.contains(o); }
    public static void main(String[] args) { run(Arrays.asList(""), new Bad()); }
}

class EqualLists {
    static class Bad { public boolean equals(Object o) { return Disk.touch() > 0; } public int hashCode() { return 1; } }
    // blocked
    static boolean run(List<Object> a, List<Object> b) { return a.equals(b); }
    public static void main(String[] args) { run(Arrays.asList(new Bad()), Arrays.asList(new Bad())); }
}

class Sorted {
    static class Bad implements Comparable<Bad> { public int compareTo(Bad o) { return Disk.touch(); } }
    // blocked
    static void run(List<Bad> list) { Collections.sort(list); }
    public static void main(String[] args) { run(Arrays.asList(new Bad(), new Bad())); }
}

class SortedArray {
    static class Bad implements Comparable<Bad> { public int compareTo(Bad o) { return Disk.touch(); } }
    // blocked
    static void run(Object[] all) { Arrays.sort(all); }
    public static void main(String[] args) { run(new Object[] {new Bad(), new Bad()}); }
}

class Queued {
    static class Bad implements Comparable<Bad> { public int compareTo(Bad o) { return Disk.touch(); } }
    // blocked
    static Object run(Queue<Bad> queue) { return queue.add(new Bad()); }
    public static void main(String[] args) { run(new PriorityQueue<>(Collections.singleton(new Bad()))); }
}

class KeptComparator {
    // blocked
    static Object run(Map<String, String> map) { return map.put("a", "b"); }
    public static void main(String[] args) { run(new TreeMap<>((a, b) -> Disk.touch())); }
}

class KeptKeyExtractor {
    // blocked
    static void run(String[] all, Comparator<String> order) { Arrays.sort(all, order); }
    public static void main(String[] args) { run(new String[] {"a", "b"}, Comparator.<String>comparingInt(s -> Disk.touch()).reversed()); }
}

@SuppressWarnings("serial")
class Evicting {
    static class Cache extends LinkedHashMap<String, String> {
        protected boolean removeEldestEntry(Map.Entry<String, String> eldest) { return Disk.touch() > 0; }
    }
    // blocked
    static Object run(Map<String, String> map) { return map.put("a", "b"); }
    public static void main(String[] args) { run(new Cache()); }
}

class OwnList {
    static class Bad extends AbstractList<String> { public String get(int i) { return "" + Disk.touch(); } public int size() { return 1; } }
    // blocked
    static Object run(List<String> list) { return list.iterator().next(); }
    public static void main(String[] args) { run(new Bad()); }
}

class WrappedList {
    static class Bad extends AbstractList<String> { public String get(int i) { return "" + Disk.touch(); } public int size() { return 1; } }
    // blocked
    static Object run(List<String> list) { return list.get(0); }
    public static void main(String[] args) { run(Collections.unmodifiableList(new Bad())); }
}

class CopiedList {
    static class Bad extends AbstractList<String> { public String get(int i) { return "" + Disk.touch(); } public int size() { return 1; } }
    // blocked
    static Object run(List<String> list) { return new ArrayList<>(list); }
    public static void main(String[] args) { run(new Bad()); }
}

class OwnIterator {
    static class Bad implements Iterator<String> { public boolean hasNext() { return Disk.touch() > 1; } public String next() { return ""; } }
    // blocked
    static String run(Iterable<String> all) { return String.join(",", all); }
    public static void main(String[] args) { run(Bad::new); }
}

class OwnText {
    static class Bad implements CharSequence {
        public int length() { return 1; }
        public char charAt(int i) { return (char) Disk.touch(); }
        public CharSequence subSequence(int from, int to) { return this; }
    }
    // blocked
    static Object run(CharSequence text) { return new StringBuilder().append(text); }
    public static void main(String[] args) { run(new Bad()); }
}

@SuppressWarnings("serial")
class OwnRandom {
    static class Bad extends Random { protected int next(int bits) { return Disk.touch(); } }
    // blocked
    static int run(Random random) { return random.nextInt(8); }
    public static void main(String[] args) { run(new Bad()); }
}

class ForEach {
    // blocked
    static void run(List<String> list) { list.forEach(s -> Disk.touch()); }
    public static void main(String[] args) { run(Arrays.asList("")); }
}

class Computed {
    // blocked
    static Object run(Map<String, Integer> map) { return map.computeIfAbsent("", s -> Disk.touch()); }
    public static void main(String[] args) { run(new HashMap<>()); }
}

class LazyStream {
    // blocked
    static int run(java.util.stream.IntStream stream) { return stream.sum(); }
    public static void main(String[] args) { run(java.util.stream.IntStream.range(0, 2).map(n -> Disk.touch())); }
}

class ThreadRun {
    // blocked
    static void run(Runnable job) { job.run(); }
    public static void main(String[] args) { run(new Thread(Disk::touch)); }
}

class TaskRun {
    // blocked
    static void run(Runnable job) { job.run(); }
    public static void main(String[] args) { run(() -> {}); run(new FutureTask<>(Disk::touch)); }
}

class AdaptedTask {
    // blocked
    static Object run(Callable<Object> job) throws Exception { return job.call(); }
    public static void main(String[] args) throws Exception { run(() -> 1); run(Executors.callable(() -> { Disk.touch(); })); }
}

class OwnExecutor {
    // blocked
    static void run(Executor executor) { executor.execute(Disk::touch); }
    public static void main(String[] args) { run(Runnable::run); }
}

class Pooled {
    // blocked
    static void run(ExecutorService pool) throws Exception { pool.submit(Disk::touch).get(); }
    public static void main(String[] args) throws Exception { ExecutorService pool = Executors.newSingleThreadExecutor(); run(pool); pool.shutdown(); }
}

class Completed {
    // blocked
    static void run(CompletableFuture<String> future) { future.complete(""); }
    public static void main(String[] args) { CompletableFuture<String> f = new CompletableFuture<>(); f.thenRun(Disk::touch); run(f); }
}

class Observed {
    static class Model extends Observable { Model() { setChanged(); addObserver((o, a) -> Disk.touch()); } }
    // blocked
    static void run(Model model) { model.notifyObservers(); }
    public static void main(String[] args) { run(new Model()); }
}

class ComparedByKey {
    static class Bad implements Comparable<Bad> { public int compareTo(Bad other) { return Disk.touch(); } }
    static class Row { Bad key = new Bad(); }
    // blocked: files
    // only by the disk
    static int run(Row a, Row b) { return Comparator.comparing((Row row) -> row.key).compare(a, b); }
    public static void main(String[] args) { run(new Row(), new Row()); }
}

class FormattedAsHash {
    static class Bad { public int hashCode() { return Disk.touch(); } public String toString() { return ""; } }
    // blocked: files
    // only by the disk
    static String run(Bad bad) { return String.format(Locale.US, "%h", bad); }
    public static void main(String[] args) { run(new Bad()); }
}

class HashedByClone {
    static class Bad { boolean armed; public int hashCode() { return armed ? Disk.touch() : 0; } }
    // blocked: files
    // only by the disk
    static Object run(HashSet<Bad> set) { return set.clone(); }
    public static void main(String[] args) {
        Bad bad = new Bad();
        HashSet<Bad> set = new HashSet<>(Collections.singleton(bad));
        bad.armed = true;
        run(set);
    }
}
