package reader;

import android.app.Activity;
import android.content.Context;
import android.content.res.AssetManager;
import android.os.PersistableBundle;
import android.view.View;
import android.widget.TextView;
import java.io.IOException;

public class Page extends Activity implements View.OnClickListener {
    TextView label = new TextView();
    PersistableBundle saved;
    String book = "books/fox.txt", text;
    int turns;
    AssetManager assets;
    Context application;

    @Override
    public void onClick(View view) {
        turns = 0;
    }

    int turn() {
        return ++turns;
    }

    Page load() throws IOException {
        assets = getAssets();
        application = getApplicationContext();
        text = getString(Shelf.BRAND) + ": " + Shelf.text(assets.open(book));
        return this;
    }
}
