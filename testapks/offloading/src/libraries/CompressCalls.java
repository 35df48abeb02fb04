package libraries;

import java.io.*;
import org.apache.commons.compress.compressors.bzip2.*;
import org.apache.commons.compress.compressors.lz4.XXHash32;

/** Calls into Commons Compress. */
public class CompressCalls {
    private static java.util.Random random;

    public static void reset(int state) { random = new java.util.Random(state); }

    public static byte[] ofByteArray() {
        byte[] data = new byte[200];
        for (int i = 0; i < data.length; i++) data[i] = (byte) ('a' + random.nextInt(4));
        return data;
    }

    public static XXHash32 ofXXHash32() {
        XXHash32 hash = new XXHash32(random.nextInt());
        hash.update(ofByteArray(), 0, random.nextInt(40));
        return hash;
    }

    // offloadable
    static void update(XXHash32 hash, byte[] data) { hash.update(data, 0, data.length); }

    // offloadable
    // also: Lorg/apache/commons/compress/compressors/lz4/XXHash32;->getValue()J
    static long value(XXHash32 hash) { return hash.getValue(); }

    // may be blocked
    static byte[] pack(byte[] data) throws IOException {
        ByteArrayOutputStream sink = new ByteArrayOutputStream();
        try (OutputStream out = new BZip2CompressorOutputStream(sink, 1)) {
            out.write(data);
        }
        return sink.toByteArray();
    }
}
