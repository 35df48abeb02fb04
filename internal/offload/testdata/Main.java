// A comment before a method gives its verdict: "reason: cause", or its reads, writes and what is remade.
import java.io.*;
import java.util.*;
import java.util.stream.*;

public class Main {
    static class Box { int n; Box next; Object any; volatile boolean done; }
    static class Tables {
        static final int[] FIXED = {1, 2};
        static final int[] PATCHED = {1, 2};
        static final int[] LENT = {1, 2};
        static final int[] BORROWED = {1, 2};
        static final int[] HANDED = {1, 2};
        static final int[] FIRST = {1, 2};
        static final int[] ALIAS = FIRST;
    }
    static class Given {
        static final ThreadLocal<int[]> EACH = new ThreadLocal<int[]>() { protected int[] initialValue() { return Tables.HANDED; } };
    }
    static class Borrower { static final int[] READ = Tables.FIXED, WRITTEN = Tables.BORROWED; }
    static class Derived { static final int SIZE = Main.level * 2; }
    static class Hen { static final int AGE = Egg.AGE + 1; }
    static class Egg { static final int AGE = Hen.AGE + 1; }
    static class Local { static final String NAME = "i".toUpperCase(); }
    static class Meddler { static { Main.level = 3; } static int one() { return 1; } }
    static class Guard { static final Guard LOCK = new Guard(); }
    enum Mode { ON, OFF; int uses; }
    enum Printed { ONE; int uses; }
    enum Visited { ONE; int uses; }
    enum Untouched { ONE; int uses; }

    static int level;
    int count;

    // [arg0 this] [this.count] []
    void set(int n) { count = n; }
    // [arg0 this.count] [this.count] []
    void setIfPositive(int n) { if (n > 0) count = n; }
    // [arg0 arg1 this.count] [this.count] []
    void setUnlessItThrows(int a, int b) { count = a / b; }
    // [arg1] [] []
    static int second(int a, int b) { return b; }
    // [arg0.next.next.n] [] []
    static int straight(Box b) { return b.next.next.n; }
    // [arg0.n arg0.next.*] [] []
    static int walk(Box b) { int sum = 0; for (; b != null; b = b.next) sum += b.n; return sum; }
    // [arg0.n arg0.next.*] [] []
    static int recurse(Box b) { return b == null ? 0 : b.n + recurse(b.next); }
    // [arg0.next arg1.n arg2.next.n] [arg0.next] []
    static int aliased(Box a, Box b, Box c) { a.next = b; return c.next.n; }
    // [arg0.n] [arg0.n] []
    static void throughAList(Box b) { List<Box> list = new ArrayList<>(); list.add(b); for (Box each : list) each.n++; }
    // [arg0[]] [arg0[]] []
    static void throughABuffer(byte[] bytes) { java.nio.ByteBuffer.wrap(bytes).asIntBuffer().put(1); }
    // [arg0[]] [] []
    static int throughAStream(byte[] bytes) throws IOException { return first(new DataInputStream(new ByteArrayInputStream(bytes))); }
    // [arg0[]] [arg0[]] []
    static void throughAProtectedField(byte[] bytes) { new Window(bytes).clear(); }
    // [arg0[]] [] []
    static int throughAReplacedField(byte[] bytes) { return new Window(new byte[1]).show(bytes).read(); }
    static class Window extends ByteArrayInputStream {
        Window(byte[] bytes) { super(bytes); }
        void clear() { buf[0] = 0; }
        Window show(byte[] bytes) { buf = bytes; return this; }
    }
    // [arg0.n] [] []
    static int throughAnException(Box b) { try { raise(b); return 0; } catch (Carrier c) { return c.box.n; } }
    // [arg0.n] [] []
    static int throughASuppliedException(Box b) {
        try { Optional.empty().orElseThrow(() -> { Carrier c = new Carrier(); c.box = b; return c; }); return 0; } catch (Carrier c) { return c.box.n; }
    }
    @SuppressWarnings("serial")
    static class Carrier extends Exception { Box box; }
    static void raise(Box b) throws Carrier { Carrier c = new Carrier(); c.box = b; throw c; }

