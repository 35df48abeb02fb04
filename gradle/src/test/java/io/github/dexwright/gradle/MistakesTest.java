package io.github.dexwright.gradle;

import static io.github.dexwright.gradle.Checkout.assertHas;
import static org.gradle.testkit.runner.TaskOutcome.SUCCESS;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.gradle.testkit.runner.BuildResult;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Each mistake of a user gets a message with the cure. */
public class MistakesTest {
    /** A task's name, type and settings, and then parts of its message. */
    private static final String[][] MISTAKES = {
        {"absent", "OffloadTask", "binary = file('nowhere')", "There is no file", "nowhere", "put it on PATH or name it"},
        {"older", "OffloadTask", "binary = file('old')", "is dexwright 0.0.9, which is older than the plugin. Install dexwright"},
        {"stranger", "OffloadTask", "binary = file('other')", "is not dexwright", "Install dexwright"},
        {"plainFile", "OffloadTask", "binary = file('notes.txt')", "must be executable"},
        {"notAnApp", "OffloadTask", "app = file('notes.txt')", "dexwright: ", "notes.txt"},
        {"format", "OffloadTask", "formats = ['pdf']", "formats is [pdf]. Choose from [html, json, text, xml]"},
        {"unnamed", "ReportTask", "", "Add recordings.from"},
        {"notRun", "ReportTask", "recordings.from('empty')", "There are no recordings in", "Run the instrumented tests first"},
        {"noLimit", "CheckTask", "recordings.from('recordings')", "failUnder = "},
        {"tooLow", "CheckTask", "recordings.from('recordings'); failUnder = 'lines=99'", "99"},
        {"halfTest", "InstrumentTask", "output = file('a.apk'); testApp = file('app.apk')", "set both or neither"},
        {"halfKey", "InstrumentTask", "output = file('b.apk'); signing { keyAlias = 'upload' }", "has no storeFile"},
        {"lineBreak", "InstrumentTask", "output = file('c.apk'); signing { storeFile = file('notes.txt'); storePassword = 'x\\n' }", "trim it"},
    };

    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();

    @Test
    public void tasksSayWhatToDo() throws Exception {
        StringBuilder tasks = new StringBuilder("import io.github.dexwright.gradle.*\n"
                + "tasks.register('instrument', InstrumentTask) { app = file('app.apk'); output = file('probed.apk') }\n"
                + "tasks.register('newer', OffloadTask) { app = file('app.apk'); binary = file('new') }\n"
                + "tasks.register('collect', CollectTask) { testOutputs.from('recordings', 'copies', 'empty') }\n"
                + "tasks.register('all') { dependsOn 'newer', 'collect' }\n");
        for (String[] mistake : MISTAKES) {
            tasks.append(String.format("all.dependsOn tasks.register('%s', %s) { app = file('probed.apk'); %s }%n", mistake[0], mistake[1], mistake[2]));
        }
        Checkout project = new Checkout(folder.newFolder("project").toPath(), "build.gradle", tasks.toString());
        project.script("old", "echo dexwright 0.0.9");
        project.script("other", "echo other 1.2.3");
        project.script("new", "[ \"$1\" != --version ] || { echo 'dexwright 10.0.0 (abc)'; exit; }\nexec '" + Checkout.BINARY + "' \"$@\"");
        project.write("notes.txt", "notes");

        project.environment.put("PATH", project.dir.resolve("later").toString());
        assertHas(project.gradle("instrument").buildAndFail().getOutput(), "dexwright is not on PATH. Install dexwright");
        project.copy(Checkout.BINARY, "later/dexwright");
        assertHas(project.gradle("instrument", "--info").build().getOutput(), "it signs with this machine's debug key");

        project.record("probed.apk", "recordings");
        Path recording = Checkout.files(project.dir.resolve("recordings")).get(0);
        project.write("copies/phone/dexwright/" + recording.getFileName(), "cut short");
        project.write("copies/phone/screenshot.png", "");
        project.environment.put("PATH", "");
        BuildResult result = project.gradle("all", "--continue", "-Pdexwright.binary=tools/dexwright").buildAndFail();
        for (String[] mistake : MISTAKES) {
            String[] rest = result.getOutput().split("Execution failed for task ':" + mistake[0] + "'");
            assertEquals(mistake[0] + " did not fail:\n" + result.getOutput(), 2, rest.length);
            assertHas(rest[1].split("\\* Try")[0], Arrays.copyOfRange(mistake, 3, mistake.length));
        }
        assertHas(project.read("build/reports/tooLow/coverage.txt"), "MainActivity.java");
        assertEquals(SUCCESS, result.task(":newer").getOutcome());
        Path collected = project.dir.resolve("build/outputs/dexwright").resolve(recording.getFileName());
        assertEquals(List.of(collected), Checkout.files(collected.getParent()));
        assertEquals(Files.size(recording), Files.size(collected));
    }

    /** The Android plugin here is a mock: Gradle's base plugin under that id, and an extension that has only a version. */
    @Test
    public void unusableAndroidPluginIsExplained() throws Exception {
        Checkout project = new Checkout(folder.newFolder("project").toPath(), "build.gradle",
                "class Version { int major = 8, minor }\nclass Components { Version pluginVersion }\n"
                + "extensions.add('androidComponents', new Components(pluginVersion: new Version(minor: minor as int)))\n"
                + "apply plugin: 'com.android.application'\n");
        project.write("mock/META-INF/gradle-plugins/com.android.application.properties", "implementation-class=org.gradle.api.plugins.BasePlugin");
        Files.writeString(project.dir.resolve("build.gradle"), "buildscript { dependencies { classpath files('mock') } }\n" + project.read("build.gradle"));
        assertHas(project.gradle("help", "-Pminor=1").buildAndFail().getOutput(), "needs the Android Gradle Plugin 8.2 or later");
        assertHas(project.gradle("help", "-Pminor=2").buildAndFail().getOutput(), "Declare both in the same plugins block");
    }

    @Test
    public void pathIsSearchedAsEachSystemDoes() throws Exception {
        Path tools = folder.newFolder("my tools").toPath();
        Path exe = Files.createFile(tools.resolve("dexwright.exe"));
        assertTrue(exe.toFile().setExecutable(true));
        assertEquals(exe.toFile(), PathSearch.find("C:\\none;;\"" + tools + "\"", true));
        assertFalse(Files.isExecutable(Files.createFile(tools.resolve("dexwright"))));
        assertEquals(null, PathSearch.find(":" + tools, false));
        assertEquals(null, PathSearch.find(null, false));
    }
}
