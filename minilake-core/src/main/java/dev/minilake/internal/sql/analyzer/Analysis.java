package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.sql.plan.Expr;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** What all parts of one statement share: fresh ids, and how deep the analysis has gone. */
final class Analysis {
    /** Counts operators, queries, joins and views inside one another. */
    static final int MAX_DEPTH = 500;

    /** Views and functions that use others twice multiply, so a short statement could stand for any amount of work. */
    static final int MAX_EXPANDED = SqlParser.MAX_BYTES;

    private static final int COST_OF_A_USE = 1000;

    final CharPadding chars = new CharPadding();
    final Lineage lineage = new Lineage();
    final LocalData local = new LocalData();
    /** The aggregate that each measure of a metric view stands for. */
    final Map<Expr.Column, Expr> measures = new HashMap<>();

    /** Whether the code has asked for several partitions, and no step has gathered the rows since. */
    boolean spread;

    /** Counts the calls of {@code spark_partition_id}, which leave no trace in the expression that they become. */
    int partitionReads;

    private final Set<String> madeUpNames = new HashSet<>();
    private int lastId;
    private int depth;
    private long expanded;

    /** Notes the name of a result column that is only the text of its expression. */
    void madeUp(String name) {
        madeUpNames.add(name);
    }

    boolean isMadeUp(String name) {
        return madeUpNames.contains(name);
    }

    int newId() {
        return ++lastId;
    }

    /** Counts the text of a view or a function, each time that it is used. */
    String expand(String text) {
        expanded += text.length() + COST_OF_A_USE;
        if (expanded > MAX_EXPANDED) {
            throw SqlError.of(
                    "FAILED_TO_PARSE_TOO_COMPLEX",
                    "The statement is too large once its views and functions are written out; the limit is %d MiB.",
                    MAX_EXPANDED >> 20);
        }
        return text;
    }

    /** Runs one level of the analysis, and places its errors at {@code position}. */
    <T> T nested(Position position, Supplier<T> work) {
        try {
            if (++depth > MAX_DEPTH) {
                throw tooDeep();
            }
            return work.get();
        } catch (SqlError e) {
            throw e.at(position);
        } finally {
            depth--;
        }
    }

    static SqlError tooDeep() {
        return SqlError.of(
                "FAILED_TO_PARSE_TOO_COMPLEX",
                "The statement nests operators, queries, views or functions too deeply; the limit is %d levels.",
                MAX_DEPTH);
    }
}
