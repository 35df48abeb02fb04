package io.github.dexwright.gradle;

import org.gradle.api.Action;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Nested;

/** The {@code dexwright} block. Its settings are the defaults of all the plugin's tasks in the project. */
public abstract class DexwrightExtension {
    /** The program; by default the Gradle property {@code dexwright.binary}, or else the one on PATH. */
    public abstract RegularFileProperty getBinary();

    /** Whether any variant is instrumented. The Gradle property {@code dexwright.enabled} overrides it. */
    public abstract Property<Boolean> getEnabled();

    /** The variants or build types to instrument; by default the debuggable ones that have instrumented tests. */
    public abstract ListProperty<String> getVariants();

    /** What the app records; by default {@code coverage}. */
    public abstract Property<String> getMode();

    /** Patterns of the classes or methods to probe; by default all. */
    public abstract ListProperty<String> getIncludes();

    /** Patterns of those not to probe. */
    public abstract ListProperty<String> getExcludes();

    /** Whether well-known libraries are left out, as they are by default. */
    public abstract Property<Boolean> getAppOnly();

    /** The formats of the report; by default those that suit the mode. */
    public abstract ListProperty<String> getFormats();

    /** The least coverage that passes, such as {@code lines=80,branches=60}. */
    public abstract Property<String> getFailUnder();

    /** The key to sign with, in place of the variant's. */
    @Nested
    public abstract Signing getSigning();

    public void signing(Action<? super Signing> action) {
        action.execute(getSigning());
    }
}
