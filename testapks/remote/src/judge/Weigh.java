package judge;

import chess.Session;
import java.io.*;
import java.util.zip.DeflaterOutputStream;

/**
 * Prints the bytes that Java's serialization makes of all that the chess engine reaches, before and after each turn of the game:
 * as they are, and deflated. Then it prints those of the book, the saved games and the screen.
 */
final class Weigh {
    private static int size(Object root, boolean deflated) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(deflated ? new BufferedOutputStream(new DeflaterOutputStream(bytes)) : bytes)) {
            out.writeObject(root);
        }
        return bytes.size();
    }

    public static void main(String[] args) throws IOException {
        Session session = new Session();
        long plain = 0, deflated = 0;
        for (int i = 0; i < 2 * Session.TURNS; i++) {
            if (i % 2 == 1) session.turn();
            plain += size(session.engine, false);
            deflated += size(session.engine, true);
        }
        System.out.println(plain + " " + deflated + " " + size(session.book, false) + " " + size(session.saved, false) + " " + size(session.screen, false));
    }
}
