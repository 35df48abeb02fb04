package app;

import java.io.*;

/** Looks words up in a list that is packaged with the app. */
final class Speller {
    static String nearest(String typed) throws IOException {
        String best = null;
        int least = Integer.MAX_VALUE;
        try (BufferedReader words = new BufferedReader(new InputStreamReader(Speller.class.getResourceAsStream("/words.txt"), "UTF-8"))) {
            for (String word; (word = words.readLine()) != null; ) {
                int distance = distance(typed, word);
                if (distance >= least) continue;
                least = distance;
                best = word;
            }
        }
        return best;
    }

    private static int distance(String a, String b) {
        int[][] d = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) d[i][j] = i + j;
                else d[i][j] = Math.min(Math.min(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1));
            }
        }
        return d[a.length()][b.length()];
    }

    static void run() throws IOException {
        System.out.println(nearest("batery") + " " + nearest("sever"));
    }
}
