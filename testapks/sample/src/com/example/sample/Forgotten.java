package com.example.sample;

import android.app.Activity;
import android.os.Bundle;
import android.view.View;

/** Dead code: an activity that the manifest lacks, and a listener that nothing makes. */
public final class Forgotten extends Activity implements View.OnClickListener {
    @Override
    protected void onCreate(Bundle state) {
        findViewById(R.id.result).setOnClickListener(this);
    }

    @Override
    public void onClick(View view) {
        setContentView(R.layout.main);
    }
}
