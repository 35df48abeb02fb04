package dexwright.runtime.offload;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Random;

/** Reads what has no getter from a platform object's serialized form, which is a documented API. No other object is written. */
final class SerialForm extends ObjectOutputStream {
    private enum Goal { TABLE, FIRST_OBJECT, END }

    /** Stops the writing once the goal is reached. */
    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1;

        @Override
        public Throwable fillInStackTrace() {
            return this;
        }
    }

    private final ByteArrayOutputStream bytes;
    private final Goal goal;
    private Object root, found;
    private int capacity;
    private float load;

    private SerialForm(ByteArrayOutputStream bytes, Goal goal) throws IOException {
        super(bytes);
        this.bytes = bytes;
        this.goal = goal;
        enableReplaceObject(true);
    }

    private static SerialForm of(Object o, Goal goal) throws StayLocal {
        try {
            SerialForm form = new SerialForm(new ByteArrayOutputStream(), goal);
            if (form.reaches(o)) return form;
        } catch (IOException unexpected) {
            // The reason below fits this too.
        }
        throw new StayLocal("cannot send a " + o.getClass().getName());
    }

    private boolean reaches(Object o) throws IOException {
        try {
            writeObject(o);
        } catch (Enough reached) {
            return true;
        }
        flush();
        return goal == Goal.END;
    }

    /** Returns the last bytes that were written. */
    private ByteBuffer tail(int length) {
        return ByteBuffer.wrap(bytes.toByteArray(), bytes.size() - length, length);
    }

    /** Returns the number of buckets of a HashMap or HashSet, and the bits of its load factor. */
    static long[] ofTable(Object table) throws StayLocal {
        SerialForm form = of(table, Goal.TABLE);
        return new long[] {form.capacity, Float.floatToRawIntBits(form.load)};
    }

    static boolean isAccessOrdered(LinkedHashMap<?, ?> map) throws StayLocal {
        return of(map, Goal.END).tail(1).get() != 0;
    }

    /** Returns the first object that it refers to: what a view stands on, or an EnumMap's class of keys. */
    static Object firstObject(Object o) throws StayLocal {
        return of(o, Goal.FIRST_OBJECT).found;
    }

    /** Returns a generator's seed and, if it has one, the bits of its spare Gaussian. */
    static long[] ofRandom(Random random) throws StayLocal {
        // The fields haveNextNextGaussian, nextNextGaussian and seed, and an end mark.
        ByteBuffer fields = of(random, Goal.END).tail(1 + 8 + 8 + 1);
        boolean spare = fields.get() != 0;
        long gaussian = fields.getLong(), seed = fields.getLong();
        return spare ? new long[] {seed, gaussian} : new long[] {seed};
    }

    @Override
    protected Object replaceObject(Object o) {
        if (root == null) return root = o;
        if (goal != Goal.FIRST_OBJECT) return null;
        found = o;
        throw new Enough();
    }

    /** A map has just written its fields, loadFactor and threshold. A set writes its load factor next. */
    @Override
    public void writeInt(int buckets) throws IOException {
        if (goal != Goal.TABLE) {
            super.writeInt(buckets);
            return;
        }
        capacity = buckets;
        if (root instanceof HashSet) return;
        flush();
        writeFloat(tail(4 + 4).getFloat());
    }

    @Override
    public void writeFloat(float factor) {
        load = factor;
        throw new Enough();
    }
}
