package dexwright.runtime.offload;

/** An object that takes part in a call. Both sides know it by the same number. */
final class Node {
    final int id;
    final Shape shape;
    Object object;
    /** Its number among the {@link Constants}, or -1. */
    int constant = -1;
    /** What it held before the call or, if the call made it, afterwards. Null if none of its content travels. */
    Content content;
    /** Which of its shape's slots are sent, and which may change. Null means none. */
    boolean[] sent, writable;

    Node(int id, Shape shape, Object object) {
        this.id = id;
        this.shape = shape;
        this.object = object;
    }

    boolean isWritable(int slot) {
        return writable != null && writable[slot];
    }

    /** Reports whether the slots that were sent still hold what they did. */
    boolean isUnchanged() throws ReflectiveOperationException, StayLocal {
        if (sent == null) return true;
        Content now = shape.read(object);
        if (shape.kind != Shape.Kind.FIELDS) return now.same(content);
        for (int i = 0; i < sent.length; i++) {
            if (sent[i] && (now.bits[i] != content.bits[i] || now.refs[i] != content.refs[i])) return false;
        }
        return true;
    }

    /** Puts back the fields or elements that were sent. */
    void restore() throws IllegalAccessException {
        if (sent == null || shape.kind == Shape.Kind.ADAPTED) return;
        if (shape.kind == Shape.Kind.FIELDS) {
            for (int i = 0; i < sent.length; i++) {
                if (sent[i] && !holds(i)) shape.set(object, i, content.bits[i], content.refs[i]);
            }
        } else if (shape.letters[0] == 'L') {
            System.arraycopy(content.refs, 0, object, 0, content.refs.length);
        } else {
            Primitives.fromBytes(content.data, 0, object, shape.letters[0], 0, content.data.length / Primitives.width(shape.letters[0]));
        }
    }

    private boolean holds(int field) throws IllegalAccessException {
        if (shape.letters[field] == 'L') return shape.fields[field].get(object) == content.refs[field];
        return Primitives.get(shape.fields[field], shape.letters[field], object) == content.bits[field];
    }
}
