package com.example.sample;

import android.content.BroadcastReceiver;
import android.content.Context;
import android.content.Intent;

/** Answers a formula sent as a broadcast. Only the manifest refers to this class. */
public final class FormulaReceiver extends BroadcastReceiver {
    @Override
    public void onReceive(Context context, Intent intent) {
        setResultData(new Session().evaluate(intent.getStringExtra("formula")));
    }
}
