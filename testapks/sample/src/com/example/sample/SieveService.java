package com.example.sample;

import android.app.IntentService;
import android.content.Intent;

/** Counts primes in the background. Only the manifest refers to this class. */
public final class SieveService extends IntentService {
    public SieveService() {
        super("primes");
    }

    @Override
    protected void onHandleIntent(Intent intent) {
        System.out.println(Primes.countBelow(intent.getIntExtra("limit", 100)));
    }
}
