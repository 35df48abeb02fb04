package io.github.dexwright.gradle;

import java.io.File;
import javax.inject.Inject;
import org.gradle.api.provider.ValueSource;
import org.gradle.api.provider.ValueSourceParameters;

/** Finds dexwright on PATH. As a value source it is asked again when the configuration cache is reused. */
abstract class PathSearch implements ValueSource<File, ValueSourceParameters.None> {
    @Inject
    public PathSearch() {}

    @Override
    public File obtain() {
        return find(System.getenv("PATH"), File.pathSeparatorChar == ';');
    }

    /** Returns null if there is none. */
    static File find(String path, boolean windows) {
        if (path == null) {
            return null;
        }
        for (String folder : path.split(windows ? ";" : ":")) {
            File program = windows ? new File(folder.replace("\"", ""), "dexwright.exe") : new File(folder, "dexwright");
            // A relative entry would be looked for in the daemon's folder, not the user's.
            if (!folder.isEmpty() && program.isAbsolute() && program.isFile() && program.canExecute()) {
                return program;
            }
        }
        return null;
    }
}
