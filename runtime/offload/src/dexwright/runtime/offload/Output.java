package dexwright.runtime.offload;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** A message being written. {@link Input} reads it. */
final class Output {
    static final int VERSION = 1;

    private final Map<String, Integer> names = new HashMap<>();
    private byte[] bytes = new byte[256];
    private int size;

    Output() {
        count(VERSION);
    }

    private void reserve(int more) {
        if (more > bytes.length - size) bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
    }

    /** Writes an unsigned number, seven bits to a byte. */
    void count(long n) {
        if (bytes.length - size < 10) reserve(10);
        for (; (n & ~0x7fL) != 0; n >>>= 7) bytes[size++] = (byte) (n | 0x80);
        bytes[size++] = (byte) n;
    }

    void flag(boolean set) {
        count(set ? 1 : 0);
    }

    void number(long n) {
        count(n << 1 ^ n >> 63);
    }

    /** Writes a primitive. A round floating-point number ends in zeros, so its bytes are turned about. */
    void primitive(char type, long bits) {
        if (type == 'D') count(Long.reverseBytes(bits));
        else if (type == 'F') count(Integer.reverseBytes((int) bits) & 0xffffffffL);
        else number(bits);
    }

    void raw(byte[] from, int start, int length) {
        reserve(length);
        // Without the cast, this would link to an overload that Android hides.
        System.arraycopy((Object) from, start, bytes, size, length);
        size += length;
    }

    /** Writes each UTF-16 unit by itself, so that lone surrogates survive. */
    void text(String text) {
        count(text.length());
        for (char c : text.toCharArray()) count(c);
    }

    /** Writes a text that may recur, in full only the first time. */
    void name(String name) {
        Integer known = names.get(name);
        count(known != null ? known : names.size());
        if (known != null) return;
        names.put(name, names.size());
        text(name);
    }

    byte[] bytes() {
        return Arrays.copyOf(bytes, size);
    }
}
