package io.github.dexwright.gradle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gradle.testkit.runner.GradleRunner;

/** A user's project, with the sample app and its sources, set up as the manual says. All share one daemon. */
final class Checkout {
    static final Path ROOT = setting("root");
    static final Path BINARY = setting("binary");
    static final Path SAMPLE = ROOT.resolve("testapks/sample/sample.apk");
    /** Gradle's home. It is under the build folder, where TestKit's daemon can outlive a test class. */
    static final Path HOME = Path.of(System.getProperty("org.gradle.internal.worker.tmpdir"), "home");

    final Path dir;
    final Map<String, String> environment = new HashMap<>(System.getenv());

    /** The build file gets the manual's plugin line, and then the body. */
    Checkout(Path dir, String buildFile, String body) throws IOException {
        this.dir = dir;
        copy(setting("repository"), "dexwright-maven");
        copy(SAMPLE, "app.apk");
        copy(ROOT.resolve("testapks/sample/src"), "src");
        copy(BINARY, "tools/dexwright");
        write("settings.gradle", snippet("pluginManagement") + "buildCache.local.directory = new File(rootDir, '../cache')\n");
        write("gradle.properties", "org.gradle.jvmargs=-Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC\n"
                + "org.gradle.caching=true\norg.gradle.configuration-cache=true\norg.gradle.warning.mode=fail\n");
        String imports = "import io.github.dexwright.gradle.*\n";
        write(buildFile, (body.contains(imports) ? imports : "") + snippet("plugins {") + body.replace(imports, ""));
        environment.put("PATH", dir.resolve("tools") + File.pathSeparator + System.getenv("PATH"));
        // The default key must not be the developer's own.
        environment.put("ANDROID_USER_HOME", dir.resolve("android").toString());
        environment.put("XDG_CONFIG_HOME", dir.resolve("config").toString());
    }

    GradleRunner gradle(String... arguments) {
        List<String> all = new ArrayList<>(List.of(arguments));
        all.add("--offline");
        return GradleRunner.create().withGradleInstallation(setting("gradle").toFile()).withTestKitDir(HOME.toFile())
                .withProjectDir(dir.toFile()).withEnvironment(environment).withArguments(all);
    }

    /** Returns the first block of docs/gradle.md that has the text. */
    static String snippet(String text) throws IOException {
        Matcher blocks = Pattern.compile("(?ms)^```\\w+\n(.*?)^```").matcher(Files.readString(ROOT.resolve("docs/gradle.md")));
        return blocks.results().map(block -> block.group(1)).filter(block -> block.contains(text)).findFirst()
                .orElseThrow(() -> new AssertionError("docs/gradle.md has no block with " + text));
    }

    /** Runs the instrumented sample on ART, which leaves a recording in the folder. */
    void record(String app, String folder) throws IOException, InterruptedException {
        run(setting("cache").resolve("artrun/bin/artrun").toString(), "-Ddexwright.dir=" + dir.resolve(folder), "-cp",
                dir.resolve(app).toString(), "com.example.sample.Main", "3 4 + 5 *");
    }

    /** Returns the name of the signer, if apksigner accepts the APK. */
    String signer(String apk) throws IOException, InterruptedException {
        return run("apksigner", "-JXX:TieredStopAtLevel=1", "verify", "--print-certs", apk).lines()
                .filter(line -> line.contains("certificate DN: ")).map(line -> line.split("DN: ")[1]).collect(Collectors.joining(";"));
    }

    String run(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).directory(dir.toFile()).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertEquals(output, 0, process.waitFor());
        return output;
    }

    String read(String name) throws IOException {
        return Files.readString(dir.resolve(name));
    }

    void write(String name, String text) throws IOException {
        Files.createDirectories(dir.resolve(name).getParent());
        Files.writeString(dir.resolve(name), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    void script(String name, String body) throws IOException {
        write(name, "#!/bin/sh\n" + body + "\n");
        assertTrue(dir.resolve(name).toFile().setExecutable(true));
    }

    void copy(Path source, String name) throws IOException {
        for (Path file : files(source)) {
            Path target = dir.resolve(name).resolve(source.relativize(file));
            Files.createDirectories(target.getParent());
            Files.copy(file, target, StandardCopyOption.COPY_ATTRIBUTES);
        }
    }

    static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).sorted().collect(Collectors.toList());
        }
    }

    static void assertHas(String text, String... parts) {
        for (String part : parts) {
            assertTrue("no '" + part + "' in:\n" + text, text.contains(part));
        }
    }

    private static Path setting(String name) {
        String value = System.getProperty("dexwright.test." + name);
        if (value == null) {
            throw new AssertionError("-Pdexwright.test." + name + " is missing: run these tests with go test ./testapks/gradle");
        }
        return Path.of(value);
    }
}
