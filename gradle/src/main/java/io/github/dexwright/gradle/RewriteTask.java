package io.github.dexwright.gradle;

import java.io.File;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.Nested;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.work.DisableCachingByDefault;

/** What the tasks that run {@code dexwright instrument} share. */
@DisableCachingByDefault(because = "Each kind of task decides")
public abstract class RewriteTask extends DexwrightTask {
    @Input
    public abstract Property<String> getMode();

    @Input
    public abstract ListProperty<String> getIncludes();

    @Input
    public abstract ListProperty<String> getExcludes();

    @Input
    public abstract Property<Boolean> getAppOnly();

    /** R8's mapping file, with which the patterns match the original names. */
    @InputFile
    @Optional
    @PathSensitive(PathSensitivity.NONE)
    public abstract RegularFileProperty getMapping();

    /** Whether the output is signed, as it is by default. */
    @Input
    public abstract Property<Boolean> getSigned();

    /** The key; by default this machine's debug key. */
    @Nested
    public abstract Signing getSigning();

    public void signing(Action<? super Signing> action) {
        action.execute(getSigning());
    }

    boolean usesDefaultKey() {
        return getSigned().get() && !getSigning().getStoreFile().isPresent();
    }

    CommandLine instrument(File app, File output) {
        CommandLine command = command("instrument", app).flag("--output", output).flag("--mode", getMode().get());
        if (!getMode().get().equals("none")) {
            command.flagForEach("--include", getIncludes().get()).flagForEach("--exclude", getExcludes().get())
                    .flag("--app-only", getAppOnly().get()).flagIfSet("--mapping", getMapping());
        }
        return sign(command);
    }

    CommandLine sign(CommandLine command) {
        if (!getSigned().get()) {
            // What is unsigned goes on to another step of the build, so advice on installing it would mislead.
            return command.flag("--no-sign", true).withoutWarning("a bundle cannot be installed as it is");
        }
        Signing key = getSigning();
        if (usesDefaultKey() && (key.getKeyAlias().isPresent() || key.getStorePassword().isPresent() || key.getKeyPassword().isPresent())) {
            throw new GradleException("The signing block has no storeFile. Name the keystore, or remove the block.");
        }
        return command.flagIfSet("--ks", key.getStoreFile()).flagIfSet("--ks-key-alias", key.getKeyAlias())
                .password("--ks-pass", key.getStorePassword()).password("--key-pass", key.getKeyPassword());
    }
}
