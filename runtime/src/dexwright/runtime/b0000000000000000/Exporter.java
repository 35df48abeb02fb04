package dexwright.runtime.b0000000000000000;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Copies the recordings of a test run to where its results are collected. */
public final class Exporter extends RuntimeThread {
    private static final long PATIENCE_MILLIS = 120000;
    /** The copies of recordings that will not change. */
    private static final Set<File> FINAL_COPIES = Collections.synchronizedSet(new HashSet<File>());

    private final String folder, label;
    private final long since;
    private volatile int copied = -1;

    private Exporter(String folder, String label, long since) {
        super("export");
        this.folder = folder;
        this.label = label;
        this.since = since;
    }

    /**
     * Ends the current recording, and starts one with the label. A null folder stands for AndroidX Test's storage.
     * Returns how many files it copied, or -1 after a failure. Never throws.
     */
    public static int export(String folder, String label, long sinceMillis) {
        try {
            Exporter exporter = new Exporter(folder, label, sinceMillis);
            exporter.start();
            if (await(exporter, PATIENCE_MILLIS)) {
                currentThread().interrupt();
            }
            return exporter.copied;
        } catch (Throwable noThread) {
            return -1;
        }
    }

    @Override
    public void run() {
        try {
            long earliest = Math.min(since, Siblings.awaitSaves());
            // The list is taken before the next recording has a file, which would be copied half made.
            Recorder.save();
            List<File> files = Platform.recordingsSince(earliest);
            String finished = Recorder.split(label, true);
            if (finished != null && !files.contains(new File(finished))) {
                files.add(new File(finished));
            }
            int count = 0;
            for (File file : files) {
                if (file.length() > 0) {
                    copyIfNew(file);
                    count++;
                }
            }
            copied = count;
        } catch (Throwable failure) {
            Platform.complain("cannot export the recordings: ", failure.getCause() != null ? failure.getCause() : failure);
        }
    }

    /** The listener exports twice, and a suite has two recordings for each test. */
    private void copyIfNew(File file) throws Exception {
        File target = new File(folder, file.getName());
        if (folder != null && target.getCanonicalFile().equals(file.getCanonicalFile())
                || FINAL_COPIES.contains(target) && (folder == null || target.exists())) {
            return;
        }
        boolean finished = Recorder.hasFinished(file.getPath());
        copy(file);
        if (finished) {
            FINAL_COPIES.add(target);
        }
    }

    private void copy(File file) throws Exception {
        InputStream in = new FileInputStream(file);
        try {
            OutputStream out = open(file.getName());
            try {
                byte[] buffer = new byte[1 << 14];
                for (int n = in.read(buffer); n >= 0; n = in.read(buffer)) {
                    out.write(buffer, 0, n);
                }
            } finally {
                out.close();
            }
        } finally {
            in.close();
        }
    }

    private OutputStream open(String name) throws Exception {
        if (folder != null) {
            return new FileOutputStream(new File(Storage.demand(new File(folder)), name));
        }
        Object storage = Class.forName("androidx.test.platform.io.PlatformTestStorageRegistry").getMethod("getInstance").invoke(null);
        return (OutputStream) Class.forName("androidx.test.platform.io.PlatformTestStorage")
                .getMethod("openOutputFile", String.class).invoke(storage, "dexwright/" + name);
    }
}
