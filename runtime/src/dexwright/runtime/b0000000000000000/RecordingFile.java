package dexwright.runtime.b0000000000000000;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;

/** The file of one process, in the format that docs/formats.md describes. */
final class RecordingFile {
    static final int NO_MEMORY = 1, MAPPED = 2;

    private static final String MAGIC = "dexwright recording\n";
    private static final int VERSION = 2;
    private static final int FRAME_HEAD = 8;
    private static final int LONGEST_ENTRY = 20;
    private static final int LONGEST_TEXT = 1000;

    /** These go into the next header. The label is a test's name, or null. */
    int flags;
    String label;

    private final String folderAtStart = Platform.chosenFolder();
    private final byte[] frame = new byte[1 << 14];
    private final CRC32 checksum = new CRC32();
    private int used = FRAME_HEAD;
    private long previous;

    private File file;
    /** The file that replaces the above once it is whole, or null. */
    private File draft;
    private FileOutputStream out;
    private long size;

    /** Reports whether appending will do. A test runner may have deleted the app's files. */
    boolean isUsable() {
        return out != null && file.exists();
    }

    long size() {
        return size;
    }

    File newFile() throws IOException {
        return Platform.newFile(folderAtStart);
    }

    /** Starts the file again, and leaves its first frame open. What it held stays readable until the next commit. */
    void begin() throws IOException {
        abandon();
        if (file == null || !file.exists()) {
            file = newFile();
        }
        draft = new File(file.getPath().concat(".tmp"));
        out = new FileOutputStream(draft);
        out.write(MAGIC.getBytes("US-ASCII"));
        size = MAGIC.length();
        putHeader();
    }

    void putHeader() throws IOException {
        used = FRAME_HEAD;
        putNumber(VERSION);
        String id = Build.id();
        for (int i = 0; i < id.length(); i += 2) {
            frame[used++] = (byte) Integer.parseInt(id.substring(i, i + 2), 16);
        }
        putNumber(flags);
        putText(label == null ? "" : label);
    }

    /** Returns the start of a file whose first frame is the open one. */
    byte[] takeHeader() throws IOException {
        seal();
        return ByteBuffer.allocate(MAGIC.length() + used).put(MAGIC.getBytes("US-ASCII")).put(frame, 0, used).array();
    }

    /** Adds a counter's total. Between commits the counters must come in rising order. */
    void put(long counter, long total) throws IOException {
        if (used > frame.length - LONGEST_ENTRY) {
            endFrame();
        }
        putNumber(counter - previous);
        putNumber(total);
        previous = counter;
    }

    void putNumber(long value) {
        for (; value >>> 7 != 0; value >>>= 7) {
            frame[used++] = (byte) (value | 0x80);
        }
        frame[used++] = (byte) value;
    }

    void putText(String text) throws IOException {
        byte[] bytes = text.substring(0, Math.min(text.length(), LONGEST_TEXT)).getBytes("UTF-8");
        putNumber(bytes.length);
        // Without the cast, this would link to a hidden overload.
        System.arraycopy((Object) bytes, 0, frame, used, bytes.length);
        used += bytes.length;
    }

    void putChar(int value) {
        frame[used++] = (byte) value;
        frame[used++] = (byte) (value >>> 8);
    }

    void putChars(char[] chars, int start, int end) {
        ByteBuffer.wrap(frame, used, 2 * (end - start)).order(ByteOrder.LITTLE_ENDIAN).asCharBuffer().put(chars, start, end - start);
        used += 2 * (end - start);
    }

    void endFrame() throws IOException {
        seal();
        out.write(frame, 0, used);
        size += used;
        used = FRAME_HEAD;
        previous = 0;
    }

    private void seal() {
        checksum.reset();
        checksum.update(frame, FRAME_HEAD, used - FRAME_HEAD);
        long head = checksum.getValue() << 32 | used - FRAME_HEAD;
        for (int i = 0; i < FRAME_HEAD; i++) {
            frame[i] = (byte) (head >>> 8 * i);
        }
    }

    void commit() throws IOException {
        if (used > FRAME_HEAD) {
            endFrame();
        }
        if (draft != null && !draft.renameTo(file)) {
            throw new IOException("cannot replace ".concat(file.getPath()));
        }
        draft = null;
    }

    /** Lets go of the file, so that the next begin makes another. Returns its path if it is kept, or null. */
    String finish(boolean keep) {
        abandon();
        File finished = file;
        file = null;
        return finished == null || !keep && finished.delete() ? null : finished.getPath();
    }

    /** Never throws. */
    void abandon() {
        used = FRAME_HEAD;
        previous = 0;
        FileOutputStream open = out;
        out = null;
        try {
            if (open != null) {
                open.close();
            }
            if (draft != null && draft.delete()) {
                draft = null;
            }
        } catch (Throwable ignored) {
            // The next begin overwrites the draft.
        }
    }
}
