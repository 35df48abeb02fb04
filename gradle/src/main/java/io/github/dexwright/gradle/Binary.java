package io.github.dexwright.gradle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gradle.api.GradleException;
import org.gradle.api.Task;
import org.gradle.api.logging.Logger;

/** The dexwright program, known to be one that this plugin can use. */
final class Binary {
    private static final Pattern VERSION = Pattern.compile("dexwright (\\d{1,9})\\.(\\d{1,9})\\.(\\d{1,9})\\S*");
    private static final String NEEDED = pluginVersion();
    private static final String CURE = " Install dexwright " + NEEDED + " or later, and put it on PATH or name it:"
            + " dexwright { binary = file(\"...\") } in the build file, or dexwright.binary=... in gradle.properties.";

    private final File program;
    private final Path scratch;
    private final Logger logger;

    /** The program is null if none was named or found. */
    Binary(File program, Task task) {
        this.program = program;
        scratch = task.getTemporaryDir().toPath();
        logger = task.getLogger();
        if (program == null) {
            throw new GradleException("dexwright is not on PATH." + CURE);
        }
        if (!program.isFile()) {
            throw new GradleException("There is no file " + program + "." + CURE);
        }
        Result result = execute(List.of("--version"), "");
        Matcher found = VERSION.matcher(result.output);
        if (result.status != 0 || !found.lookingAt()) {
            throw new GradleException(program + " is not dexwright: it does not answer --version with that name and a number." + CURE);
        }
        Matcher needed = VERSION.matcher("dexwright " + NEEDED);
        if (needed.lookingAt() && Arrays.compare(numbers(found), numbers(needed)) < 0) {
            throw new GradleException(program + " is " + found.group() + ", which is older than the plugin." + CURE);
        }
    }

    /** Runs a command, logs the warnings that are wanted, and returns its standard output. */
    String run(List<String> arguments, String input, Predicate<String> wanted) {
        logger.info("Running {} {}", program, String.join(" ", arguments));
        Result result = execute(arguments, input);
        if (result.status != 0) {
            throw new GradleException(result.errors.isEmpty()
                    ? "dexwright " + arguments.get(0) + " ended with status " + result.status + " and no message." : result.errors);
        }
        result.errors.lines().filter(wanted).forEach(line -> logger.warn("{}", line));
        return result.output;
    }

    private Result execute(List<String> arguments, String input) {
        List<String> command = new ArrayList<>(arguments);
        command.add(0, program.getPath());
        // With files in place of pipes, waiting is the only thing that blocks, and a cancelled build can interrupt that.
        Path output = scratch.resolve("stdout");
        Path errors = scratch.resolve("stderr");
        Process process;
        try {
            process = new ProcessBuilder(command).redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
        } catch (IOException e) {
            throw new GradleException(program + " cannot be run: it must be executable, and built for this system." + CURE, e);
        }
        try {
            try (var stream = process.getOutputStream()) {
                stream.write(input.getBytes(UTF_8));
            } catch (IOException endedEarly) {
                // Its status and its message say why.
            }
            return new Result(process.waitFor(), text(output), text(errors));
        } catch (InterruptedException e) {
            process.destroy();
            Thread.currentThread().interrupt();
            throw new GradleException("dexwright was interrupted.", e);
        }
    }

    private static String text(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8).stripTrailing();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int[] numbers(Matcher version) {
        return new int[] {Integer.parseInt(version.group(1)), Integer.parseInt(version.group(2)), Integer.parseInt(version.group(3))};
    }

    private static String pluginVersion() {
        try (InputStream stream = Binary.class.getResourceAsStream("VERSION")) {
            return new String(stream.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Result {
        final int status;
        final String output;
        final String errors;

        Result(int status, String output, String errors) {
            this.status = status;
            this.output = output;
            this.errors = errors;
        }
    }
}
