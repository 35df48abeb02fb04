package io.github.dexwright.gradle;

import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;

/** A key, named as in Android's signing configs. The passwords are no task's inputs: they do not change the output. */
public interface Signing {
    @InputFile
    @Optional
    @PathSensitive(PathSensitivity.NONE)
    RegularFileProperty getStoreFile();

    @Internal
    Property<String> getStorePassword();

    @Input
    @Optional
    Property<String> getKeyAlias();

    @Internal
    Property<String> getKeyPassword();
}
