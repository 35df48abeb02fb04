package android.widget;

import android.view.View;

public class TextView extends View {
    private TextView() {
        super(null, null);
    }

    public native CharSequence getText();

    public final native void setText(CharSequence text);
}
