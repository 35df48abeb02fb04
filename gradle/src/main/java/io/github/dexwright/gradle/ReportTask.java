package io.github.dexwright.gradle;

import java.util.List;
import java.util.Map;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.TaskAction;

/** Writes reports of what an instrumented app recorded. */
@CacheableTask
public abstract class ReportTask extends CoverageTask {
    private static final Map<String, String> FILES = Map.of(
            "text", "report.txt", "json", "report.json", "lcov", "lcov.info", "jacoco", "jacoco.xml", "cobertura", "cobertura.xml",
            "html", "index.html", "pprof", "profile.pb.gz", "perfetto", "trace.pftrace");

    @Input
    public abstract ListProperty<String> getFormats();

    /** Two formats name the sources by absolute path, so another checkout's report is not this one's. */
    @Input
    protected Provider<String> getSourceLocations() {
        return getFormats().map(formats -> formats.contains("lcov") || formats.contains("cobertura") ? getSources().getAsPath() : "");
    }

    @TaskAction
    void run() {
        writeEach(getFormats().get(), FILES, this::report);
    }

    static List<String> defaultFormats(String mode) {
        switch (mode) {
            case "calls":
                return List.of("text", "perfetto");
            case "trace":
                return List.of("html", "jacoco", "perfetto");
            default:
                return List.of("html", "jacoco");
        }
    }
}
