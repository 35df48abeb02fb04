package chess;

import java.io.Serializable;
import java.util.*;

/**
 * What a chess app holds while a game is on. The engine reaches all of it. The book's lines and the saved games are made of random
 * legal moves. It is serializable only so that the benchmark can weigh it.
 */
public final class Session implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int BOOK_LINES = 500, BOOK_PLIES = 8, SAVED_GAMES = 20, SAVED_PLIES = 60;

    static final class Settings implements Serializable {
        private static final long serialVersionUID = 1;
        int level = 2;
        String player = "Guest", theme = "walnut";
        boolean sound = true;
    }

    static final class Ply implements Serializable {
        private static final long serialVersionUID = 1;
        int move, undo;
        long position;
        String text;
    }

    static final class Game implements Serializable {
        private static final long serialVersionUID = 1;
        final Board board = new Board();
        final ArrayList<Ply> history = new ArrayList<>();

        void play(int move) {
            Ply ply = new Ply();
            ply.move = move;
            ply.position = board.key();
            ply.text = Board.name(move);
            ply.undo = board.make(move);
            history.add(ply);
        }

        void playAtRandom(Random random, int plies) {
            int[] moves = new int[256];
            for (int i = 0; i < plies; i++) {
                int move = moves[random.nextInt(board.generate(moves))], undo = board.make(move);
                boolean legal = !board.inCheck(-board.side);
                board.unmake(move, undo);
                if (legal) play(move);
            }
        }
    }

    static final class Opening implements Serializable {
        private static final long serialVersionUID = 1;
        String code;
        int move, weight;
    }

    static final class Tile implements Serializable {
        private static final long serialVersionUID = 1;
        int left, top, colour;
        boolean marked;
        String description;
    }

    final Settings settings = new Settings();
    final Game game = new Game();
    public final Engine engine = new Engine(this);
    public final HashMap<Long, Opening> book = new HashMap<>();
    public final ArrayList<Game> saved = new ArrayList<>();
    public final Tile[] screen = new Tile[64];

    public Session() {
        Random random = new Random(3);
        for (int line = 0; line < BOOK_LINES; line++) {
            Game opening = new Game();
            opening.playAtRandom(random, BOOK_PLIES);
            String code = (char) ('A' + line / 100) + "" + line % 100;
            for (Ply ply : opening.history) {
                Opening entry = book.get(ply.position);
                if (entry == null) book.put(ply.position, entry = new Opening());
                entry.code = code;
                entry.move = ply.move;
                entry.weight++;
            }
        }
        for (int i = 0; i < SAVED_GAMES; i++) {
            saved.add(new Game());
            saved.get(i).playAtRandom(random, SAVED_PLIES);
        }
        for (int i = 0; i < screen.length; i++) {
            Tile tile = screen[i] = new Tile();
            tile.left = i % 8 * 135;
            tile.top = i / 8 * 135;
            tile.colour = (i + i / 8) % 2 == 0 ? 0xffb58863 : 0xfff0d9b5;
            tile.description = (char) ('a' + i % 8) + "" + (1 + i / 8);
        }
        for (Opening entry; (entry = book.get(game.board.key())) != null; ) game.play(entry.move);
    }

    /** Has the engine make a move, and returns the line for the screen. */
    public String turn() {
        int move = engine.search();
        game.play(move);
        for (Tile tile : screen) tile.marked = Board.name(move).contains(tile.description);
        return Board.name(move) + " " + engine.score + " " + engine.nodes + " " + game.board.key();
    }

    private static long perft(Board board, int depth) {
        if (depth == 0) return 1;
        int[] moves = new int[256];
        long leaves = 0;
        for (int i = board.generate(moves) - 1; i >= 0; i--) {
            int undo = board.make(moves[i]);
            if (!board.inCheck(-board.side)) leaves += perft(board, depth - 1);
            board.unmake(moves[i], undo);
        }
        return leaves;
    }

    public static final int TURNS = 6;

    public static void run() {
        if (perft(new Board(), 3) != 8902) throw new IllegalStateException("the move generator is wrong");
        Session session = new Session();
        for (int i = 0; i < TURNS; i++) System.out.println(session.turn());
    }
}
