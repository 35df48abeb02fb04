package dexwright.runtime.offload;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.CRC32;

/** The objects that each side has for itself: some of the platform's, and all under remade statics. Both number them alike. */
final class Constants {
    private static final List<Object> PLATFORM = new ArrayList<>(Arrays.<Object>asList(
        Collections.EMPTY_LIST, Collections.EMPTY_SET, Collections.EMPTY_MAP, Collections.reverseOrder(), String.CASE_INSENSITIVE_ORDER,
        ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN, Locale.ROOT, Locale.US, Locale.ENGLISH,
        Charset.forName("UTF-8"), Charset.forName("ISO-8859-1"), Charset.forName("US-ASCII"),
        MathContext.UNLIMITED, MathContext.DECIMAL32, MathContext.DECIMAL64, MathContext.DECIMAL128));

    static {
        // The numbers that valueOf may cache, with ZERO, ONE and TEN.
        for (int n = -16; n <= 16; n++) PLATFORM.add(BigInteger.valueOf(n));
        for (int n = 0; n <= 10; n++) PLATFORM.add(BigDecimal.valueOf(n));
        for (int scale = 1; scale <= 15; scale++) PLATFORM.add(BigDecimal.valueOf(0, scale));
    }

    final List<Object> objects = new ArrayList<>();
    /** Sums up the remade objects. If the sides differ, something changed them unseen, or their initialiser is still running. */
    int digest;
    private final Map<Object, Integer> numbers = new IdentityHashMap<>();

    Constants(String[] remade, Classes classes) throws ReflectiveOperationException, StayLocal {
        for (Object o : PLATFORM) add(o);
        digest = 0;
        int first = objects.size();
        for (String name : remade) {
            if (name.startsWith("L")) add(classes.staticField(name).get(null));
        }
        for (int i = first; i < objects.size(); i++) enter(objects.get(i), classes);
    }

    int number(Object o) {
        Integer number = numbers.get(o);
        // A path may lead into an enum constant's fields, which are then sent.
        return number == null || o instanceof Enum ? -1 : number;
    }

    private void mix(int n) {
        digest = Integer.rotateLeft(digest, 13) * 0x9e3779b1 + n;
    }

    private void add(Object o) {
        if (o == null || Primitives.boxed(o.getClass()) != 'L') {
            // Boxes travel by value, since the sides' caches need not be alike.
            mix(o == null ? -1 : o.hashCode());
            return;
        }
        Integer number = numbers.get(o);
        if (number == null) {
            numbers.put(o, number = objects.size());
            objects.add(o);
        }
        mix(number);
    }

    private void enter(Object o, Classes classes) throws ReflectiveOperationException, StayLocal {
        Shape shape = classes.shape(o.getClass());
        if (o instanceof String) mix(o.hashCode());
        if (o instanceof Enum) mix(((Enum<?>) o).ordinal());
        if (shape.kind == Shape.Kind.VALUE) return;
        // The app's own collections are walked by their fields. The platform's are iterated, which works for wrappers too.
        boolean platforms = shape.kind == Shape.Kind.ADAPTED || !shape.complete;
        if (platforms && o instanceof Map) {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) o).entrySet()) {
                add(entry.getKey());
                add(entry.getValue());
            }
        } else if (platforms && o instanceof Collection) {
            for (Object element : (Collection<?>) o) add(element);
        } else {
            Content content = shape.read(o);
            mix(Arrays.hashCode(content.bits));
            if (content.data.length > 0) mix(checksum(content.data));
            for (Object ref : content.refs) add(ref);
        }
    }

    private static int checksum(byte[] data) {
        CRC32 crc = new CRC32();
        crc.update(data);
        return (int) crc.getValue();
    }
}
