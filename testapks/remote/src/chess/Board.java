package chess;

import java.io.Serializable;

/** A position on a 0x88 board. White's pieces are positive. A move is from | to << 7 | promotion << 14. */
final class Board implements Serializable {
    private static final long serialVersionUID = 1;
    static final int PAWN = 1, KNIGHT = 2, BISHOP = 3, ROOK = 4, QUEEN = 5, KING = 6;
    private static final int[] ALL_WAYS = {1, -1, 16, -16, 15, -15, 17, -17};
    private static final int[][] STEPS = {{}, {}, {14, -14, 18, -18, 31, -31, 33, -33}, {15, -15, 17, -17}, {1, -1, 16, -16}, ALL_WAYS, ALL_WAYS};

    final byte[] squares = new byte[128];
    private final int[] kings = {4, 116};
    int side = 1;
    private int castling = 15, enPassant = -1;

    Board() {
        byte[] rank = {ROOK, KNIGHT, BISHOP, QUEEN, KING, BISHOP, KNIGHT, ROOK};
        for (int file = 0; file < 8; file++) {
            squares[file] = rank[file];
            squares[16 + file] = PAWN;
            squares[96 + file] = -PAWN;
            squares[112 + file] = (byte) -rank[file];
        }
    }

    static int from(int move) { return move & 127; }

    static int to(int move) { return move >> 7 & 127; }

    static String name(int move) {
        return "" + (char) ('a' + (from(move) & 7)) + (1 + (from(move) >> 4)) + (char) ('a' + (to(move) & 7)) + (1 + (to(move) >> 4));
    }

    private static boolean onBoard(int square) { return (square & 0x88) == 0; }

    private static boolean slides(int piece) { return piece != KNIGHT && piece != KING; }

    /** Lists the moves, also those that leave the king in check, and returns their number. */
    int generate(int[] moves) {
        int n = 0;
        for (int from = 0; from < 120; from = from + 9 & ~8) {
            int piece = squares[from] * side;
            if (piece == PAWN) n = pawnMoves(from, moves, n);
            if (piece <= PAWN) continue;
            for (int step : STEPS[piece]) {
                for (int to = from + step; onBoard(to) && squares[to] * side <= 0; to += step) {
                    moves[n++] = from | to << 7;
                    if (squares[to] != 0 || !slides(piece)) break;
                }
            }
        }
        int king = side > 0 ? 4 : 116, rights = side > 0 ? castling : castling >> 2;
        if ((rights & 1) != 0 && canCastle(king, 1, 2)) moves[n++] = king | king + 2 << 7;
        if ((rights & 2) != 0 && canCastle(king, -1, 3)) moves[n++] = king | king - 2 << 7;
        return n;
    }

    private boolean canCastle(int king, int step, int between) {
        for (int i = 1; i <= between; i++) {
            if (squares[king + i * step] != 0) return false;
        }
        return !attacked(king, -side) && !attacked(king + step, -side);
    }

    private int pawnMoves(int from, int[] moves, int n) {
        int ahead = from + 16 * side;
        for (int to = ahead - 1; to <= ahead + 1; to++) {
            if (!onBoard(to) || (to == ahead ? squares[to] != 0 : squares[to] * side >= 0 && to != enPassant)) continue;
            if (to >= 16 && to < 112) moves[n++] = from | to << 7;
            else for (int piece = QUEEN; piece > PAWN; piece--) moves[n++] = from | to << 7 | piece << 14;
        }
        if (from >> 4 == (side > 0 ? 1 : 6) && squares[ahead] == 0 && squares[ahead + 16 * side] == 0) moves[n++] = from | ahead + 16 * side << 7;
        return n;
    }

    private boolean attacked(int square, int by) {
        for (int from = square - 16 * by - 1, i = 0; i < 2; i++, from += 2) {
            if (onBoard(from) && squares[from] == by * PAWN) return true;
        }
        for (int piece = KNIGHT; piece <= ROOK; piece++) {
            for (int step : STEPS[piece]) {
                int from = square + step;
                while (slides(piece) && onBoard(from) && squares[from] == 0) from += step;
                if (!onBoard(from)) continue;
                int found = squares[from] * by;
                if (found == piece || slides(piece) && (found == QUEEN || found == KING && from == square + step)) return true;
            }
        }
        return false;
    }

    boolean inCheck(int whose) { return attacked(kings[whose > 0 ? 0 : 1], -whose); }

    /** Returns what unmake needs. */
    int make(int move) {
        int from = from(move), to = to(move), piece = squares[from] * side;
        int undo = squares[to] & 255 | castling << 8 | enPassant << 12;
        squares[to] = (byte) (side * (move >> 14 == 0 ? piece : move >> 14));
        squares[from] = 0;
        if (piece == PAWN && to == enPassant) squares[to - 16 * side] = 0;
        enPassant = piece == PAWN && Math.abs(to - from) == 32 ? (from + to) / 2 : -1;
        if (piece == KING) moveKing(from, to, to);
        castling &= ~(rightsOf(from) | rightsOf(to));
        side = -side;
        return undo;
    }

    void unmake(int move, int undo) {
        side = -side;
        int from = from(move), to = to(move), piece = move >> 14 == 0 ? squares[to] * side : PAWN;
        castling = undo >> 8 & 15;
        enPassant = undo >> 12;
        squares[from] = (byte) (piece * side);
        squares[to] = (byte) undo;
        if (piece == PAWN && to == enPassant) squares[to - 16 * side] = (byte) (-side * PAWN);
        if (piece == KING) moveKing(from, to, from);
    }

    /** In castling, swaps the rook's two squares. */
    private void moveKing(int from, int to, int now) {
        kings[side > 0 ? 0 : 1] = now;
        if (Math.abs(to - from) != 2) return;
        int corner = to > from ? from + 3 : from - 4, crossed = (from + to) / 2;
        byte piece = squares[corner];
        squares[corner] = squares[crossed];
        squares[crossed] = piece;
    }

    private static int rightsOf(int square) {
        switch (square) {
            case 7: return 1;
            case 0: return 2;
            case 4: return 3;
            case 119: return 4;
            case 112: return 8;
            case 116: return 12;
            default: return 0;
        }
    }

    long key() { return (long) java.util.Arrays.hashCode(squares) << 8 ^ castling << 2 ^ side + 1; }
}
