package dev.minilake;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a {@link Doc}, in order. A changed Doc is a copy, and most are small, so they lie in arrays. Only a
 * Fields that no Doc has yet may be {@linkplain #set set}.
 */
final class Fields extends AbstractMap<String, @Nullable Object> {
    private static final int MOST_UNINDEXED = 32;

    private String[] names;
    private int[] hashes;
    private @Nullable Object[] values;
    private int size;
    private @Nullable Map<String, Integer> index;

    Fields(int room) {
        names = new String[room];
        hashes = new int[room];
        values = new Object[room];
    }

    Fields(Fields other, int more) {
        this(other.size + more);
        size = other.size;
        System.arraycopy(other.names, 0, names, 0, size);
        System.arraycopy(other.hashes, 0, hashes, 0, size);
        System.arraycopy(other.values, 0, values, 0, size);
        index = other.index == null ? null : new HashMap<>(other.index);
    }

    Fields set(String name, @Nullable Object value) {
        int at = find(name);
        if (at < 0) {
            append(name, value);
        } else {
            values[at] = value;
        }
        return this;
    }

    Fields filter(Predicate<String> kept) {
        Fields copy = new Fields(size);
        for (int i = 0; i < size; i++) {
            if (kept.test(names[i])) {
                copy.append(names[i], values[i]);
            }
        }
        return copy;
    }

    @Override
    public @Nullable Object get(Object name) {
        int at = find(name);
        return at < 0 ? null : values[at];
    }

    @Override
    public boolean containsKey(Object name) {
        return find(name) >= 0;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super @Nullable Object> action) {
        for (int i = 0; i < size; i++) {
            action.accept(names[i], values[i]);
        }
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return size;
            }

            @Override
            public Iterator<Entry<String, @Nullable Object>> iterator() {
                return new Iterator<>() {
                    private int at;

                    @Override
                    public boolean hasNext() {
                        return at < size;
                    }

                    @Override
                    public Entry<String, @Nullable Object> next() {
                        if (at == size) {
                            throw new NoSuchElementException();
                        }
                        return new SimpleImmutableEntry<>(names[at], values[at++]);
                    }
                };
            }
        };
    }

    private int find(@Nullable Object name) {
        if (index != null) {
            return index.getOrDefault(name, -1);
        }
        int hash = name instanceof String text ? text.hashCode() : 0;
        for (int i = 0; i < size; i++) {
            if (hashes[i] == hash && names[i].equals(name)) {
                return i;
            }
        }
        return -1;
    }

    private void append(String name, @Nullable Object value) {
        if (size == names.length) {
            names = Arrays.copyOf(names, 2 * size + 4);
            hashes = Arrays.copyOf(hashes, names.length);
            values = Arrays.copyOf(values, names.length);
        }
        names[size] = name;
        hashes[size] = name.hashCode();
        values[size++] = value;
        if (size > MOST_UNINDEXED) {
            index = index == null ? new HashMap<>() : index;
            for (int i = index.size(); i < size; i++) {
                index.put(names[i], i);
            }
        }
    }
}
