package dexwright.runtime.offload;

import java.lang.reflect.Array;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes a graph's objects: first a head for each, which is enough to make it, and then bodies, which set fields and elements. */
final class Encoder {
    /** How a head begins. A box's is BOX plus twice its type's index, plus 1 if it is not the cached one. */
    static final int STRING = 0, INTERNED = 1, CLASS = 2, CONSTANT = 3, ENUM = 4, ARRAY = 5, OBJECT = 6, ADAPTED = 7, THROWN = 8, BOX = 9;
    /** Changes that are fewer elements apart than this go as one range. */
    private static final int GAP = 3;

    final Output out = new Output();
    private final Graph graph;
    private final Set<Shape> described = new HashSet<>();

    Encoder(Graph graph) {
        this.graph = graph;
    }

    /** Writes the heads of the nodes from first on. Exceptions that are not in thrown go as their identity alone. */
    void heads(int first, Map<Node, Thrown> thrown) throws ReflectiveOperationException, StayLocal {
        out.count(graph.nodes.size() - first);
        for (Node node : graph.nodes.subList(first, graph.nodes.size())) {
            Object o = node.object;
            if (node.constant >= 0) {
                out.count(CONSTANT);
                out.count(node.constant);
            } else if (node.shape.kind == Shape.Kind.VALUE) {
                value(o);
            } else if (o instanceof Enum) {
                begin(ENUM, ((Enum<?>) o).getDeclaringClass());
                out.count(((Enum<?>) o).ordinal());
            } else if (node.shape.kind == Shape.Kind.ARRAY) {
                begin(ARRAY, node.shape.type);
                out.count(Array.getLength(o));
            } else if (node.shape.kind == Shape.Kind.ADAPTED && node.content != null) {
                begin(ADAPTED, node.shape.type);
                splice(Content.of(Content.NO_DATA), node.content);
            } else if (thrown.containsKey(node)) {
                begin(THROWN, node.shape.type);
                thrown.get(node).write(out);
                refs(thrown.get(node).refs, 0, thrown.get(node).refs.length);
            } else {
                object(node.shape);
            }
        }
    }

    private void begin(int tag, Class<?> type) throws ClassNotFoundException, StayLocal {
        out.count(tag);
        out.name(graph.classes.nameOf(type));
    }

    private void value(Object o) throws ClassNotFoundException, StayLocal {
        if (o instanceof Class) {
            begin(CLASS, (Class<?>) o);
        } else if (o instanceof String) {
            String text = (String) o;
            // Interning the string itself could make it the one that a literal, loaded later, turns out to be.
            out.count(new String(text.toCharArray()).intern() == o ? INTERNED : STRING);
            out.text(text);
        } else {
            char type = Primitives.boxed(o.getClass());
            long bits = Primitives.unbox(o);
            out.count(BOX + 2 * Primitives.LETTERS.indexOf(type) + (Primitives.box(type, bits) == o ? 0 : 1));
            out.primitive(type, bits);
        }
    }

    private void object(Shape shape) throws ClassNotFoundException, StayLocal {
        boolean first = described.add(shape);
        if (first && !shape.mayBeBlank()) throw new StayLocal("cannot send a " + shape.base.getName());
        begin(OBJECT, shape.type);
        if (!first) return;
        // With these, a server that lacks the class can pass over its fields, and tell whether its code could notice.
        out.text(new String(shape.letters));
        List<String> supertypes = shape.supertypes();
        out.count(supertypes.size());
        for (String name : supertypes) out.name(name);
    }

    /** Writes a value of a declared type, which is boxed if that is primitive. */
    void typed(Class<?> type, Object value) {
        if (!type.isPrimitive()) out.count(graph.number(value));
        else if (type != void.class) out.primitive(Primitives.letter(type), Primitives.unbox(value));
    }

    private void refs(Object[] refs, int from, int count) {
        out.count(count);
        for (int i = from; i < from + count; i++) out.count(graph.number(refs[i]));
    }

