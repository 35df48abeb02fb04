package com.example.gifts;

import org.junit.Assert;
import org.junit.Test;

public class WrapTest {
    @Test
    public void chargesForRibbon() {
        Assert.assertEquals(3, Wrap.price(true));
    }
}
