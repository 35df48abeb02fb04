package dexwright.runtime.offload;

import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads what an {@link Encoder} wrote. It makes and sets the new objects; what it would do to older ones, it leaves in {@link #changes}. */
final class Decoder {
    /** An adapted object or an exception, whose head refers to objects that may come later. */
    private static final class Pending {
        Node node;
        int[] ids;
        Content content;
        Thrown thrown;
    }

    private static final int PASSES = 6;

    final Changes changes;
    private final Input in;
    private final Graph graph;
    private final boolean onServer;
    /** The number of the first node that this message introduces. */
    private final int first;
    private final List<Pending> pending = new ArrayList<>();
    private final Map<String, char[]> described = new HashMap<>();
    /** The shapes of the classes that have been described, without those that the server lacks. */
    private final Map<String, Shape> shapes = new HashMap<>();
    /** The fields' types of each object whose class the server lacks. */
    private final Map<Node, char[]> strangers = new HashMap<>();

    Decoder(Input in, Graph graph, boolean onServer) {
        this.in = in;
        this.graph = graph;
        this.onServer = onServer;
        first = graph.nodes.size();
        changes = new Changes(graph, onServer ? 0 : first);
    }

    void readObjects() throws ReflectiveOperationException, IOException, StayLocal {
        for (int n = in.count(); n > 0; n--) head();
        makePending();
        for (int last = 0, id; (id = in.upTo(graph.nodes.size())) != 0; last = id) {
            Input.check(id > last);
            body(graph.nodes.get(id - 1));
        }
    }

    /** Reports whether a {@link Stranger} stands in for any whose class the server lacks. */
    boolean hasStrangers() {
        return !strangers.isEmpty();
    }

    /** Reads a value of a declared type, and boxes it if that is primitive. */
    Object typed(Class<?> type) throws StayLocal {
        if (!type.isPrimitive()) return ref(type);
        char letter = Primitives.letter(type);
        return letter == 'V' ? null : Primitives.box(letter, in.primitive(letter));
    }

    private Object ref(Class<?> type) throws StayLocal {
        Object o = graph.nodes.get(in.upTo(graph.nodes.size() - 1)).object;
        if (o != null && !type.isInstance(o)) throw new StayLocal(hasStrangers() ? "the server lacks a class" : "malformed state");
        return o;
    }

    private Node add(Object o) throws ReflectiveOperationException {
        Node node = graph.add(graph.classes.shape(o.getClass()));
        graph.bind(node, o);
        return node;
    }

    private Class<?> type() throws ClassNotFoundException, StayLocal {
        return graph.classes.named(in.name());
    }

    private void head() throws ReflectiveOperationException, StayLocal {
        int tag = in.upTo(Encoder.BOX + 15);
        switch (tag) {
        case Encoder.STRING: add(in.text()); break;
        case Encoder.INTERNED: add(in.text().intern()); break;
        case Encoder.CLASS: add(type()); break;
        case Encoder.CONSTANT:
            int number = in.upTo(graph.constants.objects.size() - 1);
            add(graph.constants.objects.get(number)).constant = number;
            break;
        case Encoder.ENUM:
            Class<?> type = type();
            Input.check(type.getSuperclass() == Enum.class);
            add(graph.classes.constant(type, in.upTo(Integer.MAX_VALUE)));
            break;
        case Encoder.ARRAY: array(type()); break;
        case Encoder.OBJECT: object(in.name()); break;
        case Encoder.ADAPTED: adapted(graph.classes.shape(type())); break;
        case Encoder.THROWN: thrown(type()); break;
        default:
            char letter = Primitives.LETTERS.charAt((tag - Encoder.BOX) / 2);
            long bits = in.primitive(letter);
            add((tag - Encoder.BOX) % 2 == 0 ? Primitives.box(letter, bits) : Primitives.newBox(letter, bits));
        }
    }

    private void array(Class<?> type) throws ReflectiveOperationException, StayLocal {
        Input.check(type.isArray());
        int length = onServer ? in.upTo(Integer.MAX_VALUE) : in.count();
        in.claim((long) length * Primitives.width(Primitives.letter(type.getComponentType())));
        add(Array.newInstance(type.getComponentType(), length));
    }

    private void object(String name) throws ReflectiveOperationException, StayLocal {
        if (!described.containsKey(name)) describe(name);
        Shape shape = shapes.get(name);
        in.claim(8L * described.get(name).length);
        if (shape != null) {
            add(graph.classes.allocate(shape.type));
            return;
        }
        Node node = graph.add(graph.classes.shape(Object.class));
        graph.bind(node, new Stranger());
        strangers.put(node, described.get(name));
    }

    private void describe(String name) throws ReflectiveOperationException, StayLocal {
        String letters = in.text();
        described.put(name, letters.toCharArray());
        boolean lacking = onServer && !graph.classes.has(name);
        for (int n = in.count(); n > 0; n--) {
            String supertype = in.name();
            if (lacking && graph.classes.has(supertype)) throw new StayLocal("the server lacks a class");
        }
        if (lacking) return;
        Class<?> type = graph.classes.named(name);
        Input.check(!type.isPrimitive() && !type.isInterface() && !type.isArray() && !Enum.class.isAssignableFrom(type));
        Shape shape = graph.classes.shape(type);
        Input.check(letters.equals(new String(shape.letters)));
        Input.check(onServer ? shape.mayBeBlank() : shape.kind == Shape.Kind.FIELDS && shape.complete && !shape.hasFinalizer());
        shapes.put(name, shape);
    }

    private Pending postpone(Shape shape) {
        Pending p = new Pending();
        p.node = graph.add(shape);
        pending.add(p);
        return p;
    }

    private void adapted(Shape shape) throws StayLocal {
        Input.check(shape.adapter != null);
        Pending p = postpone(shape);
        long[] bits = bits();
        byte[] data = data(Content.NO_DATA);
        in.upTo(0);
        in.upTo(0);
        p.ids = ids();
        p.content = new Content(bits, data, new Object[p.ids.length]);
        in.claim(shape.adapter.room(p.content));
    }

    private void thrown(Class<?> type) throws ReflectiveOperationException, StayLocal {
        Input.check(!onServer && Throwable.class.isAssignableFrom(type) && !graph.classes.shape(type).hasFinalizer());
        Pending p = postpone(graph.classes.shape(type));
        p.thrown = Thrown.read(in);
        p.ids = ids();
        p.content = Content.of(p.thrown.refs = new Object[p.ids.length]);
    }

    private long[] bits() throws StayLocal {
        long[] bits = new long[in.count()];
        for (int i = 0; i < bits.length; i++) bits[i] = in.number();
        return bits;
    }

    private byte[] data(byte[] old) throws StayLocal {
        int head = in.upTo(old.length), tail = in.upTo(old.length - head), count = in.count();
        byte[] data = new byte[head + count + tail];
        System.arraycopy((Object) old, 0, data, 0, head);
        System.arraycopy((Object) in.bytes, in.skip(count), data, head, count);
        System.arraycopy((Object) old, old.length - tail, data, head + count, tail);
        return data;
    }

    private int[] ids() throws StayLocal {
        int[] ids = new int[in.count()];
        for (int i = 0; i < ids.length; i++) ids[i] = in.upTo(Integer.MAX_VALUE);
        return ids;
    }

    /** Looks up the first references of a head, and reports whether all of those have been made. */
    private boolean resolve(Pending p, int count) throws StayLocal {
        Input.check(count <= p.ids.length);
        for (int i = 0; i < count; i++) {
            Input.check(p.ids[i] < graph.nodes.size());
            if ((p.content.refs[i] = graph.nodes.get(p.ids[i]).object) == null && p.ids[i] != 0) return false;
        }
        return true;
    }

    private void make(Pending p) throws ReflectiveOperationException, IOException, StayLocal {
        Shape shape = p.node.shape;
        if (p.node.object != null || !resolve(p, p.thrown != null ? 1 : shape.adapter.needs())) return;
        Object made = p.thrown != null ? p.thrown.make(shape, (String) p.content.refs[0]) : shape.adapter.make(shape.type, p.content);
        if (made.getClass() != shape.type) throw Changes.inexact(shape);
        graph.bind(p.node, made);
    }

    private void makePending() throws ReflectiveOperationException, IOException, StayLocal {
        // Most need nothing that is pending. A view needs what it stands on, which may have been met before or after it.
        for (int pass = 0; pass < PASSES; pass++) {
            for (int i = 0; i < pending.size(); i++) make(pending.get(pass % 2 == 0 ? pending.size() - 1 - i : i));
        }
        for (Pending p : pending) {
            if (p.node.object == null || !resolve(p, p.ids.length)) throw new StayLocal("views nest too deeply");
            if (p.thrown != null) p.thrown.finish((Throwable) p.node.object, graph.signature);
            else changes.fill(p.node, p.content);
        }
    }

    private void body(Node node) throws ReflectiveOperationException, StayLocal {
        // On the phone, an enum constant is the app's own even if this reply is the first to name it.
        boolean own = onServer || node.id >= first && !(node.object instanceof Enum);
        Input.check(node.constant < 0 && node.shape.kind != Shape.Kind.VALUE);
        if (node.shape.kind == Shape.Kind.FIELDS) {
            fields(node, own);
        } else if (node.shape.kind == Shape.Kind.ARRAY) {
            if (!own) permit(node, 0);
            ranges(node, own);
        } else {
            Input.check(!own);
            permit(node, 0);
            splice(node);
        }
    }

    private static void permit(Node node, int slot) throws StayLocal {
        if (!node.isWritable(slot)) throw new StayLocal("the call wrote what the plan does not list");
    }

    private void fields(Node node, boolean own) throws IllegalAccessException, StayLocal {
        boolean stranger = hasStrangers() && strangers.containsKey(node);
        char[] letters = stranger ? strangers.get(node) : node.shape.letters;
        for (int i = 0, mask = 0; i < letters.length; i++, mask >>= 1) {
            if (i % 7 == 0) mask = in.upTo((1 << Math.min(7, letters.length - i)) - 1);
            if ((mask & 1) == 0) continue;
            long bits = letters[i] == 'L' ? 0 : in.primitive(letters[i]);
            Object ref = letters[i] != 'L' ? null : ref(stranger ? Object.class : node.shape.fields[i].getType());
            if (stranger) continue;
            if (own) {
                node.shape.set(node.object, i, bits, ref);
            } else {
                permit(node, i);
                changes.setField(node, i, bits, ref);
            }
        }
    }

    private void ranges(Node node, boolean own) throws StayLocal {
        Class<?> element = node.shape.type.getComponentType();
        int length = Array.getLength(node.object);
        for (int at = 0, count; (count = in.count()) != 0; at += count) {
            at += in.upTo(length - at - count);
            Object into = own ? node.object : Array.newInstance(element, count);
            int index = own ? at : 0;
            if (element.isPrimitive()) Primitives.read(in, into, node.shape.letters[0], index, count);
            else for (int i = index; i < index + count; i++) ((Object[]) into)[i] = ref(element);
            if (!own) changes.setRange(node, at, into);
        }
    }

    private void splice(Node node) throws StayLocal {
        long[] bits = bits();
        byte[] data = data(node.content.data);
        Object[] old = node.content.refs;
        int head = in.upTo(old.length), tail = in.upTo(old.length - head), count = in.count();
        Object[] refs = new Object[head + count + tail];
        System.arraycopy(old, 0, refs, 0, head);
        for (int i = head; i < head + count; i++) refs[i] = ref(Object.class);
        System.arraycopy(old, old.length - tail, refs, head + count, tail);
        Content content = new Content(bits, data, refs);
        in.claim(node.shape.adapter.room(content));
        changes.fill(node, content);
    }
}
