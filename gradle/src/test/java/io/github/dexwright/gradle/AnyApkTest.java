package io.github.dexwright.gradle;

import static io.github.dexwright.gradle.Checkout.assertHas;
import static io.github.dexwright.gradle.Checkout.snippet;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.gradle.testkit.runner.TaskOutcome.FAILED;
import static org.gradle.testkit.runner.TaskOutcome.FROM_CACHE;
import static org.gradle.testkit.runner.TaskOutcome.SUCCESS;
import static org.gradle.testkit.runner.TaskOutcome.UP_TO_DATE;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.gradle.testkit.runner.BuildResult;
import org.gradle.testkit.runner.TaskOutcome;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The manual's builds without the Android plugin. A build is dear, so each checks several things. */
public class AnyApkTest {
    @ClassRule
    public static final TemporaryFolder FOLDER = new TemporaryFolder();

    private static final String STORE_PASSWORD = "store s3cret $x";
    private static final String KEY_PASSWORD = "key s3cret \"y";
    /** The sieve's inner line runs once for each multiple under 100,000 of a prime, from its square on. */
    private static final String SIEVE = "DA:16,193076";
    private static final String APP = "build/app-instrumented.apk";
    private static final String WITH_TESTS = "tasks.named('instrument') {\n"
            + "    testApp = file('app.apk')\n    testOutput = layout.buildDirectory.file('tests.apk')\n}\n";

    private static Path keystore;

    /** Only JKS lets a key's password differ from the store's. */
    @BeforeClass
    public static void makeKey() throws Exception {
        keystore = FOLDER.getRoot().toPath().resolve("upload.keystore");
        assertEquals(0, new ProcessBuilder("keytool", "-J-XX:TieredStopAtLevel=1", "-genkeypair", "-keystore", keystore.toString(),
                "-storetype", "JKS", "-storepass", "initial", "-keypass", "initial", "-alias", "upload", "-keyalg", "EC",
                "-dname", "CN=Upload").start().waitFor());
        char[] initial = "initial".toCharArray();
        KeyStore store = KeyStore.getInstance(keystore.toFile(), initial);
        store.setKeyEntry("upload", store.getKey("upload", initial), KEY_PASSWORD.toCharArray(), store.getCertificateChain("upload"));
        try (var stream = Files.newOutputStream(keystore)) {
            store.store(stream, STORE_PASSWORD.toCharArray());
        }
    }

    private static Checkout signed(Path dir, String buildFile, String tasks) throws IOException {
        Checkout project = new Checkout(dir, buildFile, tasks + snippet("failUnder") + snippet("storeFile"));
        project.copy(keystore, "upload.keystore");
        project.environment.put("STORE_PASSWORD", STORE_PASSWORD);
        project.environment.put("KEY_PASSWORD", KEY_PASSWORD);
        return project;
    }

