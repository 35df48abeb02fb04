package io.github.dexwright.gradle;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder that holds the recordings of the latest run, and of no other. */
final class Recordings {
    private static final String EXTENSION = ".dwrec";
    static final String PATTERN = "**/*" + EXTENSION;

    private Recordings() {}

    /** Replaces the folder's recordings with those under the sources, and returns their number. Its other files stay. */
    static int replace(File folder, Iterable<File> sources) {
        try {
            // A recording keeps its name when it is copied, and only grows, so the longest copy has all that the others have.
            Map<Path, Path> found = new HashMap<>();
            for (File source : sources) {
                for (Path file : under(source)) {
                    found.merge(file.getFileName(), file, (a, b) -> a.toFile().length() >= b.toFile().length() ? a : b);
                }
            }
            Path target = Files.createDirectories(folder.toPath());
            for (Path old : under(folder)) {
                if (old.getParent().equals(target) && !found.containsKey(old.getFileName())) {
                    Files.delete(old);
                }
            }
            for (Path file : found.values()) {
                Files.copy(file, target.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
            }
            return found.size();
        } catch (IOException e) {
            throw new UncheckedIOException("The recordings cannot be copied to " + folder + ".", e);
        }
    }

    private static List<Path> under(File folder) throws IOException {
        if (!folder.exists()) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(folder.toPath())) {
            return files.filter(file -> file.toString().endsWith(EXTENSION) && Files.isRegularFile(file)).collect(Collectors.toList());
        }
    }
}
