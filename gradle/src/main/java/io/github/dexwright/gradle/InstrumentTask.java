package io.github.dexwright.gradle;

import org.gradle.api.GradleException;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;

/** Instruments an APK, an app bundle or a set of APKs, and signs its test APK with the same key. */
@CacheableTask
public abstract class InstrumentTask extends RewriteTask {
    @InputFile
    @PathSensitive(PathSensitivity.NONE)
    public abstract RegularFileProperty getApp();

    @OutputFile
    public abstract RegularFileProperty getOutput();

    @InputFile
    @Optional
    @PathSensitive(PathSensitivity.NONE)
    public abstract RegularFileProperty getTestApp();

    @OutputFile
    @Optional
    public abstract RegularFileProperty getTestOutput();

    @TaskAction
    void run() {
        if (getTestApp().isPresent() != getTestOutput().isPresent()) {
            throw new GradleException("testApp and testOutput go together: set both or neither.");
        }
        getLogger().lifecycle("{}", instrument(getApp().get().getAsFile(), getOutput().get().getAsFile())
                .flagIfSet("--test", getTestApp()).flagIfSet("--test-output", getTestOutput()).runWith(checkedBinary()));
    }
}
