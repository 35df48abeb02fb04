package judge;

import java.lang.reflect.*;
import java.math.*;
import java.util.*;
import sun.misc.Unsafe;

/** Reads and writes objects by reflection. */
final class Heap {
    /** Views that java.util's maps make on first use, and where an exception was thrown. */
    private static final List<String> IGNORED = Arrays.asList("entrySet", "keySet", "values", "navigableKeySet", "descendingMap",
            "backtrace", "stackTrace", "suppressedExceptions");
    private static final Map<Class<?>, Field[]> FIELDS = new IdentityHashMap<>();
    private static final Set<Class<?>> VALUES = new HashSet<>(Arrays.<Class<?>>asList(String.class, Integer.class, Long.class,
            Short.class, Byte.class, Character.class, Boolean.class, Float.class, Double.class, Class.class, BigInteger.class));
    static final Unsafe UNSAFE = unsafe();

    private Heap() {}

    private static Unsafe unsafe() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** Values are copied, and their identity does not count. */
    static boolean isValue(Object o) {
        return o == null || VALUES.contains(o.getClass());
    }

    /** Returns the instance fields, with the inherited ones. */
    static Field[] fields(Class<?> type) {
        Field[] known = FIELDS.get(type);
        if (known != null) return known;
        List<Field> all = new ArrayList<>();
        for (Class<?> c = type; c != null && c != Object.class; c = c.getSuperclass()) {
            for (Field field : c.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) || c.getName().startsWith("java.") && IGNORED.contains(field.getName())) continue;
                field.setAccessible(true);
                all.add(field);
            }
        }
        FIELDS.put(type, known = all.toArray(new Field[0]));
        return known;
    }

    static List<Field> statics(Class<?> type) {
        List<Field> all = new ArrayList<>();
        for (Field field : type.getDeclaredFields()) {
            field.setAccessible(true);
            if (Modifier.isStatic(field.getModifiers())) all.add(field);
        }
        return all;
    }

    /** Finds a static field that is written like "Lcom/x/A;->n:I". */
    static Field staticField(ClassLoader loader, String name) throws ReflectiveOperationException {
        int arrow = name.indexOf(";->");
        Class<?> type = Class.forName(name.substring(1, arrow).replace('/', '.'), true, loader);
        Field field = type.getDeclaredField(name.substring(arrow + 3, name.indexOf(':')));
        field.setAccessible(true);
        return field;
    }

    /** An object's slots are its fields, or its elements. An array of primitives has one, for all its elements. */
    static int slots(Object o) {
        return o instanceof Object[] ? ((Object[]) o).length : o.getClass().isArray() ? 1 : fields(o.getClass()).length;
    }

    static Object get(Object o, int slot) throws IllegalAccessException {
        if (o instanceof Object[]) return ((Object[]) o)[slot];
        return o.getClass().isArray() ? encode(o) : fields(o.getClass())[slot].get(o);
    }

    /** Stores references unchecked, because an object of a class that a server lacks has a stand-in there. */
    static void set(Object o, int slot, Object value) throws IllegalAccessException {
        if (o instanceof Object[]) {
            UNSAFE.putObject(o, UNSAFE.arrayBaseOffset(Object[].class) + (long) slot * UNSAFE.arrayIndexScale(Object[].class), value);
        } else if (o.getClass().isArray()) {
            decode(o, (String) value);
        } else {
            Field field = fields(o.getClass())[slot];
            if (field.getType().isPrimitive()) field.set(o, value);
            else UNSAFE.putObject(o, UNSAFE.objectFieldOffset(field), value);
        }
    }

    /** Returns the step of a path that leads to a slot. */
    static String step(Object o, int slot) {
        return o.getClass().isArray() ? "[]" : "." + fields(o.getClass())[slot].getName();
    }

    /** Packs an array of primitives into a string. */
    private static String encode(Object array) {
        char[] packed = new char[(size(array) + 1) / 2];
        copy(array, packed, size(array));
        return new String(packed);
    }

    private static void decode(Object array, String packed) {
        copy(packed.toCharArray(), array, size(array));
    }

    private static int size(Object array) {
        return Array.getLength(array) * UNSAFE.arrayIndexScale(array.getClass());
    }

    /** Copies between arrays of any primitive types. Chars hold an odd number of bytes with a zero after them. */
    static void copy(Object from, Object to, int bytes) {
        long scratch = UNSAFE.allocateMemory(bytes + 1);
        UNSAFE.putByte(scratch + bytes, (byte) 0);
        UNSAFE.copyMemoryFromPrimitiveArray(from, 0, scratch, size(from));
        UNSAFE.copyMemoryToPrimitiveArray(scratch, to, 0, size(to));
        UNSAFE.freeMemory(scratch);
    }

    /** Returns what stands for a value that was not sent. */
    static Object poison(Class<?> type) {
        if (!type.isPrimitive()) return null;
        if (type == boolean.class) return true;
        if (type == char.class) return '?';
        if (type == byte.class) return (byte) -77;
        if (type == short.class) return (short) -7777;
        return -7777;
    }

    static Object poisoned(Object o) throws IllegalAccessException {
        Class<?> element = o.getClass().getComponentType();
        if (element == null) {
            for (Field field : fields(o.getClass())) field.set(o, poison(field.getType()));
        } else if (element.isPrimitive()) {
            char[] packed = new char[(size(o) + 1) / 2];
            Arrays.fill(packed, element == boolean.class ? '\u0101' : '\uc1c1');
            decode(o, new String(packed));
        }
        return o;
    }
}
