package reader;

import android.app.Activity;
import android.content.res.AssetManager;

public class Skinned extends Activity {
    int asked;

    @Override
    public AssetManager getAssets() {
        asked++;
        return super.getAssets();
    }
}
