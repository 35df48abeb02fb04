package dexwright.runtime.offload;

import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The adapter for a kind of set or map. The references are a comparator, an enum's class or null, and then the keys in order,
 * each with its value.
 */
@SuppressWarnings({"unchecked", "rawtypes"})
final class Tables extends Adapter {
    /** The places in a hashed table's bits. The order of iteration, now and after the next insertion, depends on them. */
    private static final int BUCKETS = 0, LOAD = 1, ACCESS_ORDER = 2;

    private final boolean isMap, sorted, linked, byEnum;
    private final int stride;

    private Tables(Class<?> type) {
        isMap = Map.class.isAssignableFrom(type);
        sorted = type == TreeMap.class || type == TreeSet.class;
        linked = type == LinkedHashMap.class || type == LinkedHashSet.class;
        byEnum = type == EnumMap.class;
        stride = isMap ? 2 : 1;
    }

    static void register(Map<Class<?>, Adapter> all) {
        for (Class<?> type : new Class<?>[] {
            HashMap.class, HashSet.class, LinkedHashMap.class, LinkedHashSet.class, TreeMap.class, TreeSet.class, EnumMap.class,
        }) all.put(type, new Tables(type));
    }

    private boolean hasBuckets() {
        return !sorted && !linked && !byEnum;
    }

    private Collection<Object> keys(Object o) {
        return isMap ? ((Map<Object, Object>) o).keySet() : (Set<Object>) o;
    }

