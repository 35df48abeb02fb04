package io.github.dexwright.gradle;

import java.io.File;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.work.DisableCachingByDefault;

/** A task that runs the dexwright program. */
@DisableCachingByDefault(because = "Each kind of task decides")
public abstract class DexwrightTask extends DefaultTask {
    /** The program. It is not an InputFile, so that a missing one gets our message and not Gradle's. */
    @InputFiles
    @Optional
    @PathSensitive(PathSensitivity.NONE)
    public abstract RegularFileProperty getBinary();

    /** More flags for the command. Gradle does not know of files that they name. */
    @Input
    public abstract ListProperty<String> getExtraArgs();

    @Inject
    protected abstract FileSystemOperations getFileOperations();

    Binary checkedBinary() {
        return new Binary(getBinary().getAsFile().getOrNull(), this);
    }

    CommandLine command(String name, File app) {
        return new CommandLine(name, app).add(getExtraArgs().get());
    }
}
