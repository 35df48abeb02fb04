package app;

import java.io.*;
import java.util.*;

/** Methods for the written cases. Each takes the object that the method of the same name without parameters makes. */
final class Calls {
    private Calls() {}

    static Object chain() {
        Cell first = null;
        for (int i = 0; i < 5000; i++) {
            Cell cell = new Cell(i);
            cell.next = first;
            first = cell;
        }
        return first;
    }

    static Object chain(Object o) {
        Cell reversed = null;
        for (Cell cell = (Cell) o, next; cell != null; reversed = cell, cell = next) {
            next = cell.next;
            cell.next = reversed;
        }
        return reversed;
    }

    static Object sparse() {
        Cell cell = new Cell(0);
        cell.any = new int[100000];
        cell.items = new Object[] {new byte[1 << 20]};
        return cell;
    }

    static Object sparse(Object o) {
        int[] numbers = (int[]) ((Cell) o).any;
        numbers[5] = numbers[99999] = 9;
        return null;
    }

    static Object bump() {
        Cell cell = new Cell(0);
        cell.i = 20;
        cell.any = new ArrayList<>(Arrays.asList("a", 1));
        return cell;
    }

    @SuppressWarnings("unchecked")
    static Object bump(Object o) {
        ((List<Object>) ((Cell) o).any).add(((Cell) o).i++);
        return "done";
    }

    static Object nested() {
        Map<Object, Object> outer = new HashMap<>();
        for (int i = 0; i < 5; i++) outer.put(new HashSet<>(Arrays.asList(new ArrayList<>(Arrays.asList(new Key(i))), "x")), i);
        return outer;
    }

    @SuppressWarnings("unchecked")
    static Object nested(Object o) {
        return ((Map<Object, Object>) o).put(new HashSet<>(Arrays.asList(new Key(9))), nested());
    }

    static Object passed() {
        return new Object[] {new File("x"), new IOException("old"), new Key.Failure("old", null), new IdentityHashMap<>(), new ArrayList<>(Arrays.asList(1))};
    }

    static Object passed(Object o) throws IOException {
        Object[] all = (Object[]) o;
        Collections.reverse(Arrays.asList(all));
        if (all[4] instanceof File) throw (IOException) all[3];
        return null;
    }

    static Object thrown() {
        return new int[1];
    }

    static Object thrown(Object o) {
        try {
            return ((int[]) o)[((int[]) o)[0] = 4];
        } catch (RuntimeException e) {
            throw new Quiet(new Error("wrapped", e));
        }
    }

    private static final class Quiet extends RuntimeException {
        private static final long serialVersionUID = 1;

        Quiet(Throwable cause) {
            super(null, cause, false, true);
        }
    }

    static Object overflow(Object o) {
        try {
            return overflow(o).toString();
        } catch (StackOverflowError e) {
            throw new IllegalStateException(e);
        }
    }

    static Object same(Object o) {
        return o;
    }

    static Object finalized(Object o) {
        return new Object() {
            boolean finalized;

            @Override
            protected void finalize() {
                finalized = true;
            }
        };
    }

    static Object view(Object o) {
        return new HashMap<>().keySet();
    }

    static Object identityKeys() {
        return new HashSet<>(Arrays.asList(new Object(), new Object()));
    }

    static Object lostKey() {
        Key key = new Key(1);
        Set<Key> set = new HashSet<>(Arrays.asList(key));
        key.value[0]++;
        return set;
    }

    static Object sharedArray() {
        Object[] array = {"a", "b"};
        return new Object[] {array, Arrays.asList(array)};
    }

    static Object sharedArray(Object o) {
        ((Object[]) ((Object[]) o)[0])[1] = "c";
        return ((List<?>) ((Object[]) o)[1]).get(1);
    }

    /** Counts the calls of its hashCode, of which only the app's own may show. */
    private static final class Counted {
        @Override
        public int hashCode() {
            return 0 * Cell.count++;
        }

        @Override
        public boolean equals(Object o) {
            return o == this;
        }
    }

    static Object counted() {
        return new LinkedHashMap<>(Collections.singletonMap(new Counted(), 1));
    }

    @SuppressWarnings("unchecked")
    static Object counted(Object o) {
        return ((Map<Object, Object>) o).put(new Counted(), 2);
    }

    /** Stands for an app's method that calls a planned one. */
    static Object caller(java.util.concurrent.Callable<?> planned) throws Exception {
        return planned.call();
    }

    /** Its hash differs between the sides, which shows only once the fields are set. */
    private static final class Local {
        @Override
        public int hashCode() {
            return System.identityHashCode(this);
        }

        @Override
        public boolean equals(Object o) {
            return o == this;
        }
    }

    static Object grown() {
        return new HashSet<>(Arrays.asList(17, 2));
    }

    @SuppressWarnings("unchecked")
    static Object grown(Object o) {
        Set<Object> locals = new HashSet<>();
        for (int i = 100; i < 130; i++) {
            ((Set<Object>) o).add(i);
            locals.add(new Local());
        }
        return locals;
    }

    /** Maps, and an entry of each, which the plan does not name. */
    static Object entries() {
        List<Map<Object, Object>> maps = Arrays.<Map<Object, Object>>asList(
            new HashMap<>(2), new LinkedHashMap<>(), new LinkedHashMap<>(2, 1, true), new TreeMap<>(new Key.Odd()));
        Cell cell = new Cell(0);
        cell.any = maps;
        cell.items = new Object[maps.size()];
        for (int i = 0; i < maps.size(); i++) {
            for (int n = 0; n < 8; n += 2) maps.get(i).put(new Key(n), n);
            cell.items[i] = maps.get(i).entrySet().iterator().next();
        }
        return cell;
    }

    @SuppressWarnings("unchecked")
    static Object entries(Object o) {
        for (Map<Object, Object> map : (List<Map<Object, Object>>) ((Cell) o).any) {
            map.remove(new Key(6));
            for (int n = 10; n < 60; n += 2) map.put(new Key(n), n);
            map.put(new Key(0), "changed");
        }
        return null;
    }

    static Object subclass() {
        return new ArrayList<Object>() {
            private static final long serialVersionUID = 1;
        };
    }

    static Object group() {
        return Thread.currentThread().getThreadGroup();
    }

    static Object gaussian() {
        Random random = new Random(1);
        random.nextGaussian();
        for (int i = 0; i < 20000; i++) random.nextInt();
        return random;
    }

    static Object sub() {
        return new Cell.Sub(0);
    }

    static Object spoiled() {
        ((int[]) Cell.TABLE[0])[0]++;
        return null;
    }

    /** Its hash fails when {@link Cell#count} says so, which is only on the phone. */
    private static final class Brittle {
        @Override
        public int hashCode() {
            if (Cell.count > 0 && --Cell.count == 0) throw new OutOfMemoryError();
            return 1;
        }

        @Override
        public boolean equals(Object o) {
            return o == this;
        }
    }

    static Object brittle() {
        Cell cell = (Cell) bump();
        cell.items = new Object[] {new HashSet<>(Arrays.asList("a", new Key(2))), new int[3]};
        return cell;
    }

    @SuppressWarnings("unchecked")
    static Object brittle(Object o) {
        ((Set<Object>) ((Cell) o).items[0]).add(new Brittle());
        ((int[]) ((Cell) o).items[1])[1] = 5;
        return bump(o);
    }
}
