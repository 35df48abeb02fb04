package reader;

import android.content.Context;
import android.content.res.AssetManager;
import android.content.res.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

final class Shelf {
    static final int BRAND = 0x7f010000, HELLO = 0x7f010001, PAGES = 0x7f020000, BOUND = 0x7f030000, TABLE = 0x7f040000;

    private Shelf() {}

    static String text(InputStream in) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int c; (c = in.read()) >= ' '; ) text.append((char) c);
        in.close();
        return text.toString();
    }

    static String asset(Context context, String name) throws IOException {
        return context.getPackageName() + ": " + text(context.getAssets().open(name));
    }

    static String viaApplication(Context context) throws IOException {
        return text(context.getApplicationContext().getResources().getAssets().open("books/old/tale.txt"));
    }

    static String seek(AssetManager assets) throws IOException {
        InputStream in = assets.open("books/fox.txt");
        byte[] b = new byte[8];
        long[] seen = {in.available(), in.skip(4), in.read(b, 1, 5), in.markSupported() ? 1 : 0, in.read(b, 0, 0)};
        in.mark(0);
        long[] end = {in.skip(99), in.read(), in.read(b), in.available()};
        in.reset();
        return Arrays.toString(seen) + Arrays.toString(end) + Arrays.toString(b) + text(in);
    }

    static String values(Resources resources) throws IOException {
        return resources.getInteger(PAGES) + " " + resources.getBoolean(BOUND) + " " + text(resources.openRawResource(TABLE));
    }

    static String[] books(AssetManager assets) throws IOException {
        return assets.list("books");
    }

    static String[] images(AssetManager assets) throws IOException {
        return assets.list("images");
    }

    static String translated(Context context) {
        return context.getString(HELLO);
    }

    static String absent(AssetManager assets, String name) {
        try {
            return text(assets.open(name));
        } catch (Throwable e) {
            return "none";
        }
    }

    static CharSequence styled(Resources resources) {
        try {
            return resources.getText(BRAND);
        } catch (Throwable e) {
            return "caught";
        }
    }

    static String foreign(Context context) throws IOException {
        return text(context.getAssets().open("books/fox.txt"));
    }

    static String overridden(Context context) throws IOException {
        return text(context.getAssets().open("books/fox.txt"));
    }

    static InputStream stream(AssetManager assets) throws IOException {
        return assets.open("books/fox.txt");
    }
}
