package app;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.zip.*;

/** Compresses with the platform's zlib, and with LZW. */
final class Archive {
    private long bytesIn, bytesOut;

    byte[] gzip(byte[] data) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(data);
        }
        bytesIn += data.length;
        bytesOut += packed.size();
        return packed.toByteArray();
    }

    static byte[] gunzip(byte[] packed) throws IOException {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
            byte[] buffer = new byte[1024];
            for (int n; (n = in.read(buffer)) > 0; ) data.write(buffer, 0, n);
        }
        return data.toByteArray();
    }

    static List<Integer> lzw(String text) {
        Map<String, Integer> codes = new HashMap<>();
        for (char c = 0; c < 128; c++) codes.put(String.valueOf(c), (int) c);
        List<Integer> out = new ArrayList<>();
        String prefix = "";
        for (char c : text.toCharArray()) {
            if (codes.containsKey(prefix + c)) {
                prefix += c;
                continue;
            }
            out.add(codes.get(prefix));
            codes.put(prefix + c, codes.size());
            prefix = String.valueOf(c);
        }
        if (!prefix.isEmpty()) out.add(codes.get(prefix));
        return out;
    }

    static String text(int length) {
        String[] words = "the quick brown fox jumps over a lazy dog and runs far away from home".split(" ");
        Random random = new Random(length);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < length; i++) text.append(words[random.nextInt(words.length)]).append(' ');
        return text.toString();
    }

    static void run() throws IOException {
        Archive archive = new Archive();
        byte[] data = text(4000).getBytes(StandardCharsets.UTF_8), packed = archive.gzip(data);
        System.out.println(archive.bytesIn + " " + archive.bytesOut + " " + Arrays.equals(gunzip(packed), data));
        for (byte[] broken : new byte[][] {data, Arrays.copyOf(packed, 50)}) {
            try {
                gunzip(broken);
            } catch (IOException e) {
                System.out.println(e);
            }
        }
        List<Integer> codes = lzw(text(300));
        System.out.println(codes.size() + " " + codes.hashCode());
    }
}
