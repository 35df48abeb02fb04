package reasons;

import android.app.Activity;
import android.content.Context;
import android.content.res.*;
import android.os.Bundle;
import java.io.*;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.*;
import java.util.regex.Pattern;

/** What a server can do: compute, and read what is packed in the app. */
class Allowed extends Activity {
    // blocked
    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        try {
            setTitle(greeting(this) + plural(getResources(), 2) + asset(getAssets()) + raw(getResources()) + inMemory(new byte[9]));
            setTitle(words(getPackageName()) + power(9) + hypotenuse(3, 4) + digest(new byte[9]).length + matches(getPackageName()));
        } catch (Exception e) {
            finish();
        }
    }

    // offloadable
    static String greeting(Context context) {
        return application(context).getResources().getString(0x7f010000);
    }

    static Context application(Context context) {
        return context.getApplicationContext();
    }

    // offloadable
    static String plural(Resources resources, int n) {
        return resources.getStringArray(0x7f020000)[n];
    }

    // offloadable
    static int asset(AssetManager assets) throws IOException {
        InputStream in = assets.open("words.txt");
        int sum = 0;
        for (int c; (c = in.read()) >= 0; ) sum += c;
        in.close();
        return sum;
    }

    // offloadable
    static int raw(Resources resources) throws IOException {
        return resources.openRawResource(0x7f030000).read();
    }

    // offloadable
    static int inMemory(byte[] data) throws IOException {
        return new DataInputStream(new ByteArrayInputStream(data)).readInt();
    }

    // offloadable
    static String words(String text) {
        Map<String, Integer> counts = new TreeMap<>();
        for (String word : text.split(" ")) counts.put(word, counts.containsKey(word) ? counts.get(word) + 1 : 1);
        return counts.toString();
    }

    // offloadable
    static String power(int n) {
        return BigInteger.valueOf(3).pow(n).toString(16);
    }

    // offloadable
    static double hypotenuse(double a, double b) {
        return Math.sqrt(a * a + b * b);
    }

    // offloadable
    static byte[] digest(byte[] data) throws Exception {
        return MessageDigest.getInstance("SHA-256").digest(data);
    }

    // offloadable
    static boolean matches(String text) {
        return Pattern.compile("[a-z.]+").matcher(text).matches();
    }
}
