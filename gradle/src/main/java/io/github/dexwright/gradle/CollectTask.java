package io.github.dexwright.gradle;

import java.io.File;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Gathers the recordings among the files that tests left on this machine, each once. */
@UntrackedTask(because = "It must replace what a pull left in its folder, and also follows tests that failed")
public abstract class CollectTask extends DefaultTask {
    /** The folders to search. They are not inputs, which would make this task depend on the tests' passing. */
    @Internal
    public abstract ConfigurableFileCollection getTestOutputs();

    /** The folder whose recordings are replaced. */
    @Internal
    public abstract DirectoryProperty getOutputDirectory();

    @TaskAction
    void run() {
        File folder = getOutputDirectory().get().getAsFile();
        int count = Recordings.replace(folder, getTestOutputs());
        if (count == 0) {
            getLogger().warn("dexwright: the tests left no recordings in {}. They must run under AndroidX Test's runner with dexwright's"
                    + " listener, and android.enableAdditionalTestOutput must not be false. With clearPackageData, also give the"
                    + " runner useTestStorageService=true.", getTestOutputs().isEmpty() ? "any folder" : getTestOutputs().getAsPath());
        } else {
            getLogger().lifecycle("Collected {} {} in {}", count, count == 1 ? "recording" : "recordings", folder);
        }
    }
}
