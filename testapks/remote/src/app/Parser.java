package app;

import java.math.BigDecimal;
import java.util.*;
import java.util.function.IntUnaryOperator;

/** Results whose identity counts, exceptions with more than a message, and callers that are interrupted or many. */
final class Parser {
    enum Option { STRICT, TRIM }

    static final String UNKNOWN = "unknown";
    private static final IllegalStateException CLOSED = new IllegalStateException("closed");
    private static final int[] NONE = {};

    /** Its initialiser must run when the original's does: after base has changed. */
    static final class Limits {
        static final int MOST = base * 2;
    }

    static int base = 1;
    private final EnumSet<Option> options = EnumSet.of(Option.TRIM);
    private Exception failure;
    private boolean closed;

    static String kind(String word) {
        for (char c : word.toCharArray()) {
            if (!Character.isDigit(c)) return UNKNOWN;
        }
        return word.isEmpty() ? "" : word;
    }

    static int[] digits(String word) {
        int[] digits = word.isEmpty() ? NONE : new int[word.length()];
        for (int i = 0; i < digits.length; i++) digits[i] = word.length() > 3 ? Limits.MOST : word.charAt(i) - '0';
        return digits;
    }

    Object[] parse(String... words) {
        if (closed) throw CLOSED;
        Object[] values = new Object[words.length];
        for (int i = 0; i < words.length; i++) {
            String word = options.contains(Option.TRIM) ? words[i].trim() : words[i];
            try {
                values[i] = word.contains(".") ? new BigDecimal(word) : word.equals("yes") ? (Object) true : (Object) Integer.valueOf(word);
            } catch (NumberFormatException e) {
                failure = e;
                options.add(Option.STRICT);
                IllegalArgumentException wrapped = new IllegalArgumentException("word " + i, e);
                wrapped.addSuppressed(new UnsupportedOperationException("no second try"));
                throw wrapped;
            }
        }
        return values;
    }

    static IntUnaryOperator compile(int[] coefficients, IntUnaryOperator first) {
        int[] own = coefficients.clone();
        for (int i = 0; i < own.length; i++) own[i] = first.applyAsInt(own[i]);
        return x -> own[0] + x * coefficients[1];
    }

    static void run() {
        String number = new String("42");
        System.out.println((kind("x") == UNKNOWN) + " " + (kind(number) == number) + " " + (kind(new String()) == "") + " " + (digits("") == NONE));
        base = 4;
        System.out.println(Arrays.toString(digits("1234")));
        base = 9;
        System.out.println(Arrays.toString(digits("1234")) + " " + Limits.MOST);

        Parser parser = new Parser();
        Thread.currentThread().interrupt();
        Object[] values = parser.parse(" 7", "1.50", "yes");
        System.out.println(Arrays.toString(values) + " " + (values[0] == Integer.valueOf(7)) + " " + (values[2] == Boolean.TRUE) + " " + Thread.interrupted());
        for (int i = 0; i < 2; i++, parser.closed = true) {
            try {
                parser.parse("1", "two");
            } catch (RuntimeException e) {
                System.out.println(e + " " + (e == CLOSED) + " " + (e.getCause() == parser.failure) + " " + Arrays.toString(e.getSuppressed()));
                System.out.println(parser.options + " " + Arrays.toString(e.getStackTrace()) + " " + Arrays.toString(parser.failure.getStackTrace()));
            }
        }

        int[] coefficients = {1, 2}, seen = {0};
        IntUnaryOperator polynomial = compile(coefficients, n -> seen[0] += n);
        coefficients[1] = 10;
        System.out.println(polynomial.applyAsInt(3) + " " + seen[0]);
        runInParallel();
    }

    /** Each thread writes its own part of one array. */
    static void fill(long[] squares, int from, int to) {
        for (int i = from; i < to; i++) squares[i] += (long) i * i;
    }

    private static void runInParallel() {
        long[] squares = new long[400];
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            int first = i * 100;
            threads.add(new Thread(() -> {
                for (int from = first; from < first + 100; from += 20) fill(squares, from, from + 20);
            }));
            threads.get(i).start();
        }
        try {
            for (Thread thread : threads) thread.join();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        System.out.println(Arrays.hashCode(squares));
    }
}
