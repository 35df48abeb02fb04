package dexwright.runtime.standin;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** What the stand-ins for Android's classes know during one call. The worker reaches it by reflection. */
public final class Packaged {
    private static final String UNSURE = "a resource may differ on the phone";

    private static ZipFile files, values;
    private static Map<Object, Map<String, Object>> answers;
    private static Map<String, String> texts;
    private static String refusal;

    private Packaged() {}

    /** The server's resources.go says what the values are called. */
    public static void begin(ZipFile appFiles, ZipFile appValues) {
        files = appFiles;
        values = appValues;
        answers = new IdentityHashMap<>();
        texts = new HashMap<>();
        refusal = null;
    }

    /** Returns why the call must stay local, or null. */
    public static String end() {
        answers = null;
        texts = null;
        return refusal;
    }

    /** Notes what a getter of an object returns on the phone. */
    public static void learn(Object of, String getter, Object answer) {
        if (!answers.containsKey(of)) answers.put(of, new HashMap<String, Object>());
        answers.get(of).put(getter, answer);
    }

    public static Object answer(Object of, String getter) {
        Object answer = answers.containsKey(of) ? answers.get(of).get(getter) : null;
        if (answer == null) throw refuse(getter + " is overridden, or not the app's own");
        return answer;
    }

    /** Makes the call stay local, whatever becomes of the error. */
    public static Error refuse(String reason) {
        if (refusal == null) refusal = reason;
        return new LinkageError(reason);
    }

    /** A file that the app lacks may be the platform's, and a split's takes the place of the base's. */
    public static byte[] file(String name) {
        if (find(files, "unsure/" + name) != null) throw refuse(UNSURE);
        return read(files, name);
    }

    /** Gives the same object each time, as Android does. */
    public static String value(String name) {
        if (!texts.containsKey(name)) texts.put(name, new String(read(values, name), StandardCharsets.UTF_8));
        return texts.get(name);
    }

    /** Android's versions encode some characters of a name differently. */
    private static ZipEntry find(ZipFile zip, String name) {
        for (char c : name.toCharArray()) {
            if (c == 0 || Character.isSurrogate(c) || name.length() > Character.MAX_VALUE / 3) throw refuse(UNSURE);
        }
        return zip.getEntry(name);
    }

    private static byte[] read(ZipFile zip, String name) {
        ZipEntry entry = find(zip, name);
        if (entry == null || entry.isDirectory() || entry.getSize() > Integer.MAX_VALUE) throw refuse(UNSURE);
        try (DataInputStream in = new DataInputStream(zip.getInputStream(entry))) {
            byte[] data = new byte[(int) entry.getSize()];
            in.readFully(data);
            return data;
        } catch (IOException e) {
            throw refuse(UNSURE);
        } catch (OutOfMemoryError e) {
            // The phone would not have held the whole file.
            throw refuse("a resource is too large");
        }
    }
}
