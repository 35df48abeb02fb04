package app;

import java.util.*;

/** Sorts strings, and objects by their strings. */
final class Contacts {
    static final class Contact {
        final String name;
        final byte[] photo = new byte[4096];
        int calls;

        Contact(String name, int calls) {
            this.name = name;
            this.calls = calls;
        }
    }

    private final List<Contact> all = new ArrayList<>();

    void sortByUse() {
        Collections.sort(all, (a, b) -> a.calls != b.calls ? b.calls - a.calls : a.name.compareTo(b.name));
    }

    static void quicksort(String[] words, int low, int high) {
        if (low >= high) return;
        String pivot = words[(low + high) >>> 1];
        int i = low, j = high;
        while (i <= j) {
            while (words[i].compareTo(pivot) < 0) i++;
            while (words[j].compareTo(pivot) > 0) j--;
            if (i > j) break;
            String word = words[i];
            words[i++] = words[j];
            words[j--] = word;
        }
        quicksort(words, low, j);
        quicksort(words, i, high);
    }

    static List<String> sortedIgnoringCase(Collection<String> words) {
        List<String> sorted = new ArrayList<>(words);
        Collections.sort(sorted, String.CASE_INSENSITIVE_ORDER);
        return sorted;
    }

    static void run() {
        Random random = new Random(1);
        // With a NUL, a pair of surrogates and half of one, which UTF-8 would not keep.
        String[] syllables = {"an", "Bo", "\u00e7a", "del", "E", "\u0000", "\ud83d\ude00", "\ud800", "\u65e5", ""};
        String[] words = new String[300];
        for (int i = 0; i < words.length; i++) {
            words[i] = syllables[random.nextInt(10)] + syllables[random.nextInt(10)] + syllables[random.nextInt(10)];
        }
        System.out.println(sortedIgnoringCase(Arrays.asList(words)).hashCode());
        Contacts contacts = new Contacts();
        for (int i = 0; i < 40; i++) contacts.all.add(new Contact(words[i], random.nextInt(5)));
        List<Contact> before = new ArrayList<>(contacts.all);
        contacts.sortByUse();
        for (Contact contact : contacts.all) System.out.print(before.indexOf(contact) + ":" + contact.photo.length + " ");
        Set<String> instances = Collections.newSetFromMap(new IdentityHashMap<>());
        Collections.addAll(instances, words);
        quicksort(words, 0, words.length - 1);
        System.out.println(Arrays.hashCode(words) + " " + instances.containsAll(Arrays.asList(words)));
    }
}
