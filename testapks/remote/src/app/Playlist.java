package app;

import java.util.*;

/** The caller holds iterators, entries and views of what the calls change. */
final class Playlist {
    private final List<String> tracks = new ArrayList<>(Arrays.asList("b", "d", "a", "c"));
    private final List<String> queue = new LinkedList<>(tracks);
    private final Map<String, Integer> plays = new HashMap<>(), ranks = new TreeMap<>();
    private final Map<String, Integer> cache = new LinkedHashMap<>(4, 0.75f, true);
    private final String[] slots = {"x", "y", "z"};
    private final List<String> slotList = Arrays.asList(slots);
    private final PriorityQueue<Integer> ratings = new PriorityQueue<>();
    private final Random shuffler = new Random(4);
    private final Date edited = new Date(0);

    void rename(int at, String suffix) {
        for (List<String> list : Arrays.asList(tracks, queue)) list.set(at, list.get(at) + suffix);
    }

    void play(String... names) {
        for (String name : names) {
            plays.put(name, plays.containsKey(name) ? plays.get(name) + 1 : 1);
            ranks.put(name, ranks.size());
            if (cache.get(name) == null) cache.put(name, name.length());
        }
    }

    double shuffle() {
        Collections.shuffle(slotList, shuffler);
        for (int i = 0; i < 5; i++) ratings.add(shuffler.nextInt(100));
        edited.setTime(edited.getTime() + ratings.poll());
        return shuffler.nextDouble();
    }

    static void run() {
        Playlist list = new Playlist();
        List<String> firstTwo = list.tracks.subList(0, 2), readOnly = Collections.unmodifiableList(list.queue);
        Iterator<String> queued = list.queue.iterator();
        int at = 0;
        for (String track : list.tracks) {
            list.rename(++at % 4, track);
            System.out.print(queued.next() + " ");
        }
        System.out.println(firstTwo + " " + readOnly);

        list.play("a", "b", "c");
        for (Map.Entry<String, Integer> entry : list.plays.entrySet()) {
            list.play(entry.getKey());
            System.out.print(entry + " ");
        }
        Map.Entry<String, Integer> played = list.plays.entrySet().iterator().next(), ranked = list.ranks.entrySet().iterator().next();
        list.play("d", "a");
        System.out.println(played + " " + ranked);
        played.setValue(50);
        ranked.setValue(60);
        System.out.println(list.plays + " " + list.ranks + " " + list.cache);

        for (int i = 0; i < 2; i++) System.out.print(list.shuffle() + " " + Arrays.toString(list.slots) + " ");
        System.out.println(list.ratings + " " + list.shuffler.nextGaussian() + " " + list.edited.getTime());
    }
}
