package io.github.dexwright.gradle;

import com.android.build.api.artifact.Artifact;
import com.android.build.api.artifact.ArtifactTransformationRequest;
import com.android.build.api.artifact.SingleArtifact;
import com.android.build.api.variant.AndroidComponentsExtension;
import com.android.build.api.variant.AndroidTest;
import com.android.build.api.variant.ApplicationVariant;
import com.android.build.api.variant.Component;
import com.android.build.api.variant.HasAndroidTest;
import com.android.build.api.variant.SourceDirectories;
import com.android.build.api.variant.Variant;
import java.util.Arrays;
import kotlin.jvm.functions.Function1;
import org.gradle.api.Action;
import org.gradle.api.Project;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.Directory;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFile;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;

/** Puts the plugin's tasks into the Android plugin's build of a variant. */
final class AndroidWiring {
    private static final String UNSIGNED_BUNDLE = "com.android.build.gradle.internal.scope.InternalArtifactType$INTERMEDIARY_BUNDLE";

    /** A transformation request keeps these, and the configuration cache could not store them as lambdas. */
    private enum Folder implements Function1<ApkTransformTask, DirectoryProperty> {
        INPUT,
        OUTPUT;

        @Override
        public DirectoryProperty invoke(ApkTransformTask task) {
            return this == INPUT ? task.getApks() : task.getOutputDirectory();
        }
    }

    private final Project project;
    private final DexwrightExtension settings;
    private final Variant variant;
    private final AndroidTest tests;
    private final AndroidDsl dsl;
    private final VariantTasks tasks;

    private AndroidWiring(Project project, DexwrightExtension settings, Variant variant) {
        this.project = project;
        this.settings = settings;
        this.variant = variant;
        tests = ((HasAndroidTest) variant).getAndroidTest();
        dsl = new AndroidDsl(project, variant);
        tasks = new VariantTasks(project, variant.getName(), variant.getArtifacts().get(SingleArtifact.OBFUSCATION_MAPPING_FILE.INSTANCE));
    }

    static void apply(Project project, DexwrightExtension settings) {
        AndroidComponentsExtension<?, ?, ?> components = project.getExtensions().getByType(AndroidComponentsExtension.class);
        VariantChoice choice = new VariantChoice(project, settings);
        Action<Variant> wire = variant -> new AndroidWiring(project, settings, variant).wire(choice, components.getSdkComponents().getAdb());
        onVariants(components, wire);
        project.afterEvaluate(evaluated -> choice.check());
    }

    private static <V extends Variant> void onVariants(AndroidComponentsExtension<?, ?, V> components, Action<Variant> action) {
        components.onVariants(components.selector().all(), (Action<V>) action::execute);
    }

    private void wire(VariantChoice choice, Provider<RegularFile> adb) {
        boolean app = variant instanceof ApplicationVariant;
        // A feature cannot tell whether its app is debuggable, and the listener without probes would fail its tests.
        boolean release = app ? dsl.isRelease() : !"debug".equals(variant.getBuildType());
        if (!choice.takes(variant.getName(), variant.getBuildType(), tests != null && !release)) {
            if (app) {
                tasks.offload(variant.getArtifacts().get(SingleArtifact.APK.INSTANCE));
            }
            return;
        }
        if (tests != null) {
            addListener();
            tasks.collect(variant.getArtifacts().get(SingleArtifact.APK.INSTANCE), tests.getArtifacts().get(SingleArtifact.APK.INSTANCE));
        }
        if (!app) {
            return;
        }
        TaskProvider<ApkTransformTask> apks = transformApks(variant, tasks.name("Instrument"));
        TaskProvider<InstrumentTask> bundle = transformBundle();
        if (tests != null) {
            // The key in the build file may not be the one that the Android plugin used, so the tests are always signed again.
            transformApks(tests, tasks.name("Sign") + "TestApk");
        }
        tasks.offload(apks.flatMap(ApkTransformTask::getApks));
        Provider<Directory> instrumented = apks.flatMap(ApkTransformTask::getOutputDirectory);
        tasks.reportOnApks(instrumented, sources(), adb, tests != null && settings.getFailUnder().isPresent());
        if (!dsl.features().isEmpty()) {
            tasks.reportOnBundle(bundle.flatMap(InstrumentTask::getOutput), sources(), adb, dsl.features());
        }
    }

