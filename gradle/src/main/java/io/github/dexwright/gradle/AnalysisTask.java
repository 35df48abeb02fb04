package io.github.dexwright.gradle;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.tasks.IgnoreEmptyDirectories;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.work.DisableCachingByDefault;

/** What the tasks that read an app and write reports share. */
@DisableCachingByDefault(because = "Each kind of task decides")
public abstract class AnalysisTask extends DexwrightTask {
    /** The app; with recordings, the instrumented one that made them. Its name is the title of a page. */
    @InputFile
    @PathSensitive(PathSensitivity.NAME_ONLY)
    public abstract RegularFileProperty getApp();

    /** Recordings, or folders of them. */
    @InputFiles
    @IgnoreEmptyDirectories
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getRecordings();

    @InputFile
    @Optional
    @PathSensitive(PathSensitivity.NONE)
    public abstract RegularFileProperty getMapping();

    @OutputDirectory
    public abstract DirectoryProperty getOutputDirectory();

    CommandLine analyse(String name) {
        return command(name, getApp().get().getAsFile()).flagIfSet("--mapping", getMapping());
    }

    List<File> requiredRecordings() {
        if (getRecordings().getAsFileTree().matching(files -> files.include(Recordings.PATTERN)).isEmpty()) {
            throw new GradleException(getRecordings().isEmpty() ? "No recordings are named. Add recordings.from(...) to the task."
                    : "There are no recordings in " + getRecordings().getAsPath()
                            + ". Run the instrumented tests first, or use the app and then pull its recordings.");
        }
        return existing(getRecordings());
    }

    /** Runs the command once for each format. The table has the file of every format that there is. */
    void writeEach(List<String> formats, Map<String, String> table, Supplier<CommandLine> command) {
        if (formats.isEmpty() || !table.keySet().containsAll(formats)) {
            throw new GradleException("formats is " + formats + ". Choose from " + new TreeSet<>(table.keySet()) + ".");
        }
        Binary binary = checkedBinary();
        File folder = getOutputDirectory().get().getAsFile();
        // A format that is no longer asked for must not leave an old report that looks new.
        getFileOperations().delete(old -> table.values().forEach(name -> old.delete(new File(folder, name))));
        for (String format : formats) {
            File report = new File(folder, table.get(format));
            command.get().flag("--format", format).flag("--output", report).runWith(binary);
            getLogger().lifecycle("Wrote {}", report.toPath().toUri());
        }
    }

    static List<File> existing(FileCollection files) {
        return files.getFiles().stream().filter(File::exists).collect(Collectors.toList());
    }
}
