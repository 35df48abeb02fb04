package dexwright.runtime.standin;

import java.util.Collection;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** The served code calls this class before it has the platform hash or print an object, which may show an identity hash. */
public final class Identities {
    /** A structure that is deeper may hold itself. */
    private static final int DEPTH = 64;
    private static final int HASH = 1, TEXT = 2, OPEN = 4;
    /** For each class, which of those show its objects' identity, and whether they can be looked into. */
    private static final Map<Class<?>, Integer> KINDS = new WeakHashMap<>();

    private Identities() {}

    public static void hash(Object o) throws NoSuchMethodException {
        check(o, HASH, 0, 0);
    }

    public static void hashElements(Object array) throws NoSuchMethodException {
        check(array, HASH, 1, 0);
    }

    public static void hashDeep(Object array) throws NoSuchMethodException {
        check(array, HASH, DEPTH, 0);
    }

    public static void text(Object o) throws NoSuchMethodException {
        check(o, TEXT, 0, 0);
    }

    public static void textElements(Object array) throws NoSuchMethodException {
        check(array, TEXT, 1, 0);
    }

    public static void textDeep(Object array) throws NoSuchMethodException {
        check(array, TEXT, DEPTH, 0);
    }

    /** So many levels of arrays stand for their elements. */
    private static void check(Object o, int use, int arrays, int depth) throws NoSuchMethodException {
        if (o == null || o instanceof String || o instanceof Integer || o instanceof StringBuilder && use == TEXT) return;
        if (arrays > 0 && o.getClass().isArray()) {
            if (!(o instanceof Object[])) return;
            for (Object element : (Object[]) o) check(element, use, arrays - 1, depth);
            return;
        }
        int kind = kindOf(o.getClass());
        if ((kind & use) != 0 || depth == DEPTH) throw Packaged.refuse("an identity hash is shown");
        if ((kind & OPEN) == 0) return;
        if (o instanceof Collection) {
            for (Object element : (Collection<?>) o) check(element, use, 0, depth + 1);
        } else if (o instanceof Map) {
            check(((Map<?, ?>) o).entrySet(), use, 0, depth + 1);
        } else if (o instanceof Map.Entry) {
            check(((Map.Entry<?, ?>) o).getKey(), use, 0, depth + 1);
            check(((Map.Entry<?, ?>) o).getValue(), use, 0, depth + 1);
        } else if (o instanceof AtomicReference) {
            check(((AtomicReference<?>) o).get(), use, 0, depth + 1);
        }
    }

    private static synchronized int kindOf(Class<?> type) throws NoSuchMethodException {
        Integer known = KINDS.get(type);
        if (known != null) return known;
        String name = type.getName();
        Class<?> hashes = type.getMethod("hashCode").getDeclaringClass();
        int kind = hashes == Object.class || hashes == Enum.class ? HASH : 0;
        if (kind != 0 && type.getMethod("toString").getDeclaringClass() == Object.class) kind |= TEXT;
        // A wrapper or a range may stand on the app's code, which must not run an extra time.
        boolean wraps = name.startsWith("java.util.Collections$") && !name.contains("Singleton") && !name.contains("Copies")
                || name.startsWith("java.util.Abstract") && !name.contains("Simple") || name.contains("Sub");
        if (name.startsWith("java.util.") && !wraps) kind |= OPEN;
        KINDS.put(type, kind);
        return kind;
    }
}
