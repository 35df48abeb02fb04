package com.example.sample;

import android.content.Context;
import android.graphics.Canvas;
import android.util.AttributeSet;
import android.view.View;

/** A coloured bar. Only the layout refers to this class. */
public final class Meter extends View {
    public Meter(Context context, AttributeSet attributes) {
        super(context, attributes);
    }

    @Override
    protected void onDraw(Canvas canvas) {
        canvas.drawColor(0xff3367d6);
    }

    /** Dead code: it looks like a click handler, but no layout names it. */
    public void onReset(View button) {
        invalidate();
    }
}