    /** Writes an adapted object's new content, but for the start and the end that it shares with the old. */
    private void splice(Content old, Content now) {
        out.count(now.bits.length);
        for (long n : now.bits) out.number(n);

        int most = Math.min(old.data.length, now.data.length), head = 0, tail = 0;
        while (head < most && old.data[head] == now.data[head]) head++;
        while (head + tail < most && old.data[old.data.length - 1 - tail] == now.data[now.data.length - 1 - tail]) tail++;
        out.count(head);
        out.count(tail);
        out.count(now.data.length - head - tail);
        out.raw(now.data, head, now.data.length - head - tail);

        most = Math.min(old.refs.length, now.refs.length);
        head = tail = 0;
        while (head < most && old.refs[head] == now.refs[head]) head++;
        while (head + tail < most && old.refs[old.refs.length - 1 - tail] == now.refs[now.refs.length - 1 - tail]) tail++;
        out.count(head);
        out.count(tail);
        refs(now.refs, head, now.refs.length - head - tail);
    }

    /** Writes the body of a node that has just been introduced. An adapted object's content is in its head. */
    void whole(Node node) {
        if (node.content == null || node.shape.kind == Shape.Kind.ADAPTED) return;
        out.count(node.id + 1);
        if (node.shape.kind == Shape.Kind.FIELDS) {
            fields(node.shape, node.content, node.sent);
            return;
        }
        int length = Array.getLength(node.object);
        if (length > 0) range(node.shape.letters[0], node.content, 0, 0, length);
        out.count(0);
    }

    /** Writes a body with what has changed in a node. */
    void changes(Node node, Content now) {
        Content old = node.content;
        out.count(node.id + 1);
        if (node.shape.kind == Shape.Kind.ADAPTED) {
            splice(old, now);
        } else if (node.shape.kind == Shape.Kind.FIELDS) {
            boolean[] changed = new boolean[now.bits.length];
            for (int i = 0; i < changed.length; i++) changed[i] = now.bits[i] != old.bits[i] || now.refs[i] != old.refs[i];
            fields(node.shape, now, changed);
        } else {
            ranges(node.shape.letters[0], old, now, Array.getLength(node.object));
        }
    }

    void endBodies() {
        out.count(0);
    }

    /** Writes groups of seven fields, each a mask and then the chosen values. */
    private void fields(Shape shape, Content content, boolean[] chosen) {
        for (int group = 0; group < chosen.length; group += 7) {
            int end = Math.min(group + 7, chosen.length), mask = 0;
            for (int i = group; i < end; i++) mask |= chosen[i] ? 1 << i - group : 0;
            out.count(mask);
            for (int i = group; i < end; i++) {
                if (!chosen[i]) continue;
                if (shape.letters[i] == 'L') out.count(graph.number(content.refs[i]));
                else out.primitive(shape.letters[i], content.bits[i]);
            }
        }
    }

    private void ranges(char type, Content old, Content now, int length) {
        int written = 0;
        for (int start = nextChange(type, old, now, 0, length); start < length; ) {
            int end = start + 1, next;
            while ((next = nextChange(type, old, now, end, length)) < length && next - end < GAP) end = next + 1;
            range(type, now, start - written, start, end - start);
            written = end;
            start = next;
        }
        out.count(0);
    }

    private static int nextChange(char type, Content old, Content now, int from, int length) {
        if (type == 'L') {
            while (from < length && old.refs[from] == now.refs[from]) from++;
            return from;
        }
        int width = Primitives.width(type), at = from * width;
        byte[] a = old.data, b = now.data;
        while (at < a.length && a[at] == b[at]) at++;
        return at / width;
    }

    private void range(char type, Content content, int skipped, int start, int count) {
        out.count(count);
        out.count(skipped);
        if (type != 'L') Primitives.write(out, content.data, type, start, count);
        else for (int i = start; i < start + count; i++) out.count(graph.number(content.refs[i]));
    }
}
