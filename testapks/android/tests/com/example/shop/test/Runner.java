package com.example.shop.test;

import android.os.Bundle;
import androidx.test.internal.runner.listener.InstrumentationRunListener;
import com.example.shop.Cart;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/**
 * Stands for AndroidJUnitRunner: it takes the arguments class, listener and log, and prints as am instrument -r. The
 * argument closing names a method of Cart, for what the app does while the runner closes its activities; with wait, it
 * prints "waiting" at that moment, and reads a byte.
 */
public final class Runner extends RunListener {
    private int code;
    private String stack;

    public static void run(String[] pairs) throws ReflectiveOperationException, IOException {
        Map<String, String> arguments = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            arguments.put(pairs[i], pairs[i + 1]);
        }
        JUnitCore junit = new JUnitCore();
        junit.addListener(new Runner());
        List<RunListener> listeners = new ArrayList<>();
        for (String name : arguments.getOrDefault("listener", "").split(",")) {
            if (!name.isEmpty()) {
                listeners.add((RunListener) Class.forName(name).newInstance());
            }
        }
        listeners.forEach(junit::addListener);
        for (String name : arguments.getOrDefault("class", CartTest.class.getName()).split(",")) {
            String[] parts = name.split("#");
            Class<?> type = Class.forName(parts[0]);
            Request request = parts.length == 1 ? Request.aClass(type) : Request.method(type, parts[1]);
            if (!arguments.containsKey("log")) {
                junit.run(request);
                continue;
            }
            junit.run(new Class<?>[0]);
            for (Description test : request.getRunner().getDescription().getChildren()) {
                System.out.println("TEST " + test.getClassName() + "#" + test.getMethodName());
            }
        }
        Bundle results = new Bundle();
        for (RunListener listener : listeners) {
            if (listener instanceof InstrumentationRunListener) {
                ((InstrumentationRunListener) listener).instrumentationRunFinished(System.out, results, null);
            }
        }
        if (arguments.containsKey("closing")) {
            Cart.class.getMethod(arguments.get("closing")).invoke(null);
        }
        if (arguments.containsKey("wait")) {
            System.out.println("waiting");
            System.in.read();
        }
        for (String key : results.keySet()) {
            System.out.println("INSTRUMENTATION_RESULT: " + key + "=" + results.getCharSequence(key));
        }
        System.out.println("INSTRUMENTATION_RESULT: stream=\n\nDone\n\nINSTRUMENTATION_CODE: -1");
    }

    private void send(Description test, int status) {
        System.out.println("INSTRUMENTATION_STATUS: class=" + test.getClassName());
        if (status < 0 && stack != null) {
            System.out.println("INSTRUMENTATION_STATUS: stack=" + stack);
        }
        System.out.println("INSTRUMENTATION_STATUS: test=" + test.getMethodName());
        System.out.println("INSTRUMENTATION_STATUS_CODE: " + status);
    }

    @Override
    public void testStarted(Description test) {
        code = 0;
        stack = null;
        send(test, 1);
    }

    @Override
    public void testFailure(Failure failure) {
        code = -2;
        stack = failure.getTrace();
    }

    @Override
    public void testIgnored(Description test) {
        testStarted(test);
        send(test, -3);
    }

    @Override
    public void testFinished(Description test) {
        send(test, code);
    }
}
