package app;

import java.util.*;

/** Statics, aliases, and exceptions that leave a change half made. */
final class Ledger {
    enum Kind { CURRENT, SAVINGS }

    static final class Account {
        final String owner;
        final Kind kind;
        long balance;

        Account(String owner, Kind kind, long balance) {
            this.owner = owner;
            this.kind = kind;
            this.balance = balance;
        }
    }

    static final class Overdrawn extends Exception {
        private static final long serialVersionUID = 1;
        final transient Account account;

        Overdrawn(Account account, Throwable cause) {
            super(account.owner + " is overdrawn", cause);
            this.account = account;
        }
    }

    static final Account BANK = new Account("bank", Kind.CURRENT, 0);
    static final List<String> JOURNAL = new ArrayList<>();
    static int fee = 1, transfers;

    static Account pay(Account from, Account[] payees, long amount) throws Overdrawn {
        Account richest = from;
        for (Account to : payees) {
            transfers++;
            BANK.balance += fee;
            from.balance -= from.kind == Kind.SAVINGS ? 2 * fee : fee;
            if (from.balance < amount) throw new Overdrawn(from, new ArithmeticException("short by " + (amount - from.balance)));
            from.balance -= amount;
            to.balance += amount;
            JOURNAL.add(from.owner + ">" + to.owner);
            if (to.balance > richest.balance) richest = to;
        }
        return richest;
    }

    static void share(Account[] accounts, int[] parts) {
        for (int i = 0; i < accounts.length; i++) accounts[i].balance /= parts[i];
    }

    static void run() {
        Account ann = new Account("ann", Kind.SAVINGS, 100), bob = new Account("bob", Kind.CURRENT, 500);
        Account[][] rounds = {{bob, ann, BANK}, {bob, null, bob}, {bob, bob, bob, bob, bob}};
        for (Account[] payees : rounds) {
            try {
                System.out.println(pay(ann, payees, 15) == bob);
            } catch (Overdrawn e) {
                System.out.println(e + " " + e.getCause() + " " + (e.account == ann) + " " + e.getStackTrace()[0]);
            } catch (NullPointerException e) {
                System.out.println(e);
            }
            System.out.println(ann.balance + " " + bob.balance + " " + BANK.balance + " " + transfers + " " + JOURNAL);
            fee++;
        }
        for (int[] parts : new int[][] {{2, 0, 2}, {3, 1}}) {
            try {
                share(new Account[] {bob, ann, bob}, parts);
            } catch (RuntimeException e) {
                StackTraceElement[] trace = e.getStackTrace();
                System.out.println(e + " " + bob.balance + " " + trace[0] + " " + trace[1] + " " + trace.length);
            }
        }
    }
}
