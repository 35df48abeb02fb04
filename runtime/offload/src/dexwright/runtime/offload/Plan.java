package dexwright.runtime.offload;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What an offloading app was built with. docs/formats.md describes the text, which Go's package carried writes. */
final class Plan {
    private static final String HEADER = "dexwright offload plan\t1\n";

    byte[] build;
    /** The defaults: host:port, and auto, always or never. */
    String server, decide;
    /** Each is at its id. */
    Planned[] methods;

    private final Map<String, String> device = new HashMap<String, String>();

    /** Throws IllegalArgumentException if the text is not a plan of this version. */
    static Plan parse(String text) {
        if (!text.startsWith(HEADER)) {
            throw new IllegalArgumentException("not a plan of version 1");
        }
        Plan plan = new Plan();
        List<Planned> methods = new ArrayList<Planned>();
        for (String line : split(text.substring(HEADER.length()), '\n')) {
            String[] fields = split(line, '\t');
            try {
                plan.take(fields[0], Arrays.copyOfRange(fields, 1, fields.length), methods);
            } catch (IndexOutOfBoundsException e) {
                throw new IllegalArgumentException("a damaged line in the plan: " + line, e);
            }
        }
        plan.methods = methods.toArray(new Planned[0]);
        return plan;
    }

    private void take(String key, String[] values, List<Planned> methods) {
        Planned last = methods.isEmpty() ? null : methods.get(methods.size() - 1);
        if (key.equals("method")) {
            methods.add(planned(methods.size(), values));
        } else if (key.equals("build")) {
            build = unhex(values[0]);
        } else if (key.equals("server")) {
            server = values[0];
        } else if (key.equals("decide")) {
            decide = values[0];
        } else if (key.equals("device")) {
            device.put(values[0], values[1]);
        } else if (last != null && key.equals("reads")) {
            last.reads = values;
        } else if (last != null && key.equals("writes")) {
            last.writes = values;
        } else if (last != null && key.equals("remade")) {
            last.remade = values;
        } else if (last != null && key.equals("libraries")) {
            last.libraries = values;
        } else if (last != null && key.equals("awaits")) {
            last.awaits = values;
        } else if (last != null && key.equals("starts")) {
            last.starts = values;
        } else if (!key.equals("left")) {
            throw new IllegalArgumentException("an unknown line in the plan: " + key);
        }
    }

    private static Planned planned(int id, String[] values) {
        List<String> flags = Arrays.asList(values).subList(1, values.length);
        Planned m = new Planned();
        m.id = id;
        m.name = values[0];
        m.isStatic = flags.contains("static");
        m.mainThread = flags.contains("main-thread");
        m.usesNative = flags.contains("native");
        return m;
    }

    /** Returns a value of the device, or null. */
    String text(String key) {
        return device.get(key);
    }

    /** Returns a figure of the device. */
    double number(String key, double ifMissing) {
        String value = device.get(key);
        return value == null ? ifMissing : Double.parseDouble(value);
    }

    /** Leaves out an empty last piece. */
    private static String[] split(String text, char separator) {
        List<String> pieces = new ArrayList<String>();
        for (int start = 0, end; start < text.length(); start = end + 1) {
            end = text.indexOf(separator, start);
            if (end < 0) {
                end = text.length();
            }
            pieces.add(text.substring(start, end));
        }
        return pieces.toArray(new String[0]);
    }

    static byte[] unhex(String hex) {
        byte[] bytes = new byte[hex.length() / 2];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) Integer.parseInt(hex.substring(2 * i, 2 * i + 2), 16);
        }
        return bytes;
    }
}