    @Test
    public void groovyBuildIsSignedReportedAndCached() throws Exception {
        Path parent = FOLDER.newFolder().toPath();
        String tasks = snippet("def instrument") + WITH_TESTS + "tasks.register('page', ReportTask) {\n"
                + "    app = instrumented\n    recordings.from('recordings')\n    sources.from('src')\n    formats = ['html', 'jacoco']\n}\n";
        Checkout project = signed(parent.resolve("first one"), "build.gradle", tasks);

        BuildResult first = project.gradle("instrument", "--debug").build();
        assertEquals("CN=Upload", project.signer(APP));
        assertEquals("CN=Upload", project.signer("build/tests.apk"));
        assertHas(first.getOutput(), "--ks-pass=stdin");
        assertFalse("a password is in the log", first.getOutput().contains("s3cret"));

        // The app records on the stand-in device, from which the build pulls.
        bootDevice(project);
        project.record(APP, "../device/sdcard/Android/media/com.example.sample/dexwright");
        project.write("recordings/stale.dwrec", "of an earlier build");
        project.write("recordings/notes.txt", "the user's");
        assertHas(project.gradle("report", "pull", "--serial", "emulator-5554").build().getOutput(), "Pulled 1 recording");
        assertFalse(Files.exists(project.dir.resolve("recordings/stale.dwrec")));
        assertEquals("the user's", project.read("recordings/notes.txt"));
        String lcov = project.read("build/reports/report/lcov.info");
        assertHas(lcov, "SF:" + project.dir.toRealPath().resolve("src/com/example/sample/Primes.java"), SIEVE);
        assertFalse("an excluded class is reported", lcov.contains("MainActivity.java"));

        String[] all = {"report", "page", "gate", "offload"};
        assertOutcome(project.gradle(all).build(), SUCCESS, "page", "gate", "offload");
        assertHas(project.read("build/reports/page/jacoco.xml"), "com/example/sample/Calculator");
        assertHas(project.read("build/reports/offload/offload.json"), "Lcom/example/sample/Primes;->countBelow(I)I");

        BuildResult again = project.gradle(all).build();
        assertHas(again.getOutput(), "Reusing configuration cache");
        assertOutcome(again, UP_TO_DATE, "instrument", "report", "page", "gate", "offload");

        Checkout moved = signed(parent.resolve("second"), "build.gradle", tasks);
        moved.copy(project.dir.resolve("recordings"), "recordings");
        BuildResult elsewhere = moved.gradle(all).build();
        assertOutcome(elsewhere, FROM_CACHE, "instrument", "page", "gate", "offload");
        assertOutcome(elsewhere, SUCCESS, "report");
        assertHas(moved.read("build/reports/report/lcov.info"), "/second/src/");
        for (String name : List.of("page/index.html", "page/jacoco.xml", "gate/coverage.txt", "offload/offload.html")) {
            assertFalse(name + " names the first checkout", moved.read("build/reports/" + name).contains("first one"));
        }

        // The entry of the configuration cache has no password, so it takes the new one. Another binary runs the task again.
        Files.delete(moved.dir.resolve("tools/dexwright"));
        moved.script("tools/dexwright", "exec '" + Checkout.BINARY + "' \"$@\"");
        moved.environment.put("STORE_PASSWORD", "wrong s3cret");
        BuildResult wrong = moved.gradle(all).buildAndFail();
        assertOutcome(wrong, FAILED, "instrument");
        assertHas(wrong.getOutput(), "Reusing configuration cache", "upload.keystore", "password");
        assertFalse(wrong.getOutput().contains("s3cret"));
        assertNoPassword(parent);
    }

    @Test
    public void kotlinBuildReports() throws Exception {
        Checkout project = signed(FOLDER.newFolder().toPath().resolve("kotlin"), "build.gradle.kts", snippet("val instrument"));
        project.gradle("instrument").build();
        project.record(APP, "recordings");
        project.gradle("report").build();
        assertHas(project.read("build/reports/report/lcov.info"), SIEVE);
    }

    /** The device is beside the project, since the stand-in cannot have a space in its path. */
    private static void bootDevice(Checkout project) throws Exception {
        project.write("../device/serials", "emulator-5554\nemulator-5556\n");
        project.write("../device/level", "34\n");
        project.write("../device/user", "0\n");
        project.copy(Checkout.ROOT.resolve("testapks/android/standin.sh"), "tools/adb");
        assertTrue(project.dir.resolve("tools/adb").toFile().setExecutable(true));
        project.run("sh", "-ec", "mkdir -p ../device/system/bin; adb=$PWD/tools/adb; cd ../device/system/bin; ln -s \"$(command -v mksh)\" sh;"
                + " for p in cat chmod mkdir rm; do ln -s \"$(command -v $p)\" $p; done;"
                + " for p in am getprop pm run-as; do ln -s \"$adb\" $p; done");
        project.environment.put("DEVICE", project.dir.resolveSibling("device").toString());
        project.environment.put("HOST_PATH", System.getenv("PATH"));
    }

    /** Searches the projects, their configuration caches, and the unpacked entries of the build cache. */
    private static void assertNoPassword(Path folder) throws IOException {
        int entries = 0;
        for (Path file : Checkout.files(folder)) {
            byte[] bytes = Files.readAllBytes(file);
            if (file.getParent().endsWith("cache") && file.getFileName().toString().matches("\\p{XDigit}{32}")) {
                bytes = new GZIPInputStream(new ByteArrayInputStream(bytes)).readAllBytes();
                entries++;
            }
            assertFalse("a password is in " + file, new String(bytes, ISO_8859_1).contains("s3cret"));
        }
        assertTrue("the build cache was not searched", entries >= 5);
    }

    private static void assertOutcome(BuildResult result, TaskOutcome outcome, String... tasks) {
        for (String task : tasks) {
            assertEquals(task + " in:\n" + result.getOutput(), outcome, result.task(":" + task).getOutcome());
        }
    }
}
