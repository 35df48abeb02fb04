package app;

import java.io.*;
import java.math.*;
import java.nio.*;
import java.util.*;
import java.util.concurrent.atomic.*;

/** Makes random object graphs, with cycles and shared references. */
public final class Make {
    final Random random;
    /** What a new object may refer to. Nothing here is ever looked into. */
    final List<Object> pool = new ArrayList<>();

    Make(long seed) {
        random = new Random(seed * 0x9e3779b97f4a7c15L);
    }

    /** Sets the statics, and returns two arguments. */
    public static Object[] world(long seed, int size) {
        Make make = new Make(seed);
        List<Cell> cells = new ArrayList<>();
        for (int i = 0; i < size; i++) cells.add(make.cell());
        make.pool.addAll(cells);
        for (Cell cell : cells) {
            cell.next = make.random.nextInt(8) == 0 ? null : cells.get(make.random.nextInt(size));
            cell.any = make.any(2);
            cell.items = new Object[] {make.any(1), make.any(1), make.any(0)};
            if (cell instanceof Cell.Sub) ((Cell.Sub) cell).any = make.any(1);
        }
        Cell.made = 0;
        Cell.count = make.random.nextInt();
        Cell.head = cells.get(make.random.nextInt(size));
        Cell.shared = make.any(2);
        return new Object[] {cells.get(0), make.any(2)};
    }

    long bits() {
        long[] hard = {0, -1, Long.MIN_VALUE, 0x7ff8000000000123L, 0xfff800007fc00123L, 0x80000000L};
        return random.nextInt(3) == 0 ? hard[random.nextInt(hard.length)] : random.nextLong() >> random.nextInt(64);
    }

    Cell cell() {
        Cell cell = random.nextBoolean() ? new Cell(bits()) : new Cell.Sub(bits());
        cell.z = random.nextBoolean();
        cell.b = (byte) bits();
        cell.c = (char) bits();
        cell.s = (short) bits();
        cell.i = (int) bits();
        cell.j = bits();
        cell.f = Float.intBitsToFloat((int) bits());
        cell.d = Double.longBitsToDouble(bits());
        return cell;
    }

    Object key() {
        return random.nextBoolean() ? new Key(random.nextInt(200)) : "k" + random.nextInt(200);
    }

    Object any(int depth) {
        if (!pool.isEmpty() && random.nextInt(3) == 0) return pool.get(random.nextInt(pool.size()));
        Object o = depth == 0 || random.nextBoolean() ? leaf() : holder(depth - 1);
        pool.add(o);
        return o;
    }

    private Object leaf() {
        switch (random.nextInt(25)) {
        case 0: return null;
        case 1: return "literal";
        case 2: return new String(random.nextBoolean() ? "literal" : "");
        case 3: return "\ud800\u0000" + (char) bits();
        case 4: return random.nextInt(300);
        case 5: return new Integer(5);
        case 6: return new Object[] {bits(), (byte) bits(), (char) bits(), (short) bits(), true, new Boolean(true),
            Float.intBitsToFloat((int) bits()), Double.longBitsToDouble(bits())};
        case 7: return new Class<?>[] {int.class, Cell[].class, String.class, Key.class}[random.nextInt(4)];
        case 8: return random.nextBoolean() ? Key.Colour.values()[random.nextInt(3)] : RoundingMode.UP;
        case 9: return new Object[] {Cell.NIL, Cell.TABLE[0], Cell.TABLE[2], Collections.emptyList(), BigInteger.ONE}[random.nextInt(5)];
        case 10: return random.nextBoolean() ? BigInteger.valueOf(random.nextInt(40) - 20) : BigInteger.valueOf(bits()).shiftLeft(70);
        case 11: return BigDecimal.valueOf(bits(), random.nextInt(40) - 20);
        case 12: return random.nextBoolean() ? new StringBuilder("b\udc00") : new StringBuffer("buffer");
        case 13: return BitSet.valueOf(new long[] {bits(), bits()});
        case 14: return new Random(bits());
        case 21: return random.nextBoolean() ? EnumSet.noneOf(Key.Colour.class) : EnumSet.of(Key.Colour.GREEN);
        case 15: return new Date(bits());
        case 16: return new Object[] {new AtomicInteger(3), new AtomicLong(bits()), new AtomicBoolean(true)}[random.nextInt(3)];
        case 17: return ByteBuffer.wrap(new byte[40], 3, 30).slice().order(ByteOrder.LITTLE_ENDIAN).put((byte) 1).mark();
        case 18: return random.nextBoolean() ? new ByteArrayInputStream(new byte[] {1, 2, 3, 4}, 1, 2) : new ByteArrayOutputStream(2);
        case 19: return new Object();
        case 20: return cell();
        default:
            Class<?>[] types = {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class};
            Class<?> type = types[random.nextInt(types.length)];
            int length = random.nextInt(40) == 0 ? 1100 : random.nextInt(12);
            Object array = java.lang.reflect.Array.newInstance(type, length);
            for (int i = 0; i < length; i += 1 + length / 12) java.lang.reflect.Array.set(array, i, of(type));
            return array;
        }
    }

