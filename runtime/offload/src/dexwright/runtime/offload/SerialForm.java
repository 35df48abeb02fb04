package dexwright.runtime.offload;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Random;

/** Reads numbers that have no getter from an object's serialized form, which is a documented API. It stops before any element. */
final class SerialForm extends ObjectOutputStream {
    private final ByteArrayOutputStream bytes;
    private boolean isSet;
    private int capacity;
    private float load;

    private SerialForm(ByteArrayOutputStream bytes) throws IOException {
        super(bytes);
        this.bytes = bytes;
    }

    /** Returns the number of buckets of a HashMap or HashSet, and the bits of its load factor. */
    static long[] ofTable(Object table) throws StayLocal {
        SerialForm form = null;
        try {
            form = new SerialForm(new ByteArrayOutputStream());
            form.isSet = table instanceof HashSet;
            form.writeUnshared(table);
        } catch (Enough stopped) {
            return new long[] {form.capacity, Float.floatToRawIntBits(form.load)};
        } catch (IOException unexpected) {
            // Refused below.
        }
        throw new StayLocal("cannot read a hash table's capacity");
    }

    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1;

        @Override
        public Throwable fillInStackTrace() {
            return this;
        }
    }

    /** A map has just written its fields, loadFactor and threshold. A set writes its load factor next. */
    @Override
    public void writeInt(int buckets) throws IOException {
        capacity = buckets;
        if (isSet) return;
        flush();
        writeFloat(ByteBuffer.wrap(bytes.toByteArray()).getFloat(bytes.size() - 8));
    }

    @Override
    public void writeFloat(float factor) {
        load = factor;
        throw new Enough();
    }

    /** Returns a generator's seed. Its form ends in haveNextNextGaussian, nextNextGaussian, seed and an end mark. */
    static long seedOf(Random random) throws StayLocal {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            ObjectOutputStream out = new ObjectOutputStream(bytes);
            out.writeObject(random);
            out.flush();
        } catch (IOException unexpected) {
            throw new StayLocal("cannot send a java.util.Random");
        }
        ByteBuffer form = ByteBuffer.wrap(bytes.toByteArray());
        if (form.get(bytes.size() - 18) != 0) throw new StayLocal("a Random holds a spare Gaussian");
        return form.getLong(bytes.size() - 9);
    }
}
