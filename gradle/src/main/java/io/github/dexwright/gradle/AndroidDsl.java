package io.github.dexwright.gradle;

import com.android.build.api.dsl.ApplicationBuildType;
import com.android.build.api.dsl.ApplicationExtension;
import com.android.build.api.dsl.ApplicationVariantDimension;
import com.android.build.api.dsl.BaseFlavor;
import com.android.build.api.dsl.BuildType;
import com.android.build.api.dsl.CommonExtension;
import com.android.build.api.dsl.SigningConfig;
import com.android.build.api.variant.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.gradle.api.Project;
import org.gradle.api.provider.Provider;
import org.gradle.api.provider.ProviderFactory;

/** What the {@code android} block says of a variant, where the Variant API has no getter. */
final class AndroidDsl {
    private static final String INJECTED = "android.injected.signing.";

    private final Project project;
    private final CommonExtension<?, ?, ?, ?, ?, ?> android;
    private final BuildType buildType;
    /** The flavours and then the default config: the first that has a value decides. */
    private final List<BaseFlavor> flavors = new ArrayList<>();

    AndroidDsl(Project project, Variant variant) {
        this.project = project;
        android = (CommonExtension<?, ?, ?, ?, ?, ?>) project.getExtensions().getByName("android");
        buildType = android.getBuildTypes().getByName(variant.getBuildType());
        variant.getProductFlavors().forEach(flavor -> flavors.add(android.getProductFlavors().getByName(flavor.getSecond())));
        flavors.add(android.getDefaultConfig());
    }

    boolean isRelease() {
        return buildType.getName().equals("release") || !((ApplicationBuildType) buildType).isDebuggable();
    }

    /** The paths of the app's dynamic feature modules. */
    List<String> features() {
        return new ArrayList<>(((ApplicationExtension) android).getDynamicFeatures());
    }

    /** The test runner's listeners, with commas between, or null. */
    String listeners() {
        return flavors.stream().map(flavor -> flavor.getTestInstrumentationRunnerArguments().get("listener"))
                .filter(Objects::nonNull).findFirst().orElse(null);
    }

    /** Gives the task the key that the Android plugin signs with, unless the {@code dexwright} block names another. */
    void passKey(RewriteTask task, Signing override) {
        // The passwords come last: asking for one here would put it into the configuration cache.
        if (Stream.of(override.getStoreFile(), override.getKeyAlias(), override.getStorePassword(), override.getKeyPassword())
                .anyMatch(Provider::isPresent)) {
            return;
        }
        Signing key = task.getSigning();
        ProviderFactory providers = project.getProviders();
        // These are how Android Studio and many CI scripts sign, and they beat the build file.
        if (providers.gradleProperty(INJECTED + "store.file").isPresent()) {
            key.getStoreFile().convention(project.getLayout().getProjectDirectory().file(providers.gradleProperty(INJECTED + "store.file")));
            key.getStorePassword().convention(providers.gradleProperty(INJECTED + "store.password"));
            key.getKeyAlias().convention(providers.gradleProperty(INJECTED + "key.alias"));
            key.getKeyPassword().convention(providers.gradleProperty(INJECTED + "key.password"));
            return;
        }
        SigningConfig config = Stream.concat(Stream.of(buildType), flavors.stream())
                .map(dimension -> ((ApplicationVariantDimension) dimension).getSigningConfig())
                .filter(Objects::nonNull).findFirst().orElse(null);
        if (config == null || config.getStoreFile() == null) {
            task.getSigned().convention(key.getStoreFile().map(file -> true).orElse(false));
            return;
        }
        key.getStoreFile().convention(project.getLayout().getProjectDirectory().file(config.getStoreFile().getPath()));
        key.getStorePassword().convention(config.getStorePassword());
        key.getKeyAlias().convention(config.getKeyAlias());
        key.getKeyPassword().convention(config.getKeyPassword());
    }
}
