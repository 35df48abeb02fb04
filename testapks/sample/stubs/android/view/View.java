package android.view;

import android.content.Context;
import android.graphics.Canvas;
import android.util.AttributeSet;

public class View {
    public interface OnClickListener {
        void onClick(View view);
    }

    public View(Context context, AttributeSet attributes) {}

    public native void setOnClickListener(OnClickListener listener);

    public native void invalidate();

    protected native void onDraw(Canvas canvas);
}
