package dexwright.runtime.offload;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The radios that are up, as far as an app with no permission but INTERNET can tell. */
final class Routes {
    private static final double LIFE_SECONDS = 5;
    /** Each row has a radio and how its interfaces' names begin. Android sends by the first that is up. */
    private static final String[][] INTERFACES = {{"wifi", "wlan", "eth"}, {"mobile", "rmnet", "ccmni", "seth", "pdp", "v4-rmnet", "v4-ccmni"}};

    final String server;
    final List<Radio> radios = new ArrayList<Radio>();
    /** The address from which to use each radio, or null for the system's choice. */
    final List<InetAddress> addresses = new ArrayList<InetAddress>();

    private final String stated;
    private final double found = Clock.seconds();

    Routes(Device device, String server, String stated, Ledger ledger) {
        this.server = server;
        this.stated = stated;
        if (stated != null) {
            state(device, ledger);
        } else if (server.matches("(tls://)?(127\\.[0-9.]+|localhost|\\[::1\\]):.*") || !discover(device)) {
            Radio wifi = named(device, "wifi");
            add(wifi != null ? wifi : device.radios[0], null);
        }
    }

    boolean holdsFor(String server, String stated) {
        return this.server.equals(server) && (stated == null ? this.stated == null : stated.equals(this.stated))
                && Clock.seconds() - found < LIFE_SECONDS;
    }

    boolean isLike(Routes other) {
        return server.equals(other.server) && radios.equals(other.radios) && addresses.equals(other.addresses);
    }

    private void add(Radio radio, InetAddress from) {
        radios.add(radio);
        addresses.add(from);
    }

    private static Radio named(Device device, String name) {
        for (Radio radio : device.radios) {
            if (radio.name.equals(name)) {
                return radio;
            }
        }
        return null;
    }

    private void state(Device device, Ledger ledger) {
        for (String entry : stated.split(",")) {
            String[] parts = entry.split("=", 2);
            String name = parts[0].trim();
            Radio radio = named(device, name);
            InetAddress from = parts.length == 1 ? null : numeric(parts[1].trim());
            if (radio != null && (parts.length == 1 || from != null)) {
                add(radio, from);
            } else if (!name.isEmpty() && !name.equals("none")) {
                ledger.note("dexwright.radios has \"" + entry + "\": give a radio of the device file, alone or with =ADDRESS in digits");
            }
        }
    }

    private static InetAddress numeric(String text) {
        int family = text.indexOf(':') < 0 ? android.system.OsConstants.AF_INET : android.system.OsConstants.AF_INET6;
        return android.system.Os.inet_pton(family, text);
    }

    /** Returns false if the interfaces say nothing: they cannot be listed, or the one that is up has an unknown name. */
    private boolean discover(Device device) {
        try {
            List<NetworkInterface> up = new ArrayList<NetworkInterface>();
            for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                if (address(each) != null && each.isUp()) {
                    up.add(each);
                }
            }
            boolean first = true;
            for (String[] row : INTERFACES) {
                InetAddress from = address(up, row);
                if (from != null && named(device, row[0]) != null) {
                    add(named(device, row[0]), first ? null : from);
                }
                first &= from == null;
            }
            return up.isEmpty() || !radios.isEmpty();
        } catch (Exception | LinkageError hidden) {
            return !radios.isEmpty();
        }
    }

    private static InetAddress address(List<NetworkInterface> up, String[] row) {
        for (NetworkInterface each : up) {
            for (int i = 1; i < row.length; i++) {
                if (each.getName().startsWith(row[i])) {
                    return address(each);
                }
            }
        }
        return null;
    }

    private static InetAddress address(NetworkInterface of) {
        InetAddress best = null;
        for (InetAddress each : Collections.list(of.getInetAddresses())) {
            if (!each.isLoopbackAddress() && !each.isLinkLocalAddress() && (best == null || each instanceof Inet4Address)) {
                best = each;
            }
        }
        return best;
    }
}
