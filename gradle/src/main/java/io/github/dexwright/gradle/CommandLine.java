package io.github.dexwright.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.gradle.api.GradleException;
import org.gradle.api.provider.Provider;

/** The arguments of one command, and the passwords that go with them. */
final class CommandLine {
    private final List<String> arguments = new ArrayList<>();
    private final StringBuilder input = new StringBuilder();
    private Predicate<String> wanted = warning -> true;

    CommandLine(String command, File app) {
        arguments.add(command);
        arguments.add(app.getPath());
    }

    CommandLine add(Iterable<?> words) {
        words.forEach(word -> arguments.add(word.toString()));
        return this;
    }

    CommandLine flag(String name, Object value) {
        arguments.add(name + "=" + value);
        return this;
    }

    CommandLine flagIfSet(String name, Provider<?> value) {
        return value.isPresent() ? flag(name, value.get()) : this;
    }

    CommandLine flagForEach(String name, Iterable<?> values) {
        values.forEach(value -> flag(name, value));
        return this;
    }

    /** Sends a password through standard input, since other programs can see a process's arguments and environment. */
    CommandLine password(String name, Provider<String> password) {
        if (!password.isPresent()) {
            return this;
        }
        String line = password.get();
        if (line.contains("\n") || line.contains("\r")) {
            throw new GradleException("A signing password has a line break in it. If it is read from a file, trim it.");
        }
        input.append(line).append('\n');
        return flag(name, "stdin");
    }

    CommandLine withoutWarning(String text) {
        wanted = wanted.and(warning -> !warning.contains(text));
        return this;
    }

    /** Returns the standard output. */
    String runWith(Binary binary) {
        return binary.run(arguments, input.toString(), wanted);
    }
}
