package dexwright.runtime.offload;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Keeps the profiles between runs, in the format that docs/formats.md describes. It holds no counts. */
final class ProfileFile {
    private static final String KIND = "profiles", EXTENSION = ".dwprofile";
    private static final int SAMPLE_FIELDS = 7, PACKING_FIELDS = 3;

    private ProfileFile() {}

    static void write(Decider decider) throws IOException {
        StringBuilder text = new StringBuilder();
        for (Profile p : decider.profiles) {
            synchronized (p) {
                if (!p.hasBeenCostly) {
                    continue;
                }
                append(text.append("packing\t").append(p.method.id), p.packedUp, p.packedDown, p.packSeconds).append('\n');
                for (Sample s : p.samples().all) {
                    text.append("run\t").append(p.method.id).append('\t').append(s.unixMillis);
                    append(append(text, s.seconds, s.cpuSeconds, s.megahertz, s.request, s.reply, s.marshalSeconds), s.sizes).append('\n');
                }
            }
        }
        if (text.length() > 0) {
            decider.store.write(decider.store.file(decider.store.build + EXTENSION), KIND, text.toString());
        }
    }

    private static StringBuilder append(StringBuilder text, double... values) {
        for (double value : values) {
            text.append('\t').append(value);
        }
        return text;
    }

    /** Takes all of the file or, with a note, none of it. */
    static void read(Decider decider) {
        File file;
        try {
            file = decider.store.file(decider.store.build + EXTENSION);
        } catch (IOException noStorage) {
            return; // The saver says so.
        }
        try {
            if (file.exists()) {
                for (double[] line : parse(decider, decider.store.read(file, KIND))) {
                    take(decider, line);
                }
            }
        } catch (IOException e) {
            decider.ledger.note("the kept profiles were ignored, and taken again: " + e.getMessage());
        }
    }

    /** Returns the numbers of each line, of which the first is the method. */
    private static List<double[]> parse(Decider decider, String body) throws IOException {
        List<double[]> lines = new ArrayList<double[]>();
        try {
            for (String line : body.split("\n")) {
                String[] fields = line.split("\t");
                Profile profile = decider.profiles[Integer.parseInt(fields[1])];
                int wanted = fields[0].equals("run") ? SAMPLE_FIELDS + profile.sizes().count() : fields[0].equals("packing") ? PACKING_FIELDS : -1;
                double[] numbers = new double[fields.length - 1];
                boolean sound = numbers.length == 1 + wanted;
                for (int i = 0; i < numbers.length; i++) {
                    numbers[i] = Double.parseDouble(fields[i + 1]);
                    sound &= numbers[i] >= -1 && numbers[i] <= Long.MAX_VALUE;
                }
                if (!sound) {
                    throw new IOException("it is damaged");
                }
                lines.add(numbers);
            }
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            throw new IOException("it is damaged", e);
        }
        return lines;
    }

    private static void take(Decider decider, double[] line) {
        Profile p = decider.profiles[(int) line[0]];
        synchronized (p) {
            if (line.length == 1 + PACKING_FIELDS) {
                p.packedUp = line[1];
                p.packedDown = line[2];
                p.packSeconds = line[3];
                return;
            }
            Sample s = new Sample();
            s.unixMillis = (long) line[1];
            s.seconds = line[2];
            s.cpuSeconds = line[3];
            s.megahertz = line[4];
            s.request = line[5];
            s.reply = line[6];
            s.marshalSeconds = line[7];
            s.sizes = java.util.Arrays.copyOfRange(line, 1 + SAMPLE_FIELDS, line.length);
            p.samples().add(s);
            p.hasBeenCostly |= s.cpuSeconds >= decider.device.cheapSeconds;
        }
    }
}
