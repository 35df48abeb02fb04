package com.example.gifts;

public final class Wrap {
    private Wrap() {}

    public static int price(boolean ribbon) {
        if (ribbon) {
            return 3;
        }
        return 2;
    }
}
