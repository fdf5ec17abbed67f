package dev.minilake.connect.internal.session;

import dev.minilake.connect.proto.Common;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.lake.FrameAccess;
import dev.minilake.sql.DataType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The rows that a session keeps for its cached and checkpointed DataFrames, in temporary tables that have no name. */
public final class HeldFrames {
    /**
     * @param versions those of the tables that the rows were computed from
     * @param sources what lineage names as the origin of the rows
     */
    public record Copy(Entry table, List<DataType.Field> columns, List<String> versions, List<Entry> sources) {}

    private final FrameAccess access;
    private final Map<Long, Common.StorageLevel> cached = new HashMap<>();
    // By the plan id of a cached frame, or the id of a checkpoint.
    private final Map<Object, Copy> copies = new HashMap<>();
    private final Set<String> inViews = new HashSet<>();

    HeldFrames(FrameAccess access) {
        this.access = access;
    }

    public synchronized void cache(long planId, Common.StorageLevel level) {
        cached.putIfAbsent(planId, level);
    }

    public synchronized Optional<Common.StorageLevel> level(long planId) {
        return Optional.ofNullable(cached.get(planId));
    }

    public synchronized Optional<Copy> find(Object key) {
        return Optional.ofNullable(copies.get(key));
    }

    public void put(Object key, Copy copy) {
        Copy old;
        synchronized (this) {
            old = copies.put(key, copy);
        }
        access.release(old == null ? List.of() : List.of(old.table()));
    }

    /** A view needs the checkpoint even after its DataFrame is gone. */
    public synchronized void keepForView(String checkpoint) {
        inViews.add(checkpoint);
    }

    public void remove(Object key) {
        drop(candidate -> candidate.equals(key) && !inViews.contains(candidate));
    }

    /** Drops the copy even if a view reads it. */
    public void discard(String key) {
        synchronized (this) {
            inViews.remove(key);
        }
        remove(key);
    }

    public void clearCache() {
        drop(Long.class::isInstance);
    }

    void clear() {
        drop(key -> true);
    }

    private void drop(Predicate<Object> chosen) {
        List<Entry> tables;
        synchronized (this) {
            cached.keySet().removeIf(chosen);
            tables = copies.entrySet().stream()
                    .filter(copy -> chosen.test(copy.getKey()))
                    .map(copy -> copy.getValue().table())
                    .toList();
            copies.keySet().removeIf(chosen);
        }
        access.release(tables);
    }
}
