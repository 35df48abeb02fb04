package io.github.dexwright.gradle;

import java.util.List;
import org.gradle.api.GradleException;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.Directory;
import org.gradle.api.file.ProjectLayout;
import org.gradle.api.provider.Provider;
import org.gradle.api.provider.ProviderFactory;
import org.gradle.api.tasks.TaskContainer;

/** Adds the {@code dexwright} block, and with Android's application plugin the tasks of each variant. */
public final class DexwrightPlugin implements Plugin<Project> {
    @Override
    public void apply(Project project) {
        DexwrightExtension settings = project.getExtensions().create("dexwright", DexwrightExtension.class);
        setDefaults(project, settings);
        passToTasks(project, settings);
        for (String id : List.of("com.android.application", "com.android.dynamic-feature")) {
            project.getPluginManager().withPlugin(id, android -> {
                requireAndroidApi(project);
                AndroidWiring.apply(project, settings);
            });
        }
        project.getPluginManager().withPlugin("com.android.library", android -> project.getLogger().warn(
                "dexwright: {} is a library, and gets no tasks. Apply the plugin to the app, whose APK has the library's code.", project));
    }

    private static void setDefaults(Project project, DexwrightExtension settings) {
        ProviderFactory providers = project.getProviders();
        Directory root = project.getLayout().getProjectDirectory().dir(project.getRootDir().getPath());
        settings.getBinary().convention(root.file(providers.gradleProperty("dexwright.binary"))
                .orElse(project.getLayout().file(providers.of(PathSearch.class, none -> {}))));
        settings.getEnabled().convention(true);
        settings.getMode().convention("coverage");
        settings.getAppOnly().convention(true);
        settings.getFormats().convention(settings.getMode().map(ReportTask::defaultFormats));
    }

    private static void passToTasks(Project project, DexwrightExtension settings) {
        TaskContainer tasks = project.getTasks();
        ProjectLayout layout = project.getLayout();
        tasks.withType(DexwrightTask.class).configureEach(task -> task.getBinary().convention(settings.getBinary()));
        tasks.withType(RewriteTask.class).configureEach(task -> {
            task.getMode().convention(settings.getMode());
            // As values and not conventions, so that a task's own patterns add to them.
            task.getIncludes().addAll(settings.getIncludes());
            task.getExcludes().addAll(settings.getExcludes());
            task.getAppOnly().convention(settings.getAppOnly());
            task.getSigned().convention(true);
            Signing key = settings.getSigning();
            task.getSigning().getStoreFile().convention(key.getStoreFile());
            task.getSigning().getStorePassword().convention(key.getStorePassword());
            task.getSigning().getKeyAlias().convention(key.getKeyAlias());
            task.getSigning().getKeyPassword().convention(key.getKeyPassword());
            task.getOutputs().doNotCacheIf("it signs with this machine's debug key, as no storeFile is set",
                    self -> ((RewriteTask) self).usesDefaultKey());
        });
        tasks.withType(AnalysisTask.class).configureEach(task ->
                task.getOutputDirectory().convention(layout.getBuildDirectory().dir("reports/" + task.getName())));
        tasks.withType(ReportTask.class).configureEach(task -> task.getFormats().convention(settings.getFormats()));
        tasks.withType(CheckTask.class).configureEach(task -> task.getFailUnder().convention(settings.getFailUnder()));
        tasks.withType(OffloadTask.class).configureEach(task -> task.getFormats().convention(List.of("html", "json")));
        Provider<Directory> recordings = layout.getBuildDirectory().dir("outputs/dexwright");
        tasks.withType(PullTask.class).configureEach(task -> task.getOutputDirectory().convention(recordings));
        tasks.withType(CollectTask.class).configureEach(task -> task.getOutputDirectory().convention(recordings));
        // The recordings' folder is no task's declared output, so Gradle cannot work this order out.
        tasks.withType(AnalysisTask.class).configureEach(task ->
                task.mustRunAfter(tasks.withType(PullTask.class), tasks.withType(CollectTask.class)));
    }

    /** Uses no type of the Android plugin, since those may be missing or too old to link against. */
    private static void requireAndroidApi(Project project) {
        Object components = project.getExtensions().findByName("androidComponents");
        int major = 0;
        int minor = 0;
        try {
            if (components != null) {
                Object version = components.getClass().getMethod("getPluginVersion").invoke(components);
                major = (Integer) version.getClass().getMethod("getMajor").invoke(version);
                minor = (Integer) version.getClass().getMethod("getMinor").invoke(version);
            }
        } catch (ReflectiveOperationException olderThan7) {
            project.getLogger().info("The Android Gradle Plugin does not give its version", olderThan7);
        }
        // Before 8.2 a variant's tests cannot be given a listener.
        if (major < 8 || major == 8 && minor < 2) {
            throw new GradleException("dexwright needs the Android Gradle Plugin 8.2 or later. Upgrade that, or instrument the built APK"
                    + " with an InstrumentTask in a project of its own.");
        }
        if (!isVisible(components)) {
            throw new GradleException("dexwright cannot see the Android Gradle Plugin's classes, because the two plugins are loaded in"
                    + " different places. Declare both in the same plugins block, such as the root project's with 'apply false',"
                    + " or make both dependencies of buildSrc.");
        }
    }

    private static boolean isVisible(Object components) {
        try {
            return Class.forName("com.android.build.api.variant.AndroidComponentsExtension").isInstance(components);
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
