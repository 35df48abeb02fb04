package android.content.res;

import dexwright.runtime.standin.Packaged;
import java.io.InputStream;

/** Stands on the server for the app's assets. Where Android would throw, it refuses, since versions word that differently. */
public final class AssetManager {
    private static final int LAST_ACCESS_MODE = 3;

    public AssetManager() {
        throw Packaged.refuse("no stand-in for a new AssetManager");
    }

    public InputStream open(String name) {
        return open(name, 0);
    }

    public InputStream open(String name, int accessMode) {
        requireOwn();
        require(name != null && accessMode >= 0 && accessMode <= LAST_ACCESS_MODE);
        return new AssetInputStream(Packaged.file("assets/" + name));
    }

    public String[] list(String folder) {
        require(folder != null);
        // A copy, since split may return the string itself, and Android makes new ones.
        return new String(value("list/" + folder).toCharArray()).split("/");
    }

    String value(String name) {
        requireOwn();
        return Packaged.value(name);
    }

    private void requireOwn() {
        Packaged.answer(this, "AssetManager");
    }

    static void require(boolean holds) {
        if (!holds) throw Packaged.refuse("an asset is misused");
    }

    /** An open asset or raw resource. */
    public static final class AssetInputStream extends InputStream {
        private byte[] data;
        private int position, mark;

        AssetInputStream(byte[] data) {
            this.data = data;
        }

        @Override
        public int available() {
            require(data != null);
            return data.length - position;
        }

        @Override
        public int read() {
            return available() == 0 ? -1 : data[position++] & 0xff;
        }

        @Override
        public int read(byte[] into) {
            return read(into, 0, into == null ? 0 : into.length);
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            int count = Math.min(length, available());
            require(into != null);
            if (length == 0) return 0;
            require(offset >= 0 && length > 0 && offset <= into.length - length);
            System.arraycopy((Object) data, position, into, offset, count);
            position += count;
            return count == 0 ? -1 : count;
        }

        /** Like Android's, it returns a negative count as it is, and does not move. */
        @Override
        public long skip(long count) {
            require(count <= Long.MAX_VALUE - position);
            count = Math.min(count, available());
            position += (int) Math.max(count, 0);
            return count;
        }

        @Override
        public boolean markSupported() {
            return true;
        }

        @Override
        public void mark(int limit) {
            require(data != null);
            mark = position;
        }

        @Override
        public void reset() {
            require(data != null);
            position = mark;
        }

        @Override
        public void close() {
            data = null;
        }
    }
}
