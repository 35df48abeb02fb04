package app;

import java.util.*;

/** A search index, in the platform's collections. */
final class Index {
    static final class Page {
        final String title;

        Page(String title) {
            this.title = title;
        }

        @Override public boolean equals(Object o) {
            return o instanceof Page && ((Page) o).title.equals(title);
        }

        @Override public int hashCode() {
            return title.hashCode();
        }

        @Override public String toString() {
            return title;
        }
    }

    private final Map<String, Set<Page>> pages = new HashMap<>();
    private final SortedMap<String, Integer> counts = new TreeMap<>();
    private final Deque<String> recent = new ArrayDeque<>();
    private final List<Page> added = new LinkedList<>();
    private final StringBuilder log = new StringBuilder();

    void add(Page page, String text) {
        for (String word : text.split(" ")) {
            if (!pages.containsKey(word)) pages.put(word, new LinkedHashSet<>());
            pages.get(word).add(page);
            counts.put(word, counts.containsKey(word) ? counts.get(word) + 1 : 1);
        }
        added.add(page);
        log.append('+').append(page.title);
    }

    Set<Page> search(String... words) {
        Set<Page> found = new HashSet<>(added);
        for (String word : words) {
            recent.addFirst(word);
            if (recent.size() > 3) recent.removeLast();
            found.retainAll(pages.containsKey(word) ? pages.get(word) : Collections.<Page>emptySet());
        }
        return found;
    }

    void dropRare(int least) {
        for (Iterator<Map.Entry<String, Integer>> it = counts.entrySet().iterator(); it.hasNext(); ) {
            Map.Entry<String, Integer> entry = it.next();
            if (entry.getValue() >= least) continue;
            pages.remove(entry.getKey());
            it.remove();
        }
    }

    static void run() {
        Index index = new Index();
        Set<String> view = index.counts.keySet();
        for (int i = 1; i <= 4; i++) index.add(new Page("p" + i), Archive.text(4 * i));
        System.out.println(index.search("fox", "the") + " " + index.search("dog") + " " + index.search("cat") + " " + index.recent);
        index.dropRare(3);
        System.out.println(index.pages + " " + index.counts + " " + view + " " + index.added + " " + index.log);
    }
}
