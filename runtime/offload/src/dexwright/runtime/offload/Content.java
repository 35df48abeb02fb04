package dexwright.runtime.offload;

import java.util.Arrays;

/** What an object held at one moment. Its shape says what the parts mean. */
final class Content {
    static final long[] NO_BITS = {};
    static final byte[] NO_DATA = {};
    static final Object[] NO_REFS = {};

    final long[] bits;
    final byte[] data;
    final Object[] refs;

    Content(long[] bits, byte[] data, Object[] refs) {
        this.bits = bits;
        this.data = data;
        this.refs = refs;
    }

    static Content of(Object[] refs, long... bits) {
        return new Content(bits, NO_DATA, refs);
    }

    static Content of(byte[] data, long... bits) {
        return new Content(bits, data, NO_REFS);
    }

    boolean same(Content other) {
        return Arrays.equals(bits, other.bits) && Arrays.equals(data, other.data) && identical(refs, other.refs);
    }

    static boolean identical(Object[] a, Object[] b) {
        if (a.length != b.length) return false;
        for (int i = 0; i < a.length; i++) {
            if (a[i] != b[i]) return false;
        }
        return true;
    }
}
