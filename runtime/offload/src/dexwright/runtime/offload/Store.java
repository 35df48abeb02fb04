package dexwright.runtime.offload;

import dexwright.runtime.b0000000000000000.Platform;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.zip.CRC32;

/** The files of one build, in the probes' folder. Each is a first line, a body, and a line with a checksum. */
final class Store {
    private static final int LARGEST = 1 << 24;

    final String build;
    private final String folderAtStart = Platform.chosenFolder();

    Store(byte[] id) {
        StringBuilder hex = new StringBuilder();
        for (byte b : id) {
            hex.append(Character.forDigit(b >> 4 & 15, 16)).append(Character.forDigit(b & 15, 16));
        }
        build = hex.toString();
    }

    File file(String name) throws IOException {
        return new File(Platform.findFolder(folderAtStart != null ? folderAtStart : Platform.chosenFolder()), name);
    }

    private String head(String kind) {
        return "dexwright " + kind + "\t1\t" + build + "\n";
    }

    private static String foot(String text) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(text.getBytes("UTF-8"));
        return "end\t" + checksum.getValue() + "\n";
    }

    /** Replaces a file, whole or not at all. */
    void write(File file, String kind, String body) throws IOException {
        String text = head(kind) + body;
        File draft = new File(file.getPath() + "." + android.system.Os.getpid() + ".tmp");
        try {
            FileOutputStream out = new FileOutputStream(draft);
            try {
                out.write((text + foot(text)).getBytes("UTF-8"));
            } finally {
                out.close();
            }
            if (!draft.renameTo(file)) {
                throw new IOException("cannot replace " + file);
            }
        } finally {
            draft.delete();
        }
    }

    /** Returns a file's body. */
    String read(File file, String kind) throws IOException {
        RandomAccessFile in = new RandomAccessFile(file, "r");
        byte[] bytes;
        try {
            bytes = new byte[(int) Math.min(in.length(), LARGEST)];
            in.readFully(bytes);
        } finally {
            in.close();
        }
        String text = new String(bytes, "UTF-8");
        int end = text.lastIndexOf("\nend\t") + 1;
        if (end == 0 || !text.substring(end).equals(foot(text.substring(0, end)))) {
            throw new IOException("it is damaged");
        }
        if (!text.startsWith(head(kind))) {
            throw new IOException("it is of another version or build");
        }
        return text.substring(head(kind).length(), end);
    }
}
