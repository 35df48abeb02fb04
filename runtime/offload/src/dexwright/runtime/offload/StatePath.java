package dexwright.runtime.offload;

import java.util.ArrayList;
import java.util.List;

/** One of a plan's paths, such as {@code this.next.size}, taken apart. */
final class StatePath {
    static final String ELEMENTS = "[]", EVERYTHING = "*";

    final boolean written;
    final boolean isStatic;
    /** Where it starts: an index in the frame, or among the static fields. */
    final int root;
    final List<String> steps = new ArrayList<>();

    /** Adds the static field from which it starts to statics, unless it is there. */
    StatePath(String path, boolean written, Signature signature, List<String> statics) {
        this.written = written;
        isStatic = path.startsWith("L");
        int at = isStatic ? Classes.endOfDescriptor(path, path.indexOf(':') + 1) : endOfStep(path, 0);
        String start = path.substring(0, at);
        if (isStatic && !statics.contains(start)) statics.add(start);
        if (isStatic) root = statics.indexOf(start);
        else root = start.equals("this") ? 0 : signature.first + Integer.parseInt(start.substring("arg".length()));
        for (int end; at < path.length(); at = end) {
            end = endOfStep(path, at);
            steps.add(path.substring(path.charAt(at) == '.' ? at + 1 : at, end));
        }
    }

    private static int endOfStep(String path, int start) {
        int end = start + 1;
        while (end < path.length() && path.charAt(end) != '.' && path.charAt(end) != '[') end++;
        return end;
    }
}
