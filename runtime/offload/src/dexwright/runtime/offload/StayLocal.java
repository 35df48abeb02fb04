package dexwright.runtime.offload;

/** Says that a call must run on the phone, whose state is as it was. The message is a short reason, without the app's data. */
final class StayLocal extends Exception {
    private static final long serialVersionUID = 1;

    StayLocal(String reason) {
        super(reason);
    }
}
