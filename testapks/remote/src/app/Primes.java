package app;

import java.math.BigInteger;
import java.util.*;

final class Primes {
    static int countBelow(int limit) {
        BitSet composite = new BitSet(limit);
        int count = 0;
        for (int n = 2; n < limit; n++) {
            if (composite.get(n)) continue;
            count++;
            for (long multiple = (long) n * n; multiple < limit; multiple += n) composite.set((int) multiple);
        }
        return count;
    }

    static List<Long> factors(long n) {
        List<Long> factors = new ArrayList<>();
        for (long d = 2; d * d <= n; d++) {
            for (; n % d == 0; n /= d) factors.add(d);
        }
        if (n > 1) factors.add(n);
        return factors;
    }

    /** The Lucas-Lehmer test. Returns the Mersenne number if it is prime. */
    static BigInteger mersenne(int exponent) {
        BigInteger m = BigInteger.ONE.shiftLeft(exponent).subtract(BigInteger.ONE), s = BigInteger.valueOf(4);
        for (int i = 2; i < exponent; i++) s = s.multiply(s).subtract(BigInteger.valueOf(2)).mod(m);
        return s.signum() == 0 ? m : null;
    }

    static double density(float limit, boolean percent) {
        return (percent ? 100 : 1) / Math.sqrt(limit);
    }

    static void run() {
        System.out.println(countBelow(20_000) + " " + countBelow(0));
        System.out.println(factors(600_851_475_143L) + " " + factors(1));
        System.out.println(mersenne(127) + " " + mersenne(11));
        System.out.println(density(1e6f, true) + " " + density(-1, false) + " " + density(-0f, false));
    }
}
