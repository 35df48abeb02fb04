package dexwright.runtime.offload;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Vector;

/** What is left to do when a message has been read and checked: writes to older objects, and the filling of adapted ones. */
final class Changes {
    /** A field's value, or with an array as its ref, a range of elements. */
    private static final class Write {
        Node node;
        int index;
        long bits;
        Object ref;
    }

    private static final class Fill {
        Node node;
        Content content;
        boolean touched;

        /** An object that the message introduces has no earlier content. */
        boolean isNew() {
            return node.content == null;
        }
    }

    /** How often keys whose hashes depend on other tables are put again. */
    private static final int PASSES = 4;

    private final Graph graph;
    /** The objects from this number on are out of any other thread's reach. */
    private final int firstNew;
    private final List<Write> writes = new ArrayList<>();
    /** Those that run none of the app's code, and those that may. */
    private final List<Fill> plain = new ArrayList<>(), keyed = new ArrayList<>();

    Changes(Graph graph, int firstNew) {
        this.graph = graph;
        this.firstNew = firstNew;
    }

    void setField(Node node, int field, long bits, Object ref) {
        Write write = new Write();
        write.node = node;
        write.index = field;
        write.bits = bits;
        write.ref = ref;
        writes.add(write);
    }

    void setRange(Node node, int index, Object values) {
        setField(node, index, 0, values);
    }

    void fill(Node node, Content content) {
        Fill fill = new Fill();
        fill.node = node;
        fill.content = content;
        Adapter adapter = node.shape.adapter;
        (adapter.callsApp(content) || !fill.isNew() && adapter.callsApp(node.content) ? keyed : plain).add(fill);
    }

    List<Node> filled() {
        List<Node> nodes = new ArrayList<>();
        for (Fill fill : plain) nodes.add(fill.node);
        for (Fill fill : keyed) nodes.add(fill.node);
        return nodes;
    }

    /**
     * Returns the one older stream that changes, whose lock the call would have taken too. Where another lock might be needed
     * under it, which could deadlock, this returns an object that no other thread has.
     */
    Object lock() {
        Object stream = this;
        for (Write w : writes) {
            Object o = w.node.object;
            if (w.node.id >= firstNew || o == stream || !(o instanceof ByteArrayOutputStream || o instanceof ByteArrayInputStream)) continue;
            if (stream != this) return this;
            stream = o;
        }
        for (Node node : graph.nodes) {
            if (node.object instanceof Vector || node.object instanceof StringBuffer || node.object instanceof Random) return this;
        }
        return keyed.isEmpty() ? stream : this;
    }

    /** Makes all the changes, or throws with none made. */
    void commit() throws ReflectiveOperationException, StayLocal {
        for (Fill fill : plain) {
            if (!perform(fill, fill.isNew() ? fill.node.object : rehearsal(fill))) throw inexact(fill.node.shape);
        }
        reserveStack(64);
        boolean done = false;
        try {
            write();
            // The app's keys can be hashed only now that their fields are set. That may count calls, or cache a hash.
            List<Node> expected = keyed.isEmpty() ? Collections.<Node>emptyList() : snapshot();
            settle(true);
            for (Fill fill : plain) {
                if (!fill.isNew() && !replace(fill)) throw inexact(fill.node.shape);
            }
            settle(false);
            for (int i = 0; i < expected.size(); i++) expected.get(i).restore();
            done = true;
        } finally {
            if (!done) undo();
        }
    }

    /** Overflows now if undoing could. */
    private static int reserveStack(int frames) {
        return frames == 0 ? 0 : 1 + reserveStack(frames - 1);
    }

    static StayLocal inexact(Shape shape) {
        return new StayLocal("cannot rebuild a " + shape.type.getName() + " exactly");
    }

    /** Returns an object like the one to be filled, to try on: not all can be undone, such as a table's growth. */
    private static Object rehearsal(Fill fill) throws StayLocal {
        Shape shape = fill.node.shape;
        Object copy = shape.adapter.make(shape.type, fill.node.content);
        // The app's keys may not be fit to hash just now, and only the table's own numbers matter.
        if (!shape.adapter.callsApp(fill.node.content)) shape.adapter.fill(copy, fill.node.content);
        return copy;
    }

    /** Threads may share these classes with no lock of their own. The call would have taken this lock too, and only one is held. */
    private static boolean replace(Fill fill) throws ReflectiveOperationException, StayLocal {
        Object o = fill.node.object;
        if (!(o instanceof Vector || o instanceof StringBuffer)) return perform(fill, o);
        synchronized (o) {
            if (!fill.node.isUnchanged()) throw new StayLocal("the state changed during the call");
            return perform(fill, o);
        }
    }

    private static boolean perform(Fill fill, Object o) throws StayLocal {
        fill.touched |= o == fill.node.object;
        fill.node.shape.adapter.fill(o, fill.content);
        return fill.node.shape.adapter.holds(o, fill.content);
    }

    private void write() throws IllegalAccessException {
        for (int i = 0; i < writes.size(); i++) {
            Write w = writes.get(i);
            if (w.node.shape.kind == Shape.Kind.FIELDS) w.node.shape.set(w.node.object, w.index, w.bits, w.ref);
            else System.arraycopy(w.ref, 0, w.node.object, w.index, Array.getLength(w.ref));
        }
    }

    private List<Node> snapshot() throws ReflectiveOperationException, StayLocal {
        List<Node> copies = new ArrayList<>();
        for (Node node : graph.nodes) {
            if (node.constant >= 0 || !node.shape.hasSlots() || node.id < firstNew && node.sent == null) continue;
            Node copy = new Node(node.id, node.shape, node.object);
            graph.open(copy);
            // Of an older object, the fields that were not sent may be another thread's.
            if (node.sent != null) copy.sent = node.sent;
            copies.add(copy);
        }
        return copies;
    }

    /** Fills the keyed tables until all are right. A trial fills the new ones, and copies of the others. */
    private void settle(boolean trial) throws StayLocal {
        Object[] tables = new Object[keyed.size()];
        for (int i = 0; i < tables.length; i++) tables[i] = trial && !keyed.get(i).isNew() ? rehearsal(keyed.get(i)) : keyed.get(i).node.object;
        for (int pass = 0; ; pass++) {
            boolean settled = true;
            // A key that is itself a table was, as a rule, met after the table that holds it.
            for (int i = tables.length - 1; i >= 0; i--) {
                Fill fill = keyed.get(i);
                Adapter adapter = fill.node.shape.adapter;
                if (adapter.holds(tables[i], fill.content)) continue;
                if (pass == PASSES) throw inexact(fill.node.shape);
                fill.touched |= tables[i] == fill.node.object;
                adapter.fill(tables[i], fill.content);
                settled = false;
            }
            if (settled) return;
        }
    }

    private void undo() throws IllegalAccessException, StayLocal {
        Node last = null;
        for (int i = 0; i < writes.size(); i++) {
            if (writes.get(i).node != last) (last = writes.get(i).node).restore();
        }
        refill(plain);
        for (int pass = 0; pass < PASSES; pass++) refill(keyed);
        if (!keyed.isEmpty()) graph.restore();
    }

    private static void refill(List<Fill> fills) throws StayLocal {
        for (int i = fills.size() - 1; i >= 0; i--) {
            Fill fill = fills.get(i);
            if (fill.touched && !fill.isNew()) fill.node.shape.adapter.fill(fill.node.object, fill.node.content);
        }
    }
}
