package reader;

import android.app.ContextImpl;
import android.content.Context;
import android.content.res.AssetManager;
import java.io.IOException;
import java.util.Arrays;

public final class Main extends Thread {
    public static void main(String[] args) throws InterruptedException {
        Main main = new Main();
        main.start();
        main.join();
    }

    @Override
    public void run() {
        try {
            read();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static void read() throws IOException {
        App app = new App();
        app.attachBaseContext(ContextImpl.of("org.reader", app));
        Page page = new Page();
        page.attachBaseContext(ContextImpl.of("org.reader", app));
        Skinned skinned = new Skinned();
        skinned.attachBaseContext(page.getBaseContext());
        AssetManager assets = page.getAssets();
        for (Context context : new Context[] {app, page, page.getBaseContext()}) System.out.println(Shelf.asset(context, "books/fox.txt"));
        for (Object line : new Object[] {
            page.turn(), page.turn(), page.load() == page, page.text, page.assets == assets, page.application == app, page.label != null,
            Shelf.viaApplication(skinned), skinned.asked, Shelf.seek(assets), Shelf.values(page.getResources()),
            Arrays.toString(Shelf.books(assets)), Arrays.toString(Shelf.images(assets)), Shelf.translated(page),
            Shelf.absent(assets, "images/clock_font.png"), Shelf.absent(assets, "books"), Shelf.styled(page.getResources()),
            Shelf.foreign(ContextImpl.of("other", null)), Shelf.overridden(skinned), skinned.asked, Shelf.text(Shelf.stream(assets)),
        }) System.out.println(line);
    }
}
