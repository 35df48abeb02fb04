package judge;

import java.util.*;

/** Numbers objects in the order in which they are met, and remembers how each was reached. */
final class Census {
    final List<Object> objects = new ArrayList<>();
    private final Map<Object, Integer> numbers = new IdentityHashMap<>();
    private final List<Object> parents = new ArrayList<>();
    private final List<Integer> slots = new ArrayList<>();

    /** Returns an object's number, or null. */
    Integer number(Object o) {
        return numbers.get(o);
    }

    /** Adds an object that a slot of parent holds. The parent of a root is its name. */
    void add(Object o, Object parent, int slot) {
        if (Heap.isValue(o) || numbers.containsKey(o)) return;
        numbers.put(o, objects.size());
        objects.add(o);
        parents.add(parent);
        slots.add(slot);
    }

    /** Adds all that can be reached. Returns each object's class and the content of its slots, with objects as their numbers. */
    List<Object[]> close() throws IllegalAccessException {
        List<Object[]> rows = new ArrayList<>();
        for (int i = 0; i < objects.size(); i++) {
            Object o = objects.get(i);
            Object[] row = new Object[1 + Heap.slots(o)];
            row[0] = o.getClass();
            for (int slot = 0; slot < row.length - 1; slot++) row[1 + slot] = note(Heap.get(o, slot), o, slot);
            rows.add(row);
        }
        return rows;
    }

    /** Adds an object, and returns what to compare it by. */
    Object note(Object o, Object parent, int slot) {
        if (o == null || o instanceof Integer || Heap.isValue(o)) return o;
        add(o, parent, slot);
        return Collections.singletonList(numbers.get(o));
    }

    String path(int number) {
        Object parent = parents.get(number);
        return parent instanceof String ? (String) parent : path(numbers.get(parent), slots.get(number));
    }

    String path(int number, int slot) {
        Object o = objects.get(number);
        return path(number) + (o instanceof Object[] ? "[" + slot + "]" : Heap.step(o, slot));
    }
}
