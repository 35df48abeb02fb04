package android.os;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

public final class Bundle {
    private final Map<String, CharSequence> values = new TreeMap<>();

    public void putCharSequence(String key, CharSequence value) {
        values.put(key, value);
    }

    public CharSequence getCharSequence(String key) {
        return values.get(key);
    }

    public Set<String> keySet() {
        return values.keySet();
    }
}
