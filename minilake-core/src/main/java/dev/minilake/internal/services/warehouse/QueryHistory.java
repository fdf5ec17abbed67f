package dev.minilake.internal.services.warehouse;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.base.document.RequestFields;
import dev.minilake.internal.base.resource.Listings;
import dev.minilake.internal.base.resource.ResourceKind;
import dev.minilake.warehouse.Statement;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The newest statements that warehouses have run. It does not outlive the process. */
public final class QueryHistory {
    private static final int MOST_QUERIES = 1000;
    private static final int MOST_TAGS = 20;
    private static final int MOST_CHARACTERS = 100_000;
    private static final Pattern FIRST_WORD = Pattern.compile("(?s)(?:[\\s(]++|--[^\\n]*+|/\\*.*?\\*/){0,50}+(\\w++)");
    private static final Set<String> TYPES = Set.of(
            "ALTER",
            "ANALYZE",
            "COPY",
            "CREATE",
            "DELETE",
            "DESCRIBE",
            "DROP",
            "EXPLAIN",
            "GRANT",
            "INSERT",
            "MERGE",
            "OPTIMIZE",
            "REFRESH",
            "REPLACE",
            "REVOKE",
            "SELECT",
            "SET",
            "SHOW",
            "TRUNCATE",
            "UPDATE",
            "USE");

    private record Query(
            Doc start, Supplier<Statement> state, @Nullable Long endTime) {}

    private final Clock clock;
    private final Supplier<String> caller;
    private final Map<String, Query> queries = new LinkedHashMap<>();

    QueryHistory(Clock clock, Supplier<String> caller) {
        this.caller = caller;
        this.clock = clock;
    }

    /** The kind "query-history", whose filter is the REST listing's {@code filter_by}. */
    public ResourceKind kind() {
        ResourceKind kind = new ResourceKind("query-history") {
            @Override
            public List<Doc> list(Doc arguments) {
                Doc filter = arguments.findDoc("filter_by").orElse(Doc.EMPTY);
                return newestFirst().stream()
                        .map(QueryHistory.this::show)
                        .filter(query -> matches(filter, query))
                        .toList();
            }
        };
        return kind.operation("page", arguments -> {
            long size = RequestFields.within(arguments, "max_results", 1, MOST_QUERIES)
                    .orElse(100L);
            Doc page = Listings.answer("res", kind.list(arguments), arguments.with("max_results", size), "max_results");
            return page.with("has_next_page", page.has("next_page_token"));
        });
    }

    synchronized void started(
            String id, String warehouseId, String text, Map<String, String> tags, Supplier<Statement> state) {
        List<Doc> labels = tags.isEmpty()
                ? List.of()
                : tags.entrySet().stream()
                        .limit(MOST_TAGS)
                        .map(tag -> Doc.of("key", tag.getKey())
                                .withOptional("value", tag.getValue().isBlank() ? null : tag.getValue()))
                        .toList();
        String kept = text.substring(0, Math.min(text.length(), MOST_CHARACTERS));
        Doc start = Doc.of(
                        "query_id",
                        id,
                        "warehouse_id",
                        warehouseId,
                        "query_text",
                        kept,
                        "query_start_time_ms",
                        clock.millis())
                .with("user_name", caller.get())
                .withOptional("query_tags", labels.isEmpty() ? null : labels);
        queries.put(id, new Query(start, state, null));
        if (queries.size() > MOST_QUERIES) {
            queries.remove(queries.keySet().iterator().next());
        }
    }

    /** Lists a statement that runs on no warehouse, and gives what is to be told its last state. */
    public Consumer<Statement> started(String id, String text) {
        started(id, "", text, Map.of(), () -> new Statement(Doc.of("status", Doc.of("state", "RUNNING"))));
        return last -> ended(id, last);
    }

    synchronized void ended(String id, Statement last) {
        queries.computeIfPresent(id, (key, query) -> new Query(query.start, () -> last, clock.millis()));
    }

    synchronized void clear() {
        queries.clear();
    }

    private synchronized List<Query> newestFirst() {
        List<Query> all = new ArrayList<>(queries.values());
        Collections.reverse(all);
        return all;
    }

    private Doc show(Query query) {
        Doc statement = query.state.get().doc();
        String state = statement.text("status", "state");
        String status = switch (state) {
            case "PENDING" -> "QUEUED";
            case "SUCCEEDED" -> "FINISHED";
            // Only one that was closed before its end is recorded so.
            case "CLOSED" -> "CANCELED";
            default -> state;
        };
        boolean ended = !status.equals("QUEUED") && !status.equals("RUNNING");
        Doc doc = query.start
                .merge(Doc.of(
                        "status", status, "is_final", ended, "statement_type", type(query.start.text("query_text"))))
                .with("endpoint_id", query.start.get("warehouse_id"))
                .withOptional("error_message", statement.get("status", "error", "message"))
                .withOptional("rows_produced", statement.get("manifest", "total_row_count"));
        long end = Objects.requireNonNullElse(query.endTime, clock.millis());
        return ended
                ? doc.merge(Doc.of(
                        "query_end_time_ms",
                        end,
                        "execution_end_time_ms",
                        end,
                        "duration",
                        end - doc.number("query_start_time_ms")))
                : doc;
    }

    private static String type(String text) {
        Matcher first = FIRST_WORD.matcher(text);
        String word = first.lookingAt() ? first.group(1).toUpperCase(Locale.ROOT) : "";
        return TYPES.contains(word) ? word : word.equals("WITH") || word.equals("VALUES") ? "SELECT" : "OTHER";
    }

    private static boolean matches(Doc filter, Doc query) {
        if (filter.has("user_ids")) {
            throw new MiniLakeException(
                    ErrorCode.NOT_IMPLEMENTED, "MiniLake's query history cannot be filtered by user.");
        }
        long start = query.number("query_start_time_ms");
        return Listings.allows(filter, query.get("status"), "statuses")
                && Listings.allows(filter, query.get("warehouse_id"), "warehouse_ids")
                && Listings.allows(filter, query.get("query_id"), "statement_ids")
                && start
                        >= filter.findNumber("query_start_time_range", "start_time_ms")
                                .orElse(Long.MIN_VALUE)
                && start
                        <= filter.findNumber("query_start_time_range", "end_time_ms")
                                .orElse(Long.MAX_VALUE);
    }
}
