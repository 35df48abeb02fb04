// An inherited method of the platform's calls an override, or one of its wrappers hides the app's object.
package devious;

import java.io.*;
import java.util.*;
import java.util.concurrent.atomic.*;

@SuppressWarnings("serial")
class AddedOneByOne {
    static class Bad extends ArrayList<String> { public boolean add(String s) { return Disk.touch() > 0; } }
    // blocked
    static void run(List<String> list) { Collections.addAll(list, "a"); }
    public static void main(String[] args) { run(new Bad()); }
}

@SuppressWarnings("serial")
class SetFromMap {
    static class Bad extends HashMap<String, Boolean> { public Boolean put(String k, Boolean v) { return Disk.touch() > 0; } }
    // blocked
    static void run(Set<String> set) { set.add("a"); }
    public static void main(String[] args) { run(Collections.newSetFromMap(new Bad())); }
}

class OwnMap {
    static class Bad extends AbstractMap<String, String> {
        public Set<Map.Entry<String, String>> entrySet() { Disk.touch(); return new HashSet<>(); }
    }
    // blocked
    static boolean run(Map<String, String> map) { return map.isEmpty(); }
    public static void main(String[] args) { run(new Bad()); }
}

@SuppressWarnings("serial")
class OwnNumber {
    static class Bad extends Number {
        public int intValue() { return Disk.touch(); }
        public long longValue() { return 0; }
        public float floatValue() { return 0; }
        public double doubleValue() { return 0; }
    }
    // blocked
    static int run(Number n) { return n.byteValue(); }
    public static void main(String[] args) { run(1); run(new Bad()); }
}

@SuppressWarnings("serial")
class OwnDate {
    static class Bad extends Date { public long getTime() { return Disk.touch(); } }
    // blocked
    static boolean run(Object o) { return new Date(0).equals(o); }
    public static void main(String[] args) { run(new Bad()); }
}

class OwnReader {
    static class Bad extends Reader { public int read(char[] c, int from, int n) { Disk.touch(); return -1; } public void close() {} }
    // blocked
    static String run(Reader in) throws IOException { return new BufferedReader(in).readLine(); }
    public static void main(String[] args) throws Exception { run(new Bad()); }
}

class OwnBuffer {
    static class Bad extends ByteArrayOutputStream { public void flush() { Disk.touch(); } }
    // blocked
    static void run(DataOutputStream out) throws IOException { out.close(); }
    public static void main(String[] args) throws Exception { run(new DataOutputStream(new Bad())); }
}

class OwnChecksum {
    static class Bad extends java.util.zip.CRC32 { public void update(int b) { Disk.touch(); } }
    // blocked
    static void run(OutputStream out) throws IOException { out.write(1); }
    public static void main(String[] args) throws Exception { run(new java.util.zip.CheckedOutputStream(new ByteArrayOutputStream(), new Bad())); }
}

class OwnAppendable {
    static class Bad extends StringWriter { public void write(String s) { Disk.touch(); } }
    // blocked
    static void run(Appendable out) { new Formatter(out, Locale.ROOT).format("a"); }
    public static void main(String[] args) { run(new Bad()); }
}

class ShuffledByOwnRandom {
    @SuppressWarnings("serial")
    static class Bad extends Random { protected int next(int bits) { return Disk.touch(); } }
    // blocked
    static void run(List<Integer> list, Random random) { Collections.shuffle(list, random); }
    public static void main(String[] args) { run(Arrays.asList(1, 2), new Bad()); }
}

class ListInAList {
    static class Bad extends AbstractList<String> { public String get(int i) { return "" + Disk.touch(); } public int size() { return 1; } }
    // blocked
    static int run(List<Object> list) { return list.hashCode(); }
    public static void main(String[] args) { run(Collections.<Object>singletonList(new Bad())); }
}

class ListAsKey {
    static class Bad extends AbstractList<String> { public String get(int i) { return "" + Disk.touch(); } public int size() { return 1; } }
    // blocked
    static Object run(Object key) { return new HashSet<Object>().add(key); }
    public static void main(String[] args) { run(new Bad()); }
}

class ComparedWithOwnList {
    static class Bad extends AbstractList<String> { public String get(int i) { return "" + Disk.touch(); } public int size() { return 1; } }
    // blocked
    static boolean run(Object o) { return Arrays.asList("a").equals(o); }
    public static void main(String[] args) { run(new Bad()); }
}

class ViewOfOwnList {
    static class Bad extends AbstractList<String> { public String get(int i) { return "" + Disk.touch(); } public int size() { return 1; } }
    // blocked
    static Object run(Iterator<String> all) { return all.next(); }
    public static void main(String[] args) { run(Arrays.asList("").iterator()); run(new Bad().subList(0, 1).iterator()); }
}

class ComparatorOfACopy {
    // blocked
    static Object run(SortedSet<String> set) { return new TreeSet<>(set).add("a"); }
    public static void main(String[] args) { run(new TreeSet<>((a, b) -> Disk.touch())); }
}

class ComparatorOfAView {
    // blocked
    static Object run(Set<String> keys) { return keys.contains("a"); }
    public static void main(String[] args) { TreeMap<String, String> map = new TreeMap<>((a, b) -> a == b ? 0 : Disk.touch()); map.put("b", ""); run(map.keySet()); }
}

class InAnOptional {
    static class Bad { public String toString() { return "" + Disk.touch(); } }
    // blocked
    static String run(Optional<Object> o) { return o.toString(); }
    public static void main(String[] args) { run(Optional.of(new Bad())); }
}

class InAReference {
    static class Bad { public String toString() { return "" + Disk.touch(); } }
    // blocked
    static String run(Object o) { return String.valueOf(o); }
    public static void main(String[] args) { run(new AtomicReference<>(new Bad())); }
}

class InAnEntry {
    static class Bad { public int hashCode() { return Disk.touch(); } }
    // blocked
    static int run(Map.Entry<Object, Object> entry) { return entry.hashCode(); }
    public static void main(String[] args) { run(new AbstractMap.SimpleEntry<>(1, new Bad())); }
}

class InserterOfText {
    static class Bad { public String toString() { return "" + Disk.touch(); } }
    // blocked
    static Object run(Object o) { return new StringBuffer().insert(0, o); }
    public static void main(String[] args) { run(new Bad()); }
}

class Printed {
    static class Bad { public String toString() { return "" + Disk.touch(); } }
    // blocked
    static void run(Object o) { new PrintWriter(new StringWriter()).print(o); }
    public static void main(String[] args) { run(new Bad()); }
}

@SuppressWarnings("serial")
class PrintedTrace {
    static class Bad extends RuntimeException { public Throwable getCause() { Disk.touch(); return null; } }
    // blocked
    static void run(Throwable e) { e.printStackTrace(new PrintWriter(new StringWriter())); }
    public static void main(String[] args) { run(new Bad()); }
}

class SupplierOfMessage {
    // blocked
    static void run(Object o) { try { Objects.requireNonNull(o, () -> "" + Disk.touch()); } catch (NullPointerException e) { return; } }
    public static void main(String[] args) { run(null); }
}

class Updated {
    // blocked
    static int run(AtomicInteger n) { return n.updateAndGet(i -> Disk.touch()); }
    public static void main(String[] args) { run(new AtomicInteger()); }
}