    // files: InputStream;->read()I
    static int first(InputStream in) throws IOException { return in.read(); }
    // threads: synchronized
    static int locked(Box b) { synchronized (b) { return b.n; } }
    // threads: synchronized
    static int lockedDeeper(Box b) { return locked(b.next); }
    // [] [] []
    static int lockedOwn() { return locked(new Box()); }
    // threads: synchronized
    static int lockedConstant() { synchronized (Guard.LOCK) { return 1; } }
    // threads: synchronized
    static int lockedClass() { synchronized (Main.class) { return 1; } }
    // threads: synchronized
    static int lockedByName(String name) { synchronized (Enum.valueOf(Mode.class, name)) { return 1; } }
    // threads: volatile
    static boolean isDone(Box b) { return b.done; }
    // device: identity hash
    static int identity(Box b) { return b.hashCode(); }
    // device: identity hash
    static int arrayIdentity(int[] values) { return values.hashCode(); }
    // device: Enum;->hashCode
    static int constantIdentity(Mode m) { return m.hashCode(); }
    // device: Date;->toString
    static String when(long time) { return "at " + new Date(time); }
    // threads: AtomicInteger;->toString
    static String progress(java.util.concurrent.atomic.AtomicInteger done) { return "done: " + done; }
    // device: URL;->hashCode
    static boolean known(Set<Object> seen, java.net.URL url) { return seen.contains(url); }
    // device: systemDefault
    static Object zone() { return java.time.ZoneOffset.systemDefault(); }
    // files: readUTF
    static String text(DataInput in) throws IOException { return DataInputStream.readUTF(in); }
    // files: FileHandler
    static void checkAndLog(int n) throws IOException { if (n < 0) { new java.util.logging.FileHandler("log"); throw new Error(); } }
    // device: String;->format
    static String describe(int n) { return String.format("%d", n); }
    // [arg0] [] []
    static int check(int n) { if (n < 0) throw new IllegalArgumentException(describe(n)); return n; }
    // device: currentTimeMillis
    static int checkLate(int n) { if (n < 0) throw new IllegalStateException("" + System.currentTimeMillis()); return n; }

    // [] [] [FIXED]
    static int fixed() { return Tables.FIXED[0]; }
    // [PATCHED[]] [] []
    static int patched() { return Tables.PATCHED[0]; }
    // [LENT[]] [] []
    static int lent() { return Tables.LENT[0]; }
    // [FIRST[]] [] []
    static int changedByItsAlias() { return Tables.FIRST[0]; }
    // [BORROWED[]] [] []
    static int changedByAnotherClass() { return Tables.BORROWED[0]; }
    // [HANDED[]] [] []
    static int changedThroughThePlatform() { return Tables.HANDED[0]; }
    // [ONE.uses] [] []
    static int changedInABlockedLoop() { return Printed.ONE.uses; }
    // [ONE.uses] [] []
    static int changedInACallback() { return Visited.ONE.uses; }
    // [] [] [ONE]
    static int unchangedConstant() { return Untouched.ONE.uses; }
    // [SIZE] [] []
    static int derived() { return Derived.SIZE; }
    // [AGE] [] []
    static int dependsOnTheOrder() { return Hen.AGE; }
    // [NAME] [] []
    static String local() { return Local.NAME; }
    // device: a class initialiser that changes
    static int meddled() { return Meddler.one(); }
    // [ON.uses] [ON.uses] []
    static void use() { Mode.ON.uses++; }

    // [$VALUES[].uses arg0] [$VALUES[].uses] []
    static void useByName(String name) { Mode.valueOf(name).uses++; }
    // [$VALUES[].uses] [$VALUES[].uses] []
    static void useAll() { for (Mode m : EnumSet.allOf(Mode.class)) m.uses++; }
    // [$VALUES[].uses] [$VALUES[].uses] []
    static void useFirst() { Mode.class.getEnumConstants()[0].uses++; }
    // [OFF.uses arg0.uses] [OFF.uses arg0.uses] []
    static void useListed(Mode m) { for (Mode each : EnumSet.of(Mode.OFF, new Mode[] {m})) each.uses++; }
    // [arg0.*] [arg0.*] []
    static Object parsed(java.text.ParsePosition at) { return java.time.format.DateTimeFormatter.ISO_DATE.parse("", at); }
    // [arg0.* arg1.*] [] []
    static boolean sameBits(BitSet a, Object b) { return a.equals(b); }
    // [arg0.*] [] []
    static int entries(HashMap<String, Box> map) { int n = 0; for (Map.Entry<String, Box> e : map.entrySet()) n += e.getValue().n; return n; }
    // [arg0.*] [arg0.*] []
    static void collectInto(ArrayList<String> list) { Arrays.asList("a").stream().collect(Collectors.toCollection(() -> list)); }
    // [arg0.n] [] []
    static Object grouped(Box b) { return Stream.of(b).collect(Collectors.groupingBy(each -> each.n)); }
    // [level] [] []
    static boolean containsText() { return "a".contains(new Text()); }
    static class Text implements CharSequence {
        public int length() { return 0; }
        public char charAt(int i) { return 0; }
        public CharSequence subSequence(int from, int to) { return this; }
        public String toString() { return "" + level; }
    }

    static int[] patchable() { return Tables.PATCHED; }
    static void spoil(int[] table) { System.out.println(table[0]++); }

    public static void main(String[] args) throws IOException {
        System.out.println(first(System.in) + throughAStream(new byte[1]) + identity(new Box()));
        patchable()[0] = 3;
        Tables.ALIAS[0] = 3;
        Borrower.WRITTEN[0] = Borrower.READ[0];
        spoil(Tables.LENT);
        throughAList(new Box());
        Given.EACH.get()[0] = 3;
        for (Printed p : EnumSet.allOf(Printed.class)) System.out.println(p.uses++);
        EnumSet.allOf(Visited.class).forEach(v -> v.uses++);
        System.out.println(EnumSet.allOf(Untouched.class).iterator().next().uses);
        throughASuppliedException(new Box());
        useListed(Mode.ON);
        lockedByName("ON");
        useAll();
        useFirst();
    }
}
