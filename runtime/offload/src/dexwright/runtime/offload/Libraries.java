package dexwright.runtime.offload;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.Set;

/** Knows which native libraries this process has loaded: no public API tells without loading them. */
final class Libraries {
    private static final int ZIP_MAGIC = 0x04034b50, ZIP_HEADER = 30, ZIP_NAME_LENGTH = 26, ZIP_EXTRA_LENGTH = 28;
    /** A library in an archive starts at a page, so its header is padded by less than the largest page. */
    private static final int REACH = 65536 + 1024;
    private static final Set<String> LOADED = new HashSet<>();

    private Libraries() {}

    /** Keeps a call local while it might throw UnsatisfiedLinkError there. */
    static void require(String[] files) throws StayLocal {
        for (String file : files) {
            if (!isLoaded(file)) throw new StayLocal("not yet loaded: " + file);
        }
    }

    private static synchronized boolean isLoaded(String file) throws StayLocal {
        if (LOADED.contains(file)) return true;
        Object policy = Host.allowReads();
        try {
            readMaps();
        } catch (IOException e) {
            throw new StayLocal("cannot gather the state: " + e.getClass().getName());
        } finally {
            Host.restore(policy);
        }
        return LOADED.contains(file);
    }

    private static void readMaps() throws IOException {
        BufferedReader maps = new BufferedReader(new InputStreamReader(new FileInputStream("/proc/self/maps"), "UTF-8"));
        try {
            for (String line; (line = maps.readLine()) != null; ) {
                // Android may have a library of the same name.
                if (line.contains(" /system/lib") || line.contains(" /vendor/lib") || line.contains(" /apex/")) continue;
                String path = line.endsWith(".so") ? line : "";
                if (line.endsWith(".apk")) path = entryAt(line.substring(line.indexOf('/')), Long.parseLong(line.split(" ")[2], 16));
                if (path.endsWith(".so")) LOADED.add(path.substring(path.lastIndexOf('/') + 1));
            }
        } finally {
            maps.close();
        }
    }

    /** Android can map a library straight from the APK. This returns the name of the entry whose data start at an offset, or "". */
    private static String entryAt(String apk, long offset) {
        byte[] before = new byte[(int) Math.min(offset, REACH)];
        try {
            RandomAccessFile file = new RandomAccessFile(apk, "r");
            try {
                file.seek(offset - before.length);
                file.readFully(before);
            } finally {
                file.close();
            }
            ByteBuffer b = ByteBuffer.wrap(before).order(ByteOrder.LITTLE_ENDIAN);
            for (int at = before.length - ZIP_HEADER; at >= 0; at--) {
                if (before[at] != 'P' || b.getInt(at) != ZIP_MAGIC) continue;
                int name = b.getChar(at + ZIP_NAME_LENGTH), extra = b.getChar(at + ZIP_EXTRA_LENGTH);
                if (at + ZIP_HEADER + name + extra == before.length) return new String(before, at + ZIP_HEADER, name, "UTF-8");
            }
            return "";
        } catch (IOException notTheApps) {
            return "";
        }
    }
}
