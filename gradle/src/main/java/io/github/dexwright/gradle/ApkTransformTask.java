package io.github.dexwright.gradle;

import com.android.build.api.artifact.ArtifactTransformationRequest;
import java.io.File;
import javax.inject.Inject;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputDirectory;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;

/** Rewrites each of a variant's APKs. Those for different ABIs or densities are whole apps, so each takes a run. */
@CacheableTask
abstract class ApkTransformTask extends RewriteTask {
    @Inject
    public ApkTransformTask() {}

    @InputDirectory
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract DirectoryProperty getApks();

    @OutputDirectory
    public abstract DirectoryProperty getOutputDirectory();

    /** A test APK is only signed. */
    @Input
    public abstract Property<Boolean> getForTests();

    @Internal
    public abstract Property<ArtifactTransformationRequest<ApkTransformTask>> getRequest();

    @TaskAction
    void run() {
        Binary binary = checkedBinary();
        File folder = getOutputDirectory().get().getAsFile();
        getFileOperations().delete(old -> old.delete(getOutputDirectory().getAsFileTree()));
        getRequest().get().submit(this, built -> {
            File apk = new File(built.getOutputFile());
            File output = new File(folder, apk.getName());
            if (getForTests().get()) {
                sign(new CommandLine("instrument", apk).flag("--output", output).flag("--mode", "none")).runWith(binary);
            } else {
                getLogger().lifecycle("{}", instrument(apk, output).runWith(binary));
            }
            return output;
        });
        if (!getForTests().get()) {
            getLogger().lifecycle("To build without dexwright's probes, pass -Pdexwright.enabled=false.");
        }
    }
}
