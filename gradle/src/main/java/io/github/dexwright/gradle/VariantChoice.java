package io.github.dexwright.gradle;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.gradle.api.GradleException;
import org.gradle.api.Project;

/** Decides which variants are instrumented, and says so if the settings miss them all. */
final class VariantChoice {
    private final Project project;
    private final DexwrightExtension settings;
    private final Set<String> known = new TreeSet<>();
    private boolean tookAny;

    VariantChoice(Project project, DexwrightExtension settings) {
        this.project = project;
        this.settings = settings;
    }

    boolean takes(String variant, String buildType, boolean byDefault) {
        known.add(variant);
        known.add(buildType);
        List<String> asked = settings.getVariants().get();
        boolean taken = isEnabled() && (asked.isEmpty() ? byDefault : asked.contains(variant) || asked.contains(buildType));
        tookAny |= taken;
        return taken;
    }

    /** Is called once all the variants have been offered. */
    void check() {
        // Without variants the Android plugin has failed, and has a better message.
        if (known.isEmpty() || !isEnabled()) {
            return;
        }
        for (String name : settings.getVariants().get()) {
            if (!known.contains(name)) {
                throw new GradleException("dexwright.variants has '" + name + "', which is no variant or build type of " + project
                        + ". Choose from " + known + ".");
            }
        }
        if (!tookAny) {
            project.getLogger().warn("dexwright: nothing is instrumented, as {} has no debug variant with instrumented tests."
                    + " Name some of {} in dexwright.variants.", project, known);
        }
    }

    private boolean isEnabled() {
        String given = project.getProviders().gradleProperty("dexwright.enabled").getOrNull();
        if (given == null) {
            return settings.getEnabled().get();
        }
        // A bare -Pdexwright.enabled is empty.
        if (!List.of("true", "false", "").contains(given.strip())) {
            throw new GradleException("The property dexwright.enabled is '" + given + "'. Make it true or false.");
        }
        return !given.strip().equals("false");
    }
}
