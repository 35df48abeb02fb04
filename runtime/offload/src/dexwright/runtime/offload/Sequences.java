package dexwright.runtime.offload;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedList;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Stack;
import java.util.Vector;

/** The adapters for lists, queues and enum sets. */
@SuppressWarnings("unchecked")
final class Sequences {
    private Sequences() {}

    static void register(Map<Class<?>, Adapter> all) {
        for (Class<?> type : new Class<?>[] {ArrayList.class, LinkedList.class, ArrayDeque.class, Vector.class, Stack.class}) {
            all.put(type, new Growing());
        }
        all.put(EnumSet.noneOf(Thread.State.class).getClass(), new Flags());
        all.put(PriorityQueue.class, new Heap());
    }

    /** Returns a collection's elements after one other object. */
    static Object[] after(Object first, Collection<?> collection) {
        Object[] elements = collection.toArray(), refs = new Object[1 + elements.length];
        refs[0] = first;
        System.arraycopy(elements, 0, refs, 1, elements.length);
        return refs;
    }

    /** Replaces elements one by one, which leaves the list's iterators valid, as the local call would. */
    private static void setAll(List<Object> list, Object[] refs) {
        ListIterator<Object> each = list.listIterator();
        for (Object element : refs) {
            if (each.next() != element) each.set(element);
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
                setAll((List<Object>) o, content.refs);
            } else {
                if (o instanceof ArrayList) ((ArrayList<?>) o).ensureCapacity(content.refs.length);
                collection.clear();
                for (Object element : content.refs) collection.add(element);
            }
            if (o instanceof Vector) ((Vector<?>) o).ensureCapacity((int) content.bits[0]);
        }
    }

    /** An EnumSet of up to 64 constants: their class, and the members. */
    @SuppressWarnings("rawtypes")
    private static final class Flags extends Adapter {
        @Override
        Content read(Object o) {
            EnumSet<?> set = (EnumSet<?>) o, some = set.isEmpty() ? EnumSet.complementOf(set) : set;
            return Content.of(after(some.iterator().next().getDeclaringClass(), set));
        }

        @Override
        int needs() {
            return 1;
        }

        @Override
        Object make(Class<?> type, Content content) {
            return EnumSet.noneOf((Class) content.refs[0]);
        }

        @Override
        void fill(Object o, Content content) {
            ((Collection<?>) o).clear();
            ((Collection<Object>) o).addAll(Arrays.asList(content.refs).subList(1, content.refs.length));
        }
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
