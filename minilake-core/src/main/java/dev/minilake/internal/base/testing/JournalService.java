package dev.minilake.internal.base.testing;

import dev.minilake.Doc;
import dev.minilake.testing.Journal;
import dev.minilake.testing.JournalEntry;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code lake.journal()}. */
public final class JournalService implements Journal {
    private static final int MOST_ENTRIES = 5000;
    private static final int MOST_CHARACTERS = 4000;
    private static final String HIDDEN = "[REDACTED]";
    private static final Pattern SECRET_FIELD = Pattern.compile(
            "(?i)(?!.*(page|idempotency)_token).*" + "(secret|secret_\\w*key|password|token|token_value|private_?key"
                    + "|routing_key|integration_key|keyjson|authorization)|(string|bytes)_value");
    // A token of this lake, or the value of an option such as AWS_SECRET_KEY = '...'.
    private static final Pattern SECRET_TEXT = Pattern.compile("\\bd(?:api|ose|oau)[0-9a-f-]{32,}+"
            + "|(?i)((?:secret|password|token)\\w{0,20}+['`]?+\\s*+(?:=>?+)?+\\s*+)"
            + "(?:'[^']*+'?|(?<=[\\s=>])\"[^\"]*+\"?)");

    private record Kept(long sequence, long time, String kind, Doc fields) {}

    private final Clock clock;
    private final UnaryOperator<String> withoutSecrets;
    private final Deque<Kept> entries = new ArrayDeque<>();
    private long sequence;

    /** {@code withoutSecrets} takes the values of the lake's secrets out of a text. */
    public JournalService(Clock clock, UnaryOperator<String> withoutSecrets) {
        this.clock = clock;
        this.withoutSecrets = withoutSecrets;
    }

    @Override
    public List<JournalEntry> entries() {
        List<Kept> all;
        synchronized (this) {
            all = List.copyOf(entries);
        }
        // Patterns are applied here, so that those who never read the journal do not pay for them.
        return all.stream()
                .map(entry -> new JournalEntry(edited(
                        Doc.of("sequence", entry.sequence, "time_ms", entry.time, "kind", entry.kind)
                                .merge(entry.fields),
                        SECRET_FIELD.asMatchPredicate(),
                        text -> SECRET_TEXT
                                .matcher(text)
                                .replaceAll(found -> found.group(1) == null ? HIDDEN : "$1'" + HIDDEN + "'"))))
                .toList();
    }

    @Override
    public List<JournalEntry> requests() {
        return entries().stream().filter(entry -> entry.doc().has("method")).toList();
    }

    @Override
    public List<JournalEntry> statements() {
        return entries().stream().filter(entry -> !entry.doc().has("method")).toList();
    }

    @Override
    public synchronized void clear() {
        entries.clear();
    }

    @Override
    public void addRequest(Doc request) {
        add("REQUEST", request);
    }

    public void addStatement(String text, String user, long nanos, @Nullable String error) {
        Doc entry = Doc.of("text", text, "user", user, "duration_ms", nanos / 1_000_000);
        add("STATEMENT", error == null ? entry : entry.with("error", error));
    }

    private void add(String kind, Doc fields) {
        // Now, since a secret may be deleted before the entry is read.
        Doc entry = edited(fields, name -> false, text -> {
            String safe = withoutSecrets.apply(text);
            return safe.length() > MOST_CHARACTERS ? safe.substring(0, MOST_CHARACTERS) + "..." : safe;
        });
        long now = clock.millis();
        synchronized (this) {
            entries.add(new Kept(++sequence, now, kind, entry));
            if (entries.size() > MOST_ENTRIES) {
                entries.remove();
            }
        }
    }

    private static Doc edited(Doc doc, Predicate<String> isSecret, UnaryOperator<String> edit) {
        Doc result = doc;
        for (Map.Entry<String, ?> field : doc.asMap().entrySet()) {
            Object value = isSecret.test(field.getKey()) ? HIDDEN : editedValue(field.getValue(), isSecret, edit);
            result = Objects.equals(value, field.getValue()) ? result : result.with(field.getKey(), value);
        }
        return result;
    }

    private static @Nullable Object editedValue(
            @Nullable Object value, Predicate<String> isSecret, UnaryOperator<String> edit) {
        if (value instanceof List<?> items) {
            return items.stream().map(item -> editedValue(item, isSecret, edit)).toList();
        }
        return value instanceof Doc doc
                ? edited(doc, isSecret, edit)
                : value instanceof String text ? edit.apply(text) : value;
    }
}
