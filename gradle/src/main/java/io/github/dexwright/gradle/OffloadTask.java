package io.github.dexwright.gradle;

import java.util.List;
import java.util.Map;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;

/** Reports which of an app's methods could run on a server. */
@CacheableTask
public abstract class OffloadTask extends AnalysisTask {
    private static final Map<String, String> FILES =
            Map.of("text", "offload.txt", "json", "offload.json", "xml", "offload.xml", "html", "offload.html");

    @Input
    public abstract ListProperty<String> getFormats();

    /** Files of more rules for platform and libc calls. */
    @InputFiles
    @PathSensitive(PathSensitivity.NAME_ONLY)
    public abstract ConfigurableFileCollection getRules();

    @TaskAction
    void run() {
        writeEach(getFormats().get(), FILES, () -> analyse("offload").flagForEach("--rules", getRules())
                .flagForEach("--recording", getRecordings().isEmpty() ? List.of() : requiredRecordings()));
    }
}
