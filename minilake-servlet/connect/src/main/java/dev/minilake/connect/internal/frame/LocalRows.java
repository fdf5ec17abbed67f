package dev.minilake.connect.internal.frame;

import com.google.protobuf.ByteString;
import dev.minilake.connect.internal.grpc.GrpcCall;
import dev.minilake.connect.internal.session.Artifacts;
import dev.minilake.connect.internal.value.ArrowRows;
import dev.minilake.connect.internal.value.ProtoTypes;
import dev.minilake.connect.proto.Relations;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.analyzer.Dependent;
import dev.minilake.internal.sql.analyzer.Environment;
import dev.minilake.internal.sql.analyzer.Given;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The frames that {@code createDataFrame} sends. */
final class LocalRows {
    // More rows than these reach DuckDB faster by its appender than in a query's text.
    private static final int MOST_BYTES_IN_TEXT = 32 << 10;

    private final Decoder decoder;

    LocalRows(Decoder decoder) {
        this.decoder = decoder;
    }

    Relation inline(Relations.LocalRelation plan) {
        return of(plan.hasSchema() ? plan.getSchema() : null, plan.hasData() ? List.of(plan.getData()) : List.of());
    }

    Relation cached(Relations.CachedLocalRelation plan) {
        return inline(GrpcCall.parse(
                Relations.LocalRelation.parser(),
                decoder.session().artifacts().cached(plan.getHash()).newCodedInput()));
    }

    Relation chunked(Relations.ChunkedCachedLocalRelation plan) {
        Artifacts uploads = decoder.session().artifacts();
        return of(
                plan.hasSchemaHash() ? uploads.cached(plan.getSchemaHash()).toStringUtf8() : null,
                plan.getDataHashesList().stream().map(uploads::cached).toList());
    }

    private Relation of(@Nullable String schema, List<ByteString> streams) {
        if (schema == null && streams.isEmpty()) {
            throw SqlError.of("CONNECT_INVALID_PLAN.NO_SCHEMA", "A local DataFrame without rows needs a schema.");
        }
        List<Field> columns = schema == null
                ? ArrowRows.columns(streams.get(0).asReadOnlyByteBuffer())
                : columns(ProtoTypes.parse(schema));
        StatementContext context = decoder.context();
        Consumer<Consumer<@Nullable Object[]>> producer = each ->
                streams.forEach(stream -> ArrowRows.read(stream.asReadOnlyByteBuffer(), columns, context.zone(), each));
        Relation rows;
        if (columns.isEmpty() || streams.stream().mapToLong(ByteString::size).sum() <= MOST_BYTES_IN_TEXT) {
            List<@Nullable Object[]> all = new ArrayList<>();
            producer.accept(all::add);
            rows = Trees.rows(columns, all);
        } else {
            List<DataType> types =
                    columns.stream().map(column -> Types.plain(column.type())).toList();
            rows = Dependent.on(
                    new Given(new Environment.Table(
                            List.of(),
                            columns,
                            new LazySource(() -> context.runner().stage(types, producer)))),
                    AnalyzedFrame::local);
        }
        return rows;
    }

    private static List<Field> columns(DataType schema) {
        return schema.kind() == DataType.Kind.STRUCT ? schema.fields() : List.of(new Field("value", schema));
    }
}