    private Object[] entries(Object o) throws StayLocal {
        if (!isMap) return Sequences.after(sorted ? ((TreeSet<?>) o).comparator() : null, (Set<?>) o);
        Object[] refs = new Object[1 + 2 * ((Map<?, ?>) o).size()];
        int at = 0;
        refs[at++] = sorted ? ((TreeMap<?, ?>) o).comparator() : byEnum ? SerialForm.firstObject(o) : null;
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) o).entrySet()) {
            refs[at++] = entry.getKey();
            refs[at++] = entry.getValue();
        }
        return refs;
    }

    @Override
    Content read(Object o) throws StayLocal {
        Object[] refs = entries(o);
        if (sorted || byEnum) return Content.of(refs);
        if (linked) return Content.of(refs, 0, 0, isMap && SerialForm.isAccessOrdered((LinkedHashMap<?, ?>) o) ? 1 : 0);
        if (refs.length > 1 + stride) refuseIdentityHashes(refs);
        return Content.of(refs, SerialForm.ofTable(o));
    }

    private void refuseIdentityHashes(Object[] refs) throws StayLocal {
        Class<?> passed = String.class;
        for (int i = 1; i < refs.length; i += stride) {
            if (refs[i] == null || refs[i].getClass() == passed) continue;
            passed = refs[i].getClass();
            if (refs[i] instanceof Enum || !Classes.declares(passed, Object.class, "hashCode")) throw new StayLocal("a hash table's order depends on identity hashes");
        }
    }

    @Override
    int needs() {
        return 1;
    }

    @Override
    long room(Content content) {
        if (!hasBuckets()) return 0;
        // Growing a table in place takes an entry for every other bucket, times the load factor.
        return (long) ((int) content.bits[BUCKETS] * (4 + 24.0 * Math.abs(load(content))));
    }

    private static float load(Content content) {
        return Float.intBitsToFloat((int) content.bits[LOAD]);
    }

    @Override
    boolean callsApp(Content content) {
        return sorted && content.refs[0] != null || anyOwn(content.refs, 1, stride);
    }

    @Override
    Object make(Class<?> type, Content content) {
        if (byEnum) return new EnumMap((Class) content.refs[0]);
        if (sorted) {
            Comparator<Object> order = (Comparator<Object>) content.refs[0];
            return isMap ? new TreeMap<>(order) : new TreeSet<>(order);
        }
        if (linked) return isMap ? new LinkedHashMap<>(16, 0.75f, content.bits[ACCESS_ORDER] != 0) : new LinkedHashSet<>();
        int buckets = (int) content.bits[BUCKETS];
        return isMap ? new HashMap<>(buckets, load(content)) : new HashSet<>(buckets, load(content));
    }

    @Override
    void fill(Object o, Content content) throws StayLocal {
        Object[] refs = content.refs;
        if (hasBuckets() && SerialForm.ofTable(o)[BUCKETS] < content.bits[BUCKETS]) grow(o, content);
        if (!keys(o).isEmpty() && update(o, content)) return;
        keys(o).clear();
        if (sorted) {
            fillSorted(o, refs);
            return;
        }
        for (int i = 1; i < refs.length; i += stride) put(o, refs[i], refs[i + stride - 1]);
    }

    /** Tries to reach the content by single changes, after which the entries that the app holds are still the map's. */
    private boolean update(Object o, Content content) {
        Object[] refs = content.refs;
        try {
            if (!hasKeys(o, refs)) changeKeys(o, content);
            if (!hasKeys(o, refs) || !finds(o, content)) return false;
        } catch (RuntimeException fromTheAppsComparison) {
            return false;
        }
        if (isMap) setValues((Map<Object, Object>) o, refs);
        return true;
    }

    private void changeKeys(Object o, Content content) {
        Object[] refs = content.refs;
        Set<Object> staying = Collections.newSetFromMap(new IdentityHashMap<Object, Boolean>());
        boolean byInsertion = linked && content.bits[ACCESS_ORDER] == 0;
        if (byInsertion) {
            // From the first key that is out of its old order on, all were put anew.
            int at = 1;
            for (Object key : keys(o)) {
                if (at < refs.length && refs[at] == key && staying.add(key)) at += stride;
            }
        } else {
            for (int i = 1; i < refs.length; i += stride) staying.add(refs[i]);
        }
        for (Iterator<Object> keys = keys(o).iterator(); keys.hasNext(); ) {
            if (!staying.remove(keys.next())) keys.remove();
        }
        for (int i = 1; i < refs.length; i += stride) put(o, refs[i], refs[i + stride - 1]);
    }

    private void put(Object o, Object key, Object value) {
        if (isMap) ((Map<Object, Object>) o).put(key, value);
        else ((Set<Object>) o).add(key);
    }

    /** No method sets the capacity, but a table that has once been full keeps it. */
    private void grow(Object o, Content content) {
        List<Object> fillers = new ArrayList<>();
        for (int n = (int) ((int) content.bits[BUCKETS] / 2 * load(content)) - keys(o).size(); n >= 0; n--) fillers.add(new Object());
        for (Object filler : fillers) put(o, filler, null);
        for (Object filler : fillers) keys(o).remove(filler);
    }

    private boolean hasKeys(Object o, Object[] refs) {
        if (1 + keys(o).size() * stride != refs.length) return false;
        Iterator<Object> keys = keys(o).iterator();
        for (int i = 1; i < refs.length; i += stride) {
            if (keys.next() != refs[i]) return false;
        }
        return true;
    }

    private static void setValues(Map<Object, Object> map, Object[] refs) {
        int at = 0;
        for (Map.Entry<Object, Object> entry : map.entrySet()) entry.setValue(refs[at += 2]);
    }

    /** An empty tree copies a sorted collection with its own comparator as it is, and compares nothing. */
    private void fillSorted(Object o, final Object[] refs) {
        final List<Object> items = new ArrayList<>();
        if (!isMap) items.addAll(Arrays.asList(refs).subList(1, refs.length));
        for (int i = 1; isMap && i < refs.length; i += 2) items.add(new AbstractMap.SimpleImmutableEntry<>(refs[i], refs[i + 1]));
        final Set<?> inOrder = new TreeSet<Object>((Comparator<Object>) refs[0]) {
            private static final long serialVersionUID = 1;

            @Override
            public int size() {
                return items.size();
            }

            @Override
            public Iterator<Object> iterator() {
                return items.iterator();
            }
        };
        if (!isMap) {
            ((Set<Object>) o).addAll(inOrder);
            return;
        }
        ((Map<Object, Object>) o).putAll(new TreeMap<Object, Object>((Comparator<Object>) refs[0]) {
            private static final long serialVersionUID = 1;

            @Override
            public int size() {
                return items.size();
            }

            @Override
            public Set<Map.Entry<Object, Object>> entrySet() {
                return (Set<Map.Entry<Object, Object>>) inOrder;
            }
        });
    }

    @Override
    boolean finds(Object o, Content content) {
        // A tree is copied in its order, whatever its keys have become.
        if (sorted || !callsApp(content)) return true;
        Collection<Object> keys = keys(o);
        for (int i = 1; i < content.refs.length; i += stride) {
            if (!keys.contains(content.refs[i])) return false;
        }
        return true;
    }
}