    private TaskProvider<ApkTransformTask> transformApks(Component component, String name) {
        boolean forTests = component == tests;
        TaskProvider<ApkTransformTask> transform = project.getTasks().register(name, ApkTransformTask.class, task -> {
            task.setDescription(forTests ? "Signs the test APK with the instrumented app's key." : "Instruments the variant's APKs.");
            task.getForTests().set(forTests);
            if (!forTests) {
                task.getMapping().convention(tasks.mapping);
            }
            dsl.passKey(task, settings.getSigning());
        });
        ArtifactTransformationRequest<ApkTransformTask> request = component.getArtifacts().use(transform)
                .wiredWithDirectories(Folder.INPUT, Folder.OUTPUT)
                .toTransformMany(SingleArtifact.APK.INSTANCE);
        transform.configure(task -> task.getRequest().set(request));
        return transform;
    }

    /**
     * The Android plugin installs from the bundle as it is before signing, which the public API does not offer. A change
     * to that one reaches both the device and the final bundle.
     */
    private TaskProvider<InstrumentTask> transformBundle() {
        Object unsigned = unsignedBundle();
        TaskProvider<InstrumentTask> transform = project.getTasks().register(tasks.name("Instrument") + "Bundle", InstrumentTask.class, task -> {
            task.setDescription("Instruments the variant's app bundle.");
            task.getMapping().convention(tasks.mapping);
            if (unsigned != null) {
                task.getSigned().set(false);
            } else {
                dsl.passKey(task, settings.getSigning());
            }
        });
        if (unsigned == null && !dsl.features().isEmpty()) {
            project.getLogger().warn("dexwright: this Android Gradle Plugin will install the app without probes. The bundle has them:"
                    + " install it with bundletool.");
        }
        transformFile(transform, unsigned != null ? unsigned : SingleArtifact.BUNDLE.INSTANCE);
        return transform;
    }

    private Object unsignedBundle() {
        try {
            Object type = Class.forName(UNSIGNED_BUNDLE, true, variant.getClass().getClassLoader()).getField("INSTANCE").get(null);
            return type instanceof Artifact.Transformable ? type : null;
        } catch (ReflectiveOperationException renamed) {
            return null;
        }
    }

    @SuppressWarnings("unchecked")
    private <T extends Artifact.Single<RegularFile> & Artifact.Transformable> void transformFile(TaskProvider<InstrumentTask> task, Object type) {
        variant.getArtifacts().use(task).wiredWithFiles(InstrumentTask::getApp, InstrumentTask::getOutput).toTransform((T) type);
    }

    private void addListener() {
        String own = dsl.listeners();
        tests.getInstrumentationRunnerArguments().put("listener", tests.getInstrumentationRunner().map(runner -> listeners(own, runner)));
        String given = project.getProviders().gradleProperty("android.testInstrumentationRunnerArguments.listener").getOrNull();
        if (given != null && !given.contains("dexwright.runtime.")) {
            project.getLogger().warn("dexwright: android.testInstrumentationRunnerArguments.listener replaces dexwright's listener,"
                    + " so no recordings will be collected. Add ,dexwright.runtime.TestListener to it.");
        }
    }

    private static String listeners(String own, String runner) {
        String ours = runner.startsWith("android.support.") ? "dexwright.runtime.JUnitListener" : "dexwright.runtime.TestListener";
        if (own == null || own.isEmpty()) {
            return ours;
        }
        return own.contains("dexwright.runtime.") ? own : own + "," + ours;
    }

    private ConfigurableFileCollection sources() {
        ConfigurableFileCollection folders = project.files();
        for (SourceDirectories.Flat language : Arrays.asList(variant.getSources().getJava(), variant.getSources().getKotlin())) {
            if (language != null) {
                folders.from(language.getAll());
            }
        }
        return folders;
    }
}
