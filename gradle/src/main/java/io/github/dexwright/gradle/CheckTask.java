package io.github.dexwright.gradle;

import java.util.List;
import java.util.Map;
import org.gradle.api.GradleException;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.TaskAction;

/** Fails if coverage is under a limit. */
@CacheableTask
public abstract class CheckTask extends CoverageTask {
    /** The least coverage that passes, such as {@code lines=80,branches=60}. */
    @Input
    @Optional
    public abstract Property<String> getFailUnder();

    @TaskAction
    void run() {
        if (!getFailUnder().isPresent()) {
            throw new GradleException("There is no limit to check. Set one: dexwright { failUnder = \"lines=80\" }.");
        }
        writeEach(List.of("text"), Map.of("text", "coverage.txt"), () -> report().flag("--fail-under", getFailUnder().get()));
    }
}
