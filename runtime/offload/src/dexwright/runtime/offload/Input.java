package dexwright.runtime.offload;

import java.util.ArrayList;
import java.util.List;

/** A message being read. No size in it is believed until it is checked against the bytes that are left. */
final class Input {
    /** The bytes that a message may claim without filling them: spare capacity, and arrays of which only the length is sent. */
    private static final long ROOM = 256 << 20;

    final byte[] bytes;
    private final List<String> names = new ArrayList<>();
    private int at;
    private long room = ROOM;

    Input(byte[] bytes) throws StayLocal {
        this.bytes = bytes;
        check(unsigned() == Output.VERSION);
    }

    static void check(boolean wellFormed) throws StayLocal {
        if (!wellFormed) throw new StayLocal("malformed state");
    }

    private long unsigned() throws StayLocal {
        long n = 0;
        for (int shift = 0; shift < 64 && at < bytes.length; shift += 7) {
            byte b = bytes[at++];
            n |= (b & 0x7fL) << shift;
            if (b >= 0) return n;
        }
        throw new StayLocal("malformed state");
    }

    /** Reads a number from 0 to most. */
    int upTo(int most) throws StayLocal {
        long n = unsigned();
        check(n >= 0 && n <= most);
        return (int) n;
    }

    /** Reads how many things follow, each of a byte or more. */
    int count() throws StayLocal {
        int n = upTo(Integer.MAX_VALUE);
        check(n <= left());
        return n;
    }

    int left() {
        return bytes.length - at;
    }

    boolean flag() throws StayLocal {
        return upTo(1) == 1;
    }

    long number() throws StayLocal {
        long n = unsigned();
        return n >>> 1 ^ -(n & 1);
    }

    long primitive(char type) throws StayLocal {
        if (type == 'D') return Long.reverseBytes(unsigned());
        return type == 'F' ? Integer.reverseBytes((int) unsigned()) : number();
    }

    /** Passes over some bytes, and returns where they start. */
    int skip(long length) throws StayLocal {
        check(length <= left());
        at += (int) length;
        return at - (int) length;
    }

    /** Accounts for memory that is about to be allocated. */
    void claim(long size) throws StayLocal {
        if (size < 0 || (room -= size) < 0) throw new StayLocal("state too large");
    }

    /** Returns a new string, also if it is empty. */
    String text() throws StayLocal {
        char[] chars = new char[count()];
        for (int i = 0; i < chars.length; i++) chars[i] = (char) upTo(Character.MAX_VALUE);
        return new String(chars);
    }

    String name() throws StayLocal {
        int index = upTo(names.size());
        if (index == names.size()) names.add(text());
        return names.get(index);
    }
}
