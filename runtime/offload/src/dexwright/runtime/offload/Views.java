package dexwright.runtime.offload;

import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The adapter for objects that are made around others and never change: views, wrappers and singletons. */
@SuppressWarnings("unchecked")
final class Views extends Adapter {
    private enum Kind { AS_LIST, LIST, SET, MAP, COLLECTION, REVERSED, ONE_LIST, ONE_SET, ONE_MAP, ENTRY }

    private final Kind kind;

    private Views(Kind kind) {
        this.kind = kind;
    }

    static void register(Map<Class<?>, Adapter> all) {
        Comparator<Object> order = Collections.reverseOrder((Comparator<Object>) (Object) String.CASE_INSENSITIVE_ORDER);
        all.put(order.getClass(), new Views(Kind.REVERSED));
        all.put(Arrays.asList().getClass(), new Views(Kind.AS_LIST));
        all.put(Collections.unmodifiableList(new ArrayList<>()).getClass(), new Views(Kind.LIST));
        all.put(Collections.unmodifiableList(new LinkedList<>()).getClass(), new Views(Kind.LIST));
        all.put(Collections.unmodifiableSet(new HashSet<>()).getClass(), new Views(Kind.SET));
        all.put(Collections.unmodifiableMap(new HashMap<>()).getClass(), new Views(Kind.MAP));
        all.put(Collections.unmodifiableCollection(new ArrayList<>()).getClass(), new Views(Kind.COLLECTION));
        all.put(Collections.singletonList(null).getClass(), new Views(Kind.ONE_LIST));
        all.put(Collections.singleton(null).getClass(), new Views(Kind.ONE_SET));
        all.put(Collections.singletonMap(null, null).getClass(), new Views(Kind.ONE_MAP));
        all.put(AbstractMap.SimpleImmutableEntry.class, new Views(Kind.ENTRY));
    }

    @Override
    Content read(Object o) throws StayLocal {
        if (kind == Kind.ONE_LIST || kind == Kind.ONE_SET) return Content.of(((Collection<?>) o).toArray());
        if (needs() == 1) return Content.of(new Object[] {SerialForm.firstObject(o)});
        Map.Entry<?, ?> entry = kind == Kind.ENTRY ? (Map.Entry<?, ?>) o : ((Map<?, ?>) o).entrySet().iterator().next();
        return Content.of(new Object[] {entry.getKey(), entry.getValue()});
    }

    @Override
    int needs() {
        return kind == Kind.ONE_MAP || kind == Kind.ENTRY ? 2 : 1;
    }

    @Override
    Object make(Class<?> type, Content content) {
        Object first = content.refs[0];
        switch (kind) {
        case AS_LIST: return Arrays.asList((Object[]) first);
        case LIST: return Collections.unmodifiableList((List<?>) first);
        case SET: return Collections.unmodifiableSet((Set<?>) first);
        case MAP: return Collections.unmodifiableMap((Map<?, ?>) first);
        case COLLECTION: return Collections.unmodifiableCollection((Collection<?>) first);
        case REVERSED: return Collections.reverseOrder((Comparator<?>) first);
        case ONE_LIST: return Collections.singletonList(first);
        case ONE_SET: return Collections.singleton(first);
        case ONE_MAP: return Collections.singletonMap(first, content.refs[1]);
        default: return new AbstractMap.SimpleImmutableEntry<>(first, content.refs[1]);
        }
    }

    @Override
    void fill(Object o, Content content) {}
}
