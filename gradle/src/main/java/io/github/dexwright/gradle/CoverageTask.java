package io.github.dexwright.gradle;

import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.tasks.IgnoreEmptyDirectories;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.work.DisableCachingByDefault;

/** What the tasks that run {@code dexwright report} share. */
@DisableCachingByDefault(because = "Each kind of task decides")
public abstract class CoverageTask extends AnalysisTask {
    /** The folders of source files. */
    @InputFiles
    @IgnoreEmptyDirectories
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getSources();

    CommandLine report() {
        return analyse("report").add(requiredRecordings()).flagForEach("--source", existing(getSources()));
    }
}
