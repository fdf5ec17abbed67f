package dev.minilake.servlet.internal.rest;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.servlet.internal.http.Call;
import dev.minilake.servlet.internal.http.Reply;
import dev.minilake.servlet.internal.http.Routes;
import dev.minilake.servlet.internal.rows.ChunkFormat;
import dev.minilake.testing.LakeClock;
import dev.minilake.warehouse.ResultChunk;
import dev.minilake.warehouse.Statement;
import dev.minilake.warehouse.Statements;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Statement Execution, and the downloads that stand in for its presigned links. */
final class StatementRoutes {
    private static final String STATEMENTS = "/api/2.0/sql/statements";
    private static final String DOWNLOADS = "/_minilake/results";
    // The Python package sends this header, to get inline timestamps whole.
    private static final String MICROSECONDS = "X-MiniLake-Microseconds";
    private static final Duration LINK_LIFETIME = Duration.ofMinutes(15);

    private static final int MOST_ATTACHED_BYTES = 1 << 20;
    private static final int MOST_SIZED = 100;

    // Drivers download many chunks at once, and encoding one takes several times its size.
    private final Semaphore encoders = new Semaphore(2);
    private final Map<String, List<Doc>> sizedChunks = new ConcurrentHashMap<>();
    private final Statements statements;
    private final LakeClock clock;

    private StatementRoutes(Statements statements, LakeClock clock) {
        this.statements = statements;
        this.clock = clock;
    }

    static void add(Routes routes, Statements statements, LakeClock clock) {
        StatementRoutes results = new StatementRoutes(statements, clock);
        routes.service("sql_statements", STATEMENTS)
                .on("POST", "", call -> results.withFirstChunk(statements.execute(call.body()), call))
                .on("GET", "/{id}", call -> results.withFirstChunk(statements.get(call.path("id")), call))
                .on(
                        "GET",
                        "/{id}/result/chunks/{chunk_index}",
                        call -> results.chunk(call.path("id"), call.pathNumber("chunk_index"), call, doc -> doc))
                .get(
                        "/{id}/status",
                        call -> statements.get(call.path("id")).doc().doc("status"))
                .act("POST", "/{id}/cancel", call -> statements.cancel(call.path("id")))
                .delete("/{id}", call -> statements.close(call.path("id")));
        routes.service("sql_statements", DOWNLOADS).on("GET", "/{id}/{chunk_index}", results::download);
    }

    private Reply withFirstChunk(Statement statement, Call call) {
        if (!statement.state().equals("SUCCEEDED")) {
            return Reply.json(statement.doc());
        }
        if (statement.chunkCount() == 0) {
            return Reply.json(statement.doc().without("result").with("result", Doc.EMPTY));
        }
        return chunk(
                statement.id(),
                0,
                call,
                result -> (result.has("external_links") ? sized(statement, result) : statement.doc())
                        .without("result")
                        .with("result", result));
    }

    /** The statement with the bytes of each link in its manifest. Only encoding a chunk tells its size. */
    private Doc sized(Statement statement, Doc first) {
        Doc manifest = statement.doc().doc("manifest");
        List<Doc> chunks = sizedChunks.get(statement.id());
        if (chunks == null) {
            chunks = new ArrayList<>();
            for (Doc chunk : manifest.docs("chunks")) {
                long bytes = chunks.isEmpty()
                        ? first.docs("external_links").get(0).number("byte_count")
                        : encoded(statement.id(), chunks.size(), (format, content) -> content.length);
                chunks.add(chunk.with("byte_count", bytes));
            }
            if (sizedChunks.size() > MOST_SIZED) {
                sizedChunks.clear();
            }
            sizedChunks.put(statement.id(), chunks);
        }
        long total =
                chunks.stream().mapToLong(chunk -> chunk.number("byte_count")).sum();
        return statement.doc().with("manifest", manifest.with("chunks", chunks).with("total_byte_count", total));
    }

    private Reply chunk(String id, long index, Call call, UnaryOperator<Doc> envelope) {
        ResultChunk chunk = statements.chunk(id, index);
        Doc doc = Doc.of("chunk_index", index, "row_offset", chunk.rowOffset(), "row_count", chunk.rowCount());
        if (!chunk.isLast()) {
            doc = doc.with("next_chunk_index", index + 1)
                    .with(
                            "next_chunk_internal_link",
                            call.mountPoint() + STATEMENTS + "/" + id + "/result/chunks/" + (index + 1));
        }
        if (chunk.disposition().equals("INLINE")) {
            Doc empty = envelope.apply(doc.with("data_array", List.of()));
            boolean exact = call.request().getHeader(MICROSECONDS) != null;
            return Reply.jsonAround(empty, chunk.json(exact));
        }
        return Reply.json(envelope.apply(linked(id, chunk, doc, call)));
    }

    private Doc linked(String id, ResultChunk chunk, Doc doc, Call call) {
        int index = chunk.index();
        long expiry = clock.now().plus(LINK_LIFETIME).getEpochSecond();
        byte[] bytes = ChunkFormat.of(chunk).encode(chunk);
        if (chunk.disposition().equals("INLINE_OR_EXTERNAL_LINKS")
                && index == 0
                && chunk.isLast()
                && bytes.length <= MOST_ATTACHED_BYTES) {
            return doc.with("attachment", Base64.getEncoder().encodeToString(bytes));
        }
        Doc link = doc.with("byte_count", bytes.length)
                .with("external_link", call.baseUrl() + DOWNLOADS + "/" + id + "/" + index + "?expires=" + expiry)
                .with("expiration", Instant.ofEpochSecond(expiry).toString());
        return Doc.of("external_links", List.of(link));
    }

    /** Refuses what cloud storage refuses, so that code which passes here also passes there. */
    private Reply download(Call call) {
        if (call.request().getHeader("Authorization") != null) {
            throw new MiniLakeException(
                    ErrorCode.BAD_REQUEST, "Fetch an external link without the Authorization header.");
        }
        if (clock.now().getEpochSecond() > call.number("expires")) {
            throw new MiniLakeException(
                    ErrorCode.PERMISSION_DENIED, "The link has expired; get the chunk again for a new one.");
        }
        return encoded(
                call.path("id"),
                call.pathNumber("chunk_index"),
                (format, bytes) -> Reply.bytes(format.contentType, bytes));
    }

    private <T> T encoded(String id, long index, BiFunction<ChunkFormat, byte[], T> use) {
        encoders.acquireUninterruptibly();
        try {
            ResultChunk chunk = statements.chunk(id, index);
            ChunkFormat format = ChunkFormat.of(chunk);
            return use.apply(format, format.encode(chunk));
        } finally {
            encoders.release();
        }
    }
}
