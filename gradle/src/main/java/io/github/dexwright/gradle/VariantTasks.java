package io.github.dexwright.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.Directory;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.RegularFile;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;

/** The tasks of a variant that need none of the Android plugin's types. */
final class VariantTasks {
    /** The property of the Android plugin's test tasks that says where they put the files that they fetch from a device. */
    private static final String TEST_OUTPUT = "additionalTestOutputDir";

    final Provider<RegularFile> mapping;
    private final Project project;
    private final String variant;
    private final String suffix;
    private final String testComponent;

    VariantTasks(Project project, String variant, Provider<RegularFile> mapping) {
        this.project = project;
        this.variant = variant;
        this.mapping = mapping;
        suffix = Character.toUpperCase(variant.charAt(0)) + variant.substring(1);
        testComponent = variant + "AndroidTest";
    }

    String name(String verb) {
        return "dexwright" + verb + suffix;
    }

    void offload(Provider<Directory> apks) {
        register(name("Offload"), OffloadTask.class, "Reports which methods of " + variant + " could run on a server.", task -> {
            task.getApp().convention(largestApk(apks));
            task.getMapping().convention(mapping);
            task.getOutputDirectory().convention(reports(variant + "/offload"));
        });
    }

    /** The test tasks fetch the listener's copies before they uninstall the app. This gathers those of the tests in this build. */
    void collect(Provider<Directory> apks, Provider<Directory> testApks) {
        List<Task> testTasks = new ArrayList<>();
        String connected = "connected" + suffix + "AndroidTest";
        TaskProvider<CollectTask> collect = register(name("Collect"), CollectTask.class,
                "Gathers the recordings of the instrumented tests of " + variant + ".", task -> {
                    task.getOutputDirectory().convention(recordings(project, variant));
                    // If these fail the tests never start, and what is in their folder is from an earlier run.
                    task.dependsOn(apks, testApks);
                    task.getTestOutputs().from(project.provider(() -> testOutputs(testTasks, connected)));
                });
        project.getTasks().configureEach(task -> {
            // The name comes first, as hasProperty is slow. Tasks for managed devices match too.
            if (task.getName().endsWith(suffix + "AndroidTest") && task.hasProperty(TEST_OUTPUT)) {
                testTasks.add(task);
                task.finalizedBy(project.provider(() -> testComponent.equals(task.property("variantName")) ? List.of(collect) : List.of()));
            }
        });
    }

    private List<File> testOutputs(List<Task> testTasks, String connected) {
        List<Task> chosen = testTasks.stream().filter(project.getGradle().getTaskGraph()::hasTask)
                .filter(task -> testComponent.equals(task.property("variantName"))).collect(Collectors.toList());
        if (chosen.isEmpty()) {
            chosen.add(project.getTasks().getByName(connected));
        }
        return chosen.stream().filter(task -> task.hasProperty(TEST_OUTPUT))
                .map(task -> ((DirectoryProperty) task.property(TEST_OUTPUT)).getLocationOnly())
                .filter(Provider::isPresent).map(folder -> folder.get().getAsFile()).collect(Collectors.toList());
    }

    void reportOnApks(Provider<Directory> apks, FileCollection sources, Provider<RegularFile> adb, boolean gated) {
        TaskProvider<CheckTask> check = report("", largestApk(apks), sources, adb);
        if (gated) {
            project.getTasks().configureEach(task -> {
                if (task.getName().equals("connectedCheck")) {
                    task.dependsOn(check);
                }
            });
        }
    }

    /** The bundle is another build than the base's APK, and is what the tests of feature modules and installs run. */
    void reportOnBundle(Provider<RegularFile> bundle, FileCollection sources, Provider<RegularFile> adb, List<String> features) {
        List<Project> modules = features.stream().map(project::project).collect(Collectors.toList());
        FileCollection allSources = sources.plus(project.files(modules.stream().map(module -> module.file("src/main")).toArray()));
        report("Bundle", bundle, allSources, adb);
        register(name("Collect") + "Bundle", CollectTask.class, "Gathers the recordings of the feature modules' tests.", task -> {
            task.getOutputDirectory().convention(recordings(project, variant + "Bundle"));
            for (Project module : modules) {
                task.getTestOutputs().from(recordings(module, variant));
                task.mustRunAfter(module.getTasks().withType(CollectTask.class));
            }
        });
    }

    private TaskProvider<CheckTask> report(String kind, Provider<RegularFile> app, FileCollection sources, Provider<RegularFile> adb) {
        String build = variant + kind;
        register(name("Pull") + kind, PullTask.class, "Copies the recordings of " + build + " from a device.", task -> {
            task.getApp().convention(app);
            task.getAdb().convention(adb);
            task.getOutputDirectory().convention(recordings(project, build));
        });
        Action<CoverageTask> inputs = task -> {
            task.getApp().convention(app);
            task.getMapping().convention(mapping);
            task.getRecordings().from(recordings(project, build));
            task.getSources().from(sources);
            task.getOutputDirectory().convention(reports(build + (task instanceof CheckTask ? "/check" : "/report")));
        };
        register(name("Report") + kind, ReportTask.class, "Reports what " + build + " recorded.", inputs);
        return register(name("Check") + kind, CheckTask.class, "Fails if the coverage of " + build + " is too low.", inputs);
    }

    private <T extends Task> TaskProvider<T> register(String name, Class<T> type, String description, Action<? super T> action) {
        return project.getTasks().register(name, type, task -> {
            task.setGroup("dexwright");
            task.setDescription(description);
            action.execute(task);
        });
    }

    private Provider<Directory> reports(String path) {
        return project.getLayout().getBuildDirectory().dir("reports/dexwright/" + path);
    }

    private static Provider<Directory> recordings(Project module, String build) {
        return module.getLayout().getBuildDirectory().dir("outputs/dexwright/" + build);
    }

    /** Goes through a file collection, or the configuration cache would look for the APK before it is built. */
    private Provider<RegularFile> largestApk(Provider<Directory> apks) {
        return project.getLayout().file(project.files(apks).getElements().map(folders -> largestIn(folders.iterator().next().getAsFile())));
    }

    /** A variant's APKs have the same dex files, and the largest has the most native libraries. */
    private static File largestIn(File folder) {
        return Stream.ofNullable(folder.listFiles((parent, name) -> name.endsWith(".apk"))).flatMap(Stream::of)
                .max(Comparator.comparingLong(File::length).thenComparing(File::getName))
                .orElseThrow(() -> new GradleException("There is no APK in " + folder + "."));
    }
}
