package dexwright.runtime.offload;

import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedList;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Stack;
import java.util.Vector;

/** The adapters for lists and queues. */
@SuppressWarnings("unchecked")
final class Sequences {
    private static final Class<?> ARRAY_VIEW = Arrays.asList().getClass();

    private Sequences() {}

    static void register(Map<Class<?>, Adapter> all) {
        for (Class<?> type : new Class<?>[] {ArrayList.class, LinkedList.class, ArrayDeque.class, Vector.class, Stack.class}) {
            all.put(type, new Growing());
        }
        all.put(ARRAY_VIEW, new ArrayView());
        all.put(Collections.singletonList(null).getClass(), new Single());
        all.put(Collections.singleton(null).getClass(), new Single());
        all.put(PriorityQueue.class, new Heap());
    }

    static boolean isArrayView(Class<?> type) {
        return type == ARRAY_VIEW;
    }

    /** Returns a collection's elements after one other object. */
    static Object[] after(Object first, Collection<?> collection) {
        Object[] elements = collection.toArray(), refs = new Object[1 + elements.length];
        refs[0] = first;
        System.arraycopy(elements, 0, refs, 1, elements.length);
        return refs;
    }

    /** Replaces elements one by one, which leaves the list's iterators valid, as the local call would. */
    private static void setAll(List<Object> list, Object[] refs, int from) {
        ListIterator<Object> each = list.listIterator();
        for (int i = from; i < refs.length; i++) {
            if (each.next() != refs[i]) each.set(refs[i]);
        }
    }

    private static final class Growing extends Adapter {
        @Override
        Content read(Object o) {
            Object[] elements = ((Collection<?>) o).toArray();
            return o instanceof Vector ? Content.of(elements, ((Vector<?>) o).capacity()) : Content.of(elements);
        }

        @Override
        long room(Content content) {
            return content.bits.length > 0 ? 4L * (int) content.bits[0] : 0;
        }

        @Override
        Object make(Class<?> type, Content content) {
            if (type == ArrayList.class) return new ArrayList<>();
            if (type == LinkedList.class) return new LinkedList<>();
            if (type == ArrayDeque.class) return new ArrayDeque<>();
            return type == Stack.class ? new Stack<>() : new Vector<>((int) content.bits[0]);
        }

        @Override
        void fill(Object o, Content content) {
            Collection<Object> collection = (Collection<Object>) o;
            if (o instanceof List && collection.size() == content.refs.length) {
                setAll((List<Object>) o, content.refs, 0);
            } else {
                if (o instanceof ArrayList) ((ArrayList<?>) o).ensureCapacity(content.refs.length);
                collection.clear();
                for (Object element : content.refs) collection.add(element);
            }
            if (o instanceof Vector) ((Vector<?>) o).ensureCapacity((int) content.bits[0]);
        }
    }

    /** The first reference is the class of the array, as far as toArray tells it. */
    private static final class ArrayView extends Adapter {
        @Override
        Content read(Object o) {
            return Content.of(after(((List<?>) o).toArray().getClass(), (List<?>) o));
        }

        @Override
        int needs() {
            return 1;
        }

        @Override
        Object make(Class<?> type, Content content) {
            return Arrays.asList((Object[]) Array.newInstance(((Class<?>) content.refs[0]).getComponentType(), content.refs.length - 1));
        }

        @Override
        void fill(Object o, Content content) {
            setAll((List<Object>) o, content.refs, 1);
        }
    }

    private static final class Single extends Adapter {
        @Override
        Content read(Object o) {
            return Content.of(((Collection<?>) o).toArray());
        }

        @Override
        int needs() {
            return 1;
        }

        @Override
        Object make(Class<?> type, Content content) {
            return List.class.isAssignableFrom(type) ? Collections.singletonList(content.refs[0]) : Collections.singleton(content.refs[0]);
        }

        @Override
        void fill(Object o, Content content) {}
    }

    /** The comparator, and then the heap's array. Adding in that order moves nothing, so ties come out as they would have. */
    private static final class Heap extends Adapter {
        @Override
        Content read(Object o) {
            return Content.of(after(((PriorityQueue<?>) o).comparator(), (PriorityQueue<?>) o));
        }

        @Override
        int needs() {
            return 1;
        }

        @Override
        boolean callsApp(Content content) {
            return anyOwn(content.refs, 0, 1);
        }

        @Override
        Object make(Class<?> type, Content content) {
            return new PriorityQueue<>(content.refs.length, (Comparator<Object>) content.refs[0]);
        }

        @Override
        void fill(Object o, Content content) {
            PriorityQueue<Object> queue = (PriorityQueue<Object>) o;
            queue.clear();
            for (int i = 1; i < content.refs.length; i++) queue.add(content.refs[i]);
        }
    }
}
