package dexwright.runtime.offload;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.InvalidMarkException;
import java.util.BitSet;
import java.util.Date;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** The adapters for the platform's objects that are not collections. */
final class Values {
    private Values() {}

    static void register(Map<Class<?>, Adapter> all) {
        all.put(BigInteger.class, new Big());
        all.put(BigDecimal.class, new Big());
        all.put(StringBuilder.class, new Text());
        all.put(StringBuffer.class, new Text());
        all.put(BitSet.class, new Bits());
        all.put(ByteBuffer.allocate(0).getClass(), new Buffer());
        all.put(Random.class, new Generators());
        all.put(AtomicReference.class, new Holder());
        for (Class<?> type : new Class<?>[] {Date.class, AtomicBoolean.class, AtomicInteger.class, AtomicLong.class}) {
            all.put(type, new Cell());
        }
    }

    private static final class Big extends Adapter {
        @Override
        boolean isNumber() {
            return true;
        }

        @Override
        Content read(Object o) {
            if (o instanceof BigInteger) return Content.of(((BigInteger) o).toByteArray());
            return Content.of(((BigDecimal) o).unscaledValue().toByteArray(), ((BigDecimal) o).scale());
        }

        @Override
        Object make(Class<?> type, Content content) {
            BigInteger digits = new BigInteger(content.data);
            return type == BigInteger.class ? digits : new BigDecimal(digits, (int) content.bits[0]);
        }

        @Override
        void fill(Object o, Content content) {}
    }

    /** The characters, and the capacity. */
    private static final class Text extends Adapter {
        @Override
        Content read(Object o) {
            int capacity = o instanceof StringBuilder ? ((StringBuilder) o).capacity() : ((StringBuffer) o).capacity();
            return Content.of(Primitives.toBytes(o.toString().toCharArray(), 'C'), capacity);
        }

        @Override
        long room(Content content) {
            return 2L * (int) content.bits[0];
        }

        @Override
        Object make(Class<?> type, Content content) {
            return type == StringBuilder.class ? new StringBuilder((int) content.bits[0]) : new StringBuffer((int) content.bits[0]);
        }

        @Override
        void fill(Object o, Content content) {
            char[] chars = new char[content.data.length / 2];
            Primitives.fromBytes(content.data, 0, chars, 'C', 0, chars.length);
            if (o instanceof StringBuilder) {
                StringBuilder text = (StringBuilder) o;
                text.ensureCapacity((int) content.bits[0]);
                text.delete(0, text.length()).append(chars);
            } else {
                StringBuffer text = (StringBuffer) o;
                text.ensureCapacity((int) content.bits[0]);
                text.delete(0, text.length()).append(chars);
            }
        }
    }

    /** The bits, and the size. */
    private static final class Bits extends Adapter {
        @Override
        Content read(Object o) {
            return Content.of(((BitSet) o).toByteArray(), ((BitSet) o).size());
        }

        @Override
        long room(Content content) {
            return (int) content.bits[0] / 8;
        }

        @Override
        Object make(Class<?> type, Content content) {
            return new BitSet((int) content.bits[0]);
        }

        @Override
        void fill(Object o, Content content) {
            BitSet bits = (BitSet) o, wanted = BitSet.valueOf(content.data);
            if (bits.size() < content.bits[0]) bits.set((int) content.bits[0] - 1);
            bits.clear();
            bits.or(wanted);
        }
    }

    /** A window on an array, which travels as an object of its own, since others may share it. */
    private static final class Buffer extends Adapter {
        private static final int OFFSET = 0, CAPACITY = 1, LIMIT = 2, MARK = 3, POSITION = 4, LITTLE = 5;

        @Override
        Content read(Object o) throws StayLocal {
            ByteBuffer b = (ByteBuffer) o;
            if (!b.hasArray()) throw new StayLocal("cannot send a read-only buffer");
            return Content.of(new Object[] {b.array()},
                b.arrayOffset(), b.capacity(), b.limit(), mark(b), b.position(), b.order() == ByteOrder.LITTLE_ENDIAN ? 1 : 0);
        }

        private static int mark(ByteBuffer b) {
            try {
                return b.duplicate().reset().position();
            } catch (InvalidMarkException none) {
                return -1;
            }
        }

        @Override
        int needs() {
            return 1;
        }

        @Override
        Object make(Class<?> type, Content content) {
            return ByteBuffer.wrap((byte[]) content.refs[0], (int) content.bits[OFFSET], (int) content.bits[CAPACITY]).slice();
        }

        @Override
        void fill(Object o, Content content) {
            ByteBuffer b = (ByteBuffer) o;
            b.clear().limit((int) content.bits[LIMIT]);
            if (content.bits[MARK] >= 0) b.position((int) content.bits[MARK]).mark();
            b.position((int) content.bits[POSITION]);
            b.order(content.bits[LITTLE] != 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        }
    }

    private static final class Holder extends Adapter {
        @Override
        Content read(Object o) {
            return Content.of(new Object[] {((AtomicReference<?>) o).get()});
        }

        @Override
        Object make(Class<?> type, Content content) {
            return new AtomicReference<>();
        }

        @Override
        @SuppressWarnings("unchecked")
        void fill(Object o, Content content) {
            ((AtomicReference<Object>) o).set(content.refs[0]);
        }
    }

    /** An object that is one number. */
    private static final class Cell extends Adapter {
        @Override
        Content read(Object o) {
            long n;
            if (o instanceof Date) n = ((Date) o).getTime();
            else if (o instanceof AtomicBoolean) n = ((AtomicBoolean) o).get() ? 1 : 0;
            else n = ((Number) o).longValue();
            return Content.of(Content.NO_DATA, n);
        }

        @Override
        Object make(Class<?> type, Content content) {
            if (type == Date.class) return new Date(0);
            if (type == AtomicBoolean.class) return new AtomicBoolean();
            return type == AtomicLong.class ? new AtomicLong() : new AtomicInteger();
        }

        @Override
        void fill(Object o, Content content) {
            long n = content.bits[0];
            if (o instanceof Date) ((Date) o).setTime(n);
            else if (o instanceof AtomicBoolean) ((AtomicBoolean) o).set(n != 0);
            else if (o instanceof AtomicLong) ((AtomicLong) o).set(n);
            else ((AtomicInteger) o).set((int) n);
        }
    }
}
