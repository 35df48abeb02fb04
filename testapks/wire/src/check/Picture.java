package dexwright.runtime.offload;

import java.lang.reflect.*;
import java.nio.*;
import java.util.*;

/**
 * Describes a heap, so that two are isomorphic if their lines are equal. It shares no code with the runtime, and reads the
 * platform's private fields, which the runtime may not.
 */
final class Picture {
    private static final Map<Class<?>, List<Field>> FIELDS = new HashMap<>();

    final List<Object> objects = new ArrayList<>();
    final List<String> lines = new ArrayList<>();
    private final Map<Object, Integer> numbers = new IdentityHashMap<>();

    /** The objects of an earlier picture keep their numbers, so a change must have been made in place. */
    Picture(Picture earlier, Object... roots) throws ReflectiveOperationException {
        if (earlier != null) for (Object o : earlier.objects) number(o);
        lines.add("roots " + numbers(Arrays.asList(roots)));
        for (int i = 0; i < objects.size(); i++) lines.add(i + " " + objects.get(i).getClass().getName() + " " + describe(objects.get(i)));
    }

    /** Returns the first difference, or null. */
    String differsFrom(Picture want) {
        for (int i = 0; i < lines.size(); i++) {
            if (!lines.get(i).equals(want.lines.get(i))) return "got " + lines.get(i) + "\nwant " + want.lines.get(i);
        }
        return null;
    }

    private int number(Object o) {
        if (o == null) return -1;
        Integer n = numbers.get(o);
        if (n != null) return n;
        numbers.put(o, objects.size());
        objects.add(o);
        return objects.size() - 1;
    }

    private String numbers(Collection<?> all) {
        StringBuilder text = new StringBuilder();
        for (Object o : all) text.append(number(o)).append(',');
        return text.toString();
    }

    private static String exact(Object box) {
        if (box instanceof Float) return "f" + Float.floatToRawIntBits((Float) box);
        return box instanceof Double ? "d" + Double.doubleToRawLongBits((Double) box) : box.toString();
    }

    private static Object peek(Class<?> owner, Object o, String name) throws ReflectiveOperationException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(o);
    }

    private String describe(Object o) throws ReflectiveOperationException {
        if (o instanceof Object[]) return numbers(Arrays.asList((Object[]) o));
        if (o instanceof byte[]) return ((byte[]) o).length + " " + new String((byte[]) o, java.nio.charset.StandardCharsets.ISO_8859_1);
        if (o instanceof int[]) return Arrays.toString((int[]) o);
        StringBuilder text = new StringBuilder();
        if (o.getClass().isArray()) {
            for (int i = 0, n = Array.getLength(o); i < n; i++) text.append(exact(Array.get(o, i))).append(',');
            return text.toString();
        }
        if (o instanceof Map || o instanceof Collection) return collection(o);
        if (o instanceof Map.Entry) return number(((Map.Entry<?, ?>) o).getKey()) + "=" + number(((Map.Entry<?, ?>) o).getValue());
        if (o instanceof StringBuilder) return o + " " + ((StringBuilder) o).capacity();
        if (o instanceof BitSet) return o + " " + ((BitSet) o).size();
        if (o instanceof Date) return "" + ((Date) o).getTime();
        if (o instanceof Random) return peek(Random.class, o, "seed") + ((Boolean) peek(Random.class, o, "haveNextNextGaussian") ? " " + peek(Random.class, o, "nextNextGaussian") : "");
        if (o instanceof ByteBuffer) return o + " " + peek(Buffer.class, o, "mark") + ((ByteBuffer) o).order() + ((ByteBuffer) o).arrayOffset() + " " + number(((ByteBuffer) o).array());
        if (o instanceof CharSequence || o instanceof Number || o instanceof Class || o instanceof Enum || o instanceof ThreadGroup) return exact(o);
        if (o instanceof Throwable) text.append(throwable((Throwable) o));
        for (Field field : fields(o.getClass())) {
            text.append(' ').append(field.getType().isPrimitive() ? exact(field.get(o)) : "#" + number(field.get(o)));
        }
        return text.toString();
    }

    private static List<Field> fields(Class<?> type) {
        if (FIELDS.containsKey(type)) return FIELDS.get(type);
        List<Field> fields = new ArrayList<>();
        for (Class<?> c = type; c != Object.class && c != Throwable.class; c = c.getSuperclass()) {
            for (Field field : c.getDeclaredFields()) {
                field.setAccessible(true);
                if (!Modifier.isStatic(field.getModifiers())) fields.add(field);
            }
        }
        FIELDS.put(type, fields);
        return fields;
    }

    private String throwable(Throwable t) throws ReflectiveOperationException {
        StringBuilder text = new StringBuilder(t + " " + number(peek(Throwable.class, t, "detailMessage")) + " " + number(peek(Throwable.class, t, "cause")));
        text.append(peek(Throwable.class, t, "suppressedExceptions") == null).append(numbers(Arrays.asList(t.getSuppressed())));
        for (StackTraceElement frame : t.getStackTrace()) {
            // The frames by which the test made the call differ.
            if (!frame.getClassName().startsWith("dexwright.") && !frame.getClassName().startsWith("java.lang.reflect.")) text.append(' ').append(frame);
        }
        return text.toString();
    }

    private String collection(Object o) throws ReflectiveOperationException {
        String text = o instanceof Map ? numbers(((Map<?, ?>) o).keySet()) + " " + numbers(((Map<?, ?>) o).values()) : numbers((Collection<?>) o);
        if (o instanceof EnumMap) return text + peek(EnumMap.class, o, "keyType");
        if (o instanceof EnumSet) return text + peek(EnumSet.class, o, "elementType");
        for (Field field : fields(o.getClass())) {
            // These are what the views stand on.
            if (field.getName().matches("[acm]") && o.getClass().isMemberClass()) text += " on " + number(field.get(o));
        }
        if (o instanceof SortedMap) return text + number(((SortedMap<?, ?>) o).comparator());
        if (o instanceof SortedSet) return text + number(((SortedSet<?>) o).comparator());
        if (o instanceof PriorityQueue) return text + number(((PriorityQueue<?>) o).comparator());
        if (o instanceof Vector) return text + ((Vector<?>) o).capacity();
        Object map = o instanceof HashSet ? peek(HashSet.class, o, "map") : o;
        if (!(map instanceof HashMap)) return text;
        for (Object key : ((Map<?, ?>) map).keySet()) text += ((Map<?, ?>) map).containsKey(key) ? "" : " lost";
        if (map instanceof LinkedHashMap) return text + peek(LinkedHashMap.class, map, "accessOrder");
        Object[] table = (Object[]) peek(HashMap.class, map, "table");
        int first = (Integer) peek(HashMap.class, map, "threshold");
        return text + " " + (table != null ? table.length : first > 0 ? first : 16) + " " + peek(HashMap.class, map, "loadFactor");
    }
}
