package dexwright.runtime.b0000000000000000;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** Brings what the probes record to a file. Only the runtime's own threads should call it, and it never throws. */
abstract class Recording {
    final RecordingFile file = new RecordingFile();
    /** The paths of the files that will not change any more. */
    private final Set<String> finishedFiles = new HashSet<>();
    private boolean complained;

    /** Writes what is new. After a failure the file is no longer usable. */
    abstract void write() throws IOException;

    /** Forgets what has been written, so that the next file starts from nothing. */
    abstract void restart() throws IOException;

    /** Leaves in the file all that has been recorded. */
    void complete() throws IOException {
        write();
    }

    final synchronized void flush() {
        try {
            write();
        } catch (Throwable failure) {
            failed(failure);
        }
    }

    /** Returns the path of the finished file, or null. After a failure, the next file has the counts of this one too. */
    final synchronized String split(String label, boolean keep) {
        String finished = null;
        try {
            complete();
            finished = file.finish(keep);
            file.label = label;
            restart();
            finishedFiles.add(finished);
        } catch (Throwable failure) {
            file.label = label;
            failed(failure);
        }
        return finished;
    }

    final synchronized boolean hasFinished(String path) {
        return finishedFiles.contains(path);
    }

    final void failed(Throwable failure) {
        file.abandon();
        if (!complained && !(failure instanceof VirtualMachineError)) {
            complained = true;
            Platform.complain(failure);
        }
    }
}
