package dexwright.runtime.b0000000000000000;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Finds storage and the log without a Context, on a phone or on a bare runtime. */
public final class Platform {
    private static final String EXTENSION = ".dwrec";

    private static File folder;
    /** The times in the names of this process's first and latest files. */
    private static long first, latest;

    private Platform() {}

    /** Returns the folder that the user named, or null. */
    public static String chosenFolder() {
        return System.getProperty("dexwright.dir");
    }

    /** Creates an empty file with a name that no other process or run has. */
    static synchronized File newFile(String chosenAtStart) throws IOException {
        folder = findFolder(chosenAtStart != null ? chosenAtStart : chosenFolder());
        String process = new File("/proc/self").getCanonicalFile().getName();
        // A name is not used again even if its file has gone, since a copy may have been kept.
        for (long time = Math.max(System.currentTimeMillis(), latest + 1); ; time++) {
            File file = new File(folder, time + "-" + process + EXTENSION);
            if (file.createNewFile()) {
                first = first == 0 ? time : first;
                latest = time;
                return file;
            }
        }
    }

    /** Returns the chosen folder, or else the app's own. The offloading runtime stores its files there too. */
    public static File findFolder(String chosen) throws IOException {
        return chosen != null && chosen.length() > 0 ? Storage.demand(new File(chosen)) : Storage.folder();
    }

    /** Returns a time that is not after any in the names of this process's files, present or future. */
    static synchronized long beforeFirstFile() {
        return first != 0 ? first : System.currentTimeMillis();
    }

    /** Returns the recordings that any of the app's processes began since a time, or since this one's first. */
    static synchronized List<File> recordingsSince(long millis) throws IOException {
        List<File> found = new ArrayList<>();
        // It may be that only other processes have run probed code.
        File[] files = (folder != null ? folder : findFolder(chosenFolder())).listFiles();
        for (int i = 0; files != null && i < files.length; i++) {
            String name = files[i].getName();
            if (name.endsWith(EXTENSION) && name.matches("\\d{1,18}-.*")
                    && Long.parseLong(name.substring(0, name.indexOf('-'))) >= Math.min(millis, beforeFirstFile())) {
                found.add(files[i]);
            }
        }
        return found;
    }

    static void complain(Throwable failure) {
        complain("cannot save the recording, and will keep trying: ", failure);
    }

    /** Writes to Android's log, or else to standard error, past any stream that the app has put there. */
    public static void complain(String problem, Throwable failure) {
        try {
            String message = problem + failure;
            try {
                Class.forName("android.util.Log", true, null).getMethod("w", String.class, String.class)
                        .invoke(null, "dexwright", message);
            } catch (ClassNotFoundException bareRuntime) {
                new FileOutputStream(FileDescriptor.err).write(("dexwright: " + message + "\n").getBytes("UTF-8"));
            }
        } catch (Throwable ignored) {
            // There is no one left to tell.
        }
    }
}