    /** Returns a value that a field of a type can hold. */
    Object of(Class<?> type) {
        if (type == boolean.class) return random.nextBoolean();
        if (type == byte.class) return (byte) bits();
        if (type == char.class) return (char) bits();
        if (type == short.class) return (short) bits();
        if (type == int.class) return (int) bits();
        if (type == long.class) return bits();
        if (type == float.class) return Float.intBitsToFloat((int) bits());
        if (type == double.class) return Double.longBitsToDouble(bits());
        for (int tries = 0; tries < 3; tries++) {
            Object o = any(2);
            if (type.isInstance(o)) return o;
        }
        return type == Cell.class ? cell() : null;
    }

    private Object holder(int depth) {
        Object o;
        switch (random.nextInt(21)) {
        case 0: return new Object[] {any(depth), any(depth)};
        case 1: return new AtomicReference<>(any(depth));
        case 2: return Collections.singletonList(any(0));
        case 3: return Arrays.asList(new Object(), any(depth));
        case 4: o = new ArrayList<>(); break;
        case 5: o = new LinkedList<>(); break;
        case 6: o = new ArrayDeque<>(); break;
        case 7: o = new Stack<>(); break;
        case 8: o = new HashMap<>(1 << random.nextInt(8), random.nextBoolean() ? 0.75f : 2); break;
        case 9: o = new HashSet<>(1 << random.nextInt(8)); break;
        case 10: o = new LinkedHashMap<>(4, 0.75f, random.nextBoolean()); break;
        case 11: o = new LinkedHashSet<>(); break;
        case 12: o = new TreeMap<>(Collections.reverseOrder()); break;
        case 13: o = new TreeSet<>(random.nextBoolean() ? null : Collections.reverseOrder(new Key.Odd())); break;
        case 14: o = new PriorityQueue<>(1, new Key.Coarse()); break;
        case 15: o = new EnumMap<>(Key.Colour.class); break;
        case 16: return random.nextBoolean() ? Collections.singletonMap(any(0), any(depth)) : new AbstractMap.SimpleImmutableEntry<>(any(depth), 1);
        case 17: case 18: return view(holder(depth));
        default: o = new HashMap<>();
        }
        for (int n = random.nextInt(6); n > 0; n--) add(o, depth);
        return o;
    }

    private Object view(Object backing) {
        pool.add(backing);
        if (backing instanceof Object[]) return Arrays.asList((Object[]) backing);
        if (backing instanceof Map) return Collections.unmodifiableMap((Map<?, ?>) backing);
        if (backing instanceof Set) return Collections.unmodifiableSet((Set<?>) backing);
        if (backing instanceof ArrayList || backing instanceof LinkedList) return Collections.unmodifiableList((List<?>) backing);
        return backing instanceof Queue ? Collections.unmodifiableCollection((Queue<?>) backing) : backing;
    }

    @SuppressWarnings("unchecked")
    void add(Object o, int depth) {
        Object key = o instanceof SortedMap || o instanceof SortedSet ? new Key(random.nextInt(200)) : key();
        if (o instanceof EnumMap || o instanceof EnumSet) key = Key.Colour.values()[random.nextInt(3)];
        if (o instanceof Map) ((Map<Object, Object>) o).put(key, any(depth));
        else ((Collection<Object>) o).add(o instanceof List ? any(depth) : key);
    }
}
