package app;

/** Runs the programs that its arguments name, off the main thread as an app would. */
public final class Main {
    public static void main(String[] args) throws InterruptedException {
        for (String name : args) {
            System.out.println("== " + name);
            if (name.equals("main-thread")) {
                Greeter.run();
                continue;
            }
            Thread background = new Thread(null, () -> run(name), "background", 512 << 10);
            background.setUncaughtExceptionHandler((thread, e) -> {
                e.printStackTrace();
                System.exit(1);
            });
            background.start();
            background.join();
        }
    }

    private static void run(String name) {
        try {
            switch (name) {
                case "primes": Primes.run(); break;
                case "sorting": Contacts.run(); break;
                case "encryption": Cipher.run(); break;
                case "compression": Archive.run(); break;
                case "chess": chess.Session.run(); break;
                case "filters": Filters.run(); break;
                case "resource": Speller.run(); break;
                case "ledger": Ledger.run(); break;
                case "shapes": Shapes.run(); break;
                case "collections": Index.run(); break;
                case "views": Playlist.run(); break;
                case "identity": Parser.run(); break;
                case "till": Till.run(); break;
                case "deep": Till.runDeep(); break;
                case "devious": Devious.run(); break;
                case "load": Load.run(); break;
                default: throw new IllegalArgumentException(name);
            }
        } catch (java.io.IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
