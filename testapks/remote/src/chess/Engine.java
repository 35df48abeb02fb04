package chess;

import java.io.Serializable;

/** Alpha-beta search with iterative deepening, killer moves and a quiescence search. */
public final class Engine implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int[] VALUES = {0, 100, 320, 330, 500, 900, 0};
    private static final int MATE = 100_000, MAX_PLY = 16;

    private final Session session;
    private final int[] killers = new int[MAX_PLY];
    long nodes;
    int score;

    Engine(Session session) {
        this.session = session;
    }

    /** Returns the best move in the game that is being played, or 0. */
    int search() {
        Board board = session.game.board;
        for (int depth = 1; depth <= session.settings.level; depth++) score = alphaBeta(board, depth, 0, -MATE, MATE);
        return killers[0];
    }

    private int alphaBeta(Board board, int depth, int ply, int alpha, int beta) {
        nodes++;
        boolean quiescent = depth <= 0, moved = false;
        if (quiescent) {
            alpha = Math.max(alpha, evaluate(board));
            if (alpha >= beta || ply == MAX_PLY - 1) return alpha;
        }
        int[] moves = new int[256];
        int count = board.generate(moves);
        for (int i = 0; i < count; i++) {
            int move = pickBest(board, moves, i, count, killers[ply]);
            if (quiescent && move != killers[ply] && board.squares[Board.to(move)] == 0) break;
            if (quiescent && board.squares[Board.to(move)] == 0) continue;
            int undo = board.make(move);
            boolean legal = !board.inCheck(-board.side);
            int value = legal ? -alphaBeta(board, depth - 1, ply + 1, -beta, -alpha) : -MATE;
            board.unmake(move, undo);
            moved |= legal;
            if (value <= alpha) continue;
            alpha = value;
            killers[ply] = move;
            if (alpha >= beta) break;
        }
        if (quiescent || moved) return alpha;
        return board.inCheck(board.side) ? ply - MATE + 1 : 0;
    }

    private static int pickBest(Board board, int[] moves, int first, int count, int killer) {
        int best = first, most = -1;
        for (int i = first; i < count; i++) {
            int promise = moves[i] == killer ? MATE : VALUES[Math.abs(board.squares[Board.to(moves[i])])];
            if (promise <= most) continue;
            most = promise;
            best = i;
        }
        int move = moves[best];
        moves[best] = moves[first];
        return moves[first] = move;
    }

    private static int evaluate(Board board) {
        int sum = 0;
        for (int square = 0; square < 120; square = square + 9 & ~8) {
            int piece = board.squares[square];
            if (piece == 0) continue;
            int centre = 14 - Math.abs(2 * (square & 7) - 7) - Math.abs(2 * (square >> 4) - 7);
            int value = VALUES[Math.abs(piece)] + (Math.abs(piece) == Board.KING ? -centre : 2 * centre);
            sum += piece > 0 ? value : -value;
        }
        return sum * board.side;
    }
}
