package dev.minilake.internal.sql.function.misc;

import static dev.minilake.internal.sql.function.Builtin.function;
import static dev.minilake.internal.sql.function.Builtin.unsupported;
import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.internal.sql.plan.Exprs.nullOf;
import static dev.minilake.sql.DataType.BIGINT;
import static dev.minilake.sql.DataType.BOOLEAN;
import static dev.minilake.sql.DataType.STRING;
import static dev.minilake.sql.DataType.VOID;

import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.sql.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** The session, assertions, and the functions that are refused. */
public final class MiscFunctions {
    private static final String USER_ERROR = "USER_RAISED_EXCEPTION";

    private static final int BITS_OF_A_ROW_NUMBER = 33;

    private MiscFunctions() {}

    public static List<Builtin> rows() {
        return List.of(
                function("assert_true", BOOLEAN, STRING)
                        .withoutCast(BOOLEAN, 0)
                        .nullable()
                        .arity(1, 2)
                        .rule(MiscFunctions::assertTrue),
                function("current_catalog").rule(call -> literal(call.context().currentCatalog())),
                function("current_metastore")
                        .rule(call -> literal(call.context().currentMetastore())),
                function("current_version").rule(MiscFunctions::versions),
                function("current_schema")
                        .alias("current_database")
                        .shownAs("current_schema")
                        .rule(call -> literal(call.context().currentSchema())),
                function("current_user")
                        .alias("user", "session_user")
                        .rule(call -> literal(call.context().currentUser())),
                function("is_account_group_member", STRING).alias("is_member").rule(MiscFunctions::isMember),
                function("is unknown")
                        .neverNull()
                        .alias("is not unknown")
                        .arity(1)
                        .rule(MiscFunctions::isUnknown),
                function("monotonically_increasing_id").rule(MiscFunctions::increasingId),
                function("dataframe partition").rule(call -> call.modifiers().partition()),
                function("raise_error", STRING).nullable().rule(MiscFunctions::raise),
                function("spark_partition_id")
                        .shownAs("SPARK_PARTITION_ID")
                        .rule(call -> call.modifiers().partition()),
                function("typeof").neverNull().arity(1).rule(call -> literal(Types.simpleName(call.type(0)))),
                function("version").rule(call -> literal("4.1.0 " + "0".repeat(40))),
                unsupported("from_avro", "it has no Avro or Protocol Buffers codec")
                        .alias("to_avro", "schema_of_avro", "from_protobuf", "to_protobuf"),
                unsupported("current_recipient", "it has a value only for a reader through Delta Sharing"),
                unsupported("zstd_compress", "it has no Zstandard codec")
                        .alias("zstd_decompress", "try_zstd_decompress"),
                unsupported("http_request", "statements do not reach the network"),
                unsupported("input_file_name", "Unity Catalog does not allow it either")
                        .alias("input_file_block_length", "input_file_block_start"),
                unsupported("reflect", "statements may not call Java methods").alias("java_method", "try_reflect"),
                unsupported("st_asbinary", "it needs the geospatial types")
                        .alias("st_geogfromwkb", "st_geomfromwkb", "st_setsrid", "st_srid"));
    }

    /** The releases that are built on Spark 4.1. As on Databricks, only one of the two is given. */
    private static Expr versions(CallSite call) {
        boolean warehouse = call.context().isOnWarehouse();
        DataType type = DataType.struct(Stream.of("dbr_version", "dbsql_version", "u_build_hash", "r_build_hash")
                .map(name -> new DataType.Field(name, STRING))
                .toList());
        String hash = "0".repeat(40);
        return literal(
                Arrays.asList(warehouse ? null : "18.0.x-scala2.13", warehouse ? "2025.40" : null, hash, hash), type);
    }

    private static Expr isUnknown(CallSite call) {
        boolean negated = call.name().contains("not");
        call.showAs("(" + call.text(0) + (negated ? " IS NOT NULL)" : " IS NULL)"));
        Expr truth = call.exactly(0, BOOLEAN);
        return negated ? Exprs.isNotNull(truth) : Exprs.isNull(truth);
    }

    private static Expr raise(CallSite call) {
        call.showAs("raise_error(" + USER_ERROR + ", map(errorMessage, " + call.text(0) + "))");
        return Exprs.raise(VOID, USER_ERROR, call.arg(0));
    }

    private static Expr assertTrue(CallSite call) {
        Expr message = call.size() == 2 ? call.arg(1) : literal("'" + call.text(0) + "' is not true!");
        if (call.size() == 1) {
            call.showAs("assert_true(" + call.text(0) + ", '" + call.text(0) + "' is not true!)");
        }
        return Exprs.when(call.arg(0), nullOf(VOID), Exprs.raise(VOID, USER_ERROR, message));
    }

    private static Expr increasingId(CallSite call) {
        return new PerPartition<>(partition -> new AtomicLong((long) partition << BITS_OF_A_ROW_NUMBER))
                .next(call.modifiers().partition(), BIGINT, AtomicLong::getAndIncrement);
    }

    private static Expr isMember(CallSite call) {
        Expr[] groups = call.context().currentGroups().stream()
                .map(group -> literal(group.toLowerCase(Locale.ROOT)))
                .toArray(Expr[]::new);
        return call.invoke("array_contains", call.invoke("array", groups), call.invoke("lower", call.arg(0)));
    }
}
