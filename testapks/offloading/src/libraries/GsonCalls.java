package libraries;

import com.google.gson.*;
import com.google.gson.internal.LinkedTreeMap;
import com.google.gson.stream.*;
import java.io.*;

/** Calls into Gson. */
public class GsonCalls {
    private static java.util.Random random;

    public static void reset(int state) { random = new java.util.Random(state); }

    public static String ofString() { return "key\n" + random.nextInt(9); }

    public static LinkedTreeMap<String, String> ofLinkedTreeMapStringString() {
        LinkedTreeMap<String, String> map = new LinkedTreeMap<>();
        for (int i = 0; i < 7; i++) map.put(ofString(), ofString());
        return map;
    }

    public static JsonObject ofJsonObject() {
        JsonObject object = new JsonObject();
        for (int i = 0; i < 3; i++) object.add(ofString(), random.nextInt(4) == 0 ? ofJsonObject() : new JsonPrimitive(ofString()));
        return object;
    }

    public static JsonReader ofJsonReader() throws IOException {
        JsonReader reader = new JsonReader(new StringReader(random.nextInt(3) == 0 ? "[true]" : "[\"a\\u00e9" + random.nextInt() + "\", 1]"));
        reader.beginArray();
        return reader;
    }

    public static JsonWriter ofJsonWriter() throws IOException { return new JsonWriter(new StringWriter()).beginArray(); }

    // offloadable
    static String put(LinkedTreeMap<String, String> map, String key) { return map.put(key, key); }

    // offloadable
    static String remove(LinkedTreeMap<String, String> map, String key) { return map.remove(key); }

    // offloadable
    // also: Lcom/google/gson/JsonObject;->deepCopy()Lcom/google/gson/JsonObject;
    static JsonObject copy(JsonObject object) { return object.deepCopy(); }

    // may be blocked
    // also: Lcom/google/gson/stream/JsonReader;->nextString()Ljava/lang/String;
    static String next(JsonReader reader) throws IOException { return reader.nextString(); }

    // may be blocked
    static void write(JsonWriter writer, String text) throws IOException { writer.value(text); }
}
