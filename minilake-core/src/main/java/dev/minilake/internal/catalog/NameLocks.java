package dev.minilake.internal.catalog;

import dev.minilake.internal.engine.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Lets one writer at a time at an object and all inside it, in order of arrival. This is why DuckDB never sees two
 * transactions conflict. Readers take no lock.
 */
final class NameLocks {
    private static final long CANCEL_CHECK_MILLIS = 20;

    private record Claim(Operation owner, List<ObjectName> names) {
        boolean overlaps(Claim other) {
            return names.stream().anyMatch(a -> other.names.stream().anyMatch(b -> a.within(b) || b.within(a)));
        }
    }

    private final List<Claim> queue = new ArrayList<>();

    /** Runs {@code work} holding the names. An operation's first claim must cover those that it makes inside. */
    <T> T holding(Operation operation, List<ObjectName> names, Supplier<T> work) {
        Claim claim = new Claim(operation, names);
        if (!enqueue(claim)) {
            return work.get();
        }
        try {
            await(claim);
            return work.get();
        } finally {
            release(claim);
        }
    }

    private synchronized boolean enqueue(Claim claim) {
        for (Claim held : queue) {
            if (held.owner.equals(claim.owner)) {
                if (!claim.names.stream().allMatch(name -> held.names.stream().anyMatch(name::within))) {
                    throw new IllegalStateException(held.names + " does not cover " + claim.names);
                }
                return false;
            }
        }
        return queue.add(claim);
    }

    private synchronized void await(Claim claim) {
        while (queue.subList(0, queue.indexOf(claim)).stream().anyMatch(claim::overlaps)) {
            claim.owner.checkCancelled();
            try {
                wait(CANCEL_CHECK_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Operation.cancelled();
            }
        }
    }

    private synchronized void release(Claim claim) {
        queue.remove(claim);
        notifyAll();
    }
}
