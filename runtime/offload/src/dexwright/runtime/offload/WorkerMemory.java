package dexwright.runtime.offload;

import android.system.Os;
import android.system.OsConstants;
import java.io.IOException;
import java.io.RandomAccessFile;

/** Measures what a worker has taken, in Java or native code, since it started. */
final class WorkerMemory {
    /** The exit status that the server takes for "memory limit". Saying so in words might need memory. */
    private static final int EXCEEDED = 86;

    private final RandomAccessFile statm = new RandomAccessFile("/proc/self/statm", "r");
    private final byte[] line = new byte[256];
    private final long pageSize = Os.sysconf(OsConstants._SC_PAGESIZE);
    private final long atStart;

    WorkerMemory() throws IOException {
        atStart = resident();
    }

    static void exceeded() {
        Runtime.getRuntime().halt(EXCEEDED);
    }

    long growth() throws IOException {
        return resident() - atStart;
    }

    /** The second number is the resident pages, and the third those of them that files back. */
    private long resident() throws IOException {
        statm.seek(0);
        int length = statm.read(line);
        long pages = 0, number = 0;
        for (int i = 0, field = 1; i < length && field <= 3; i++) {
            if (line[i] != ' ') {
                number = 10 * number + line[i] - '0';
                continue;
            }
            pages = field++ == 2 ? number : pages - number;
            number = 0;
        }
        return pages * pageSize;
    }
}
