package io.github.dexwright.gradle;

import java.io.File;
import java.util.List;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Copies an installed app's recordings from a device. */
@UntrackedTask(because = "What is on the device is unknown to Gradle")
public abstract class PullTask extends DexwrightTask {
    /** The instrumented app. */
    @InputFile
    @PathSensitive(PathSensitivity.NONE)
    public abstract RegularFileProperty getApp();

    /** By default the one on PATH, or under ANDROID_HOME. */
    @Internal
    public abstract RegularFileProperty getAdb();

    @Internal
    @Option(option = "serial", description = "The device; by default ANDROID_SERIAL, or the only one.")
    public abstract Property<String> getSerial();

    /** The folder whose recordings are replaced. */
    @Internal
    public abstract DirectoryProperty getOutputDirectory();

    @TaskAction
    void run() {
        // The earlier recordings stay unless the pull succeeds.
        File staged = new File(getTemporaryDir(), "recordings");
        getFileOperations().delete(old -> old.delete(staged));
        command("pull", getApp().get().getAsFile()).flag("--output", staged).flagIfSet("--adb", getAdb())
                .flagIfSet("--serial", getSerial()).runWith(checkedBinary());
        File folder = getOutputDirectory().get().getAsFile();
        int count = Recordings.replace(folder, List.of(staged));
        getLogger().lifecycle("Pulled {} {} to {}", count, count == 1 ? "recording" : "recordings", folder);
    }
}
