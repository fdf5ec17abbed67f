package dev.minilake.connect.internal.frame;

import dev.minilake.connect.internal.value.Literals;
import dev.minilake.connect.proto.Relations;
import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.analyzer.Dependent;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code describe}, {@code summary} and {@code df.stat}. */
final class Statistics {
    private static final List<String> DESCRIBED = List.of("count", "mean", "stddev", "min", "max");
    private static final List<String> SUMMED_UP = List.of("count", "mean", "stddev", "min", "25%", "50%", "75%", "max");

    private final Decoder decoder;
    private final AnalyzedFrame frame;

    Statistics(Decoder decoder, AnalyzedFrame frame) {
        this.decoder = decoder;
        this.frame = frame;
    }

    Relation of(Relations.Relation plan) {
        return switch (plan.getRelTypeCase()) {
            case DESCRIBE -> describe(plan.getDescribe().getColsList());
            case SUMMARY -> summary(plan.getSummary().getStatisticsList());
            case COV ->
                ofPair(
                        "cov",
                        "covar_samp",
                        plan.getCov().getCol1(),
                        plan.getCov().getCol2(),
                        0);
            case CORR ->
                ofPair("corr", "corr", plan.getCorr().getCol1(), plan.getCorr().getCol2(), Double.NaN);
            case APPROX_QUANTILE -> quantiles(plan.getApproxQuantile());
            case CROSSTAB ->
                crosstab(plan.getCrosstab().getCol1(), plan.getCrosstab().getCol2());
            case FREQ_ITEMS ->
                frequentItems(
                        plan.getFreqItems().getColsList(),
                        plan.getFreqItems().hasSupport() ? plan.getFreqItems().getSupport() : 0.01);
            default -> throw new IllegalArgumentException(plan.getRelTypeCase().name());
        };
    }

    private Relation describe(List<String> columns) {
        return summary(
                columns.isEmpty()
                        ? frame
                        : frame.then(rows -> Trees.select(
                                rows, columns.stream().map(Trees::attribute).toList())),
                DESCRIBED);
    }

    private Relation summary(List<String> statistics) {
        return summary(frame, statistics.isEmpty() ? SUMMED_UP : statistics);
    }

    private static Relation summary(AnalyzedFrame frame, List<String> statistics) {
        List<Field> chosen = frame.columns().stream()
                .filter(column -> Types.isNumeric(column.type()) || Types.isString(column.type()))
                .toList();
        List<Expression> cells = new ArrayList<>(List.of(Trees.literal(statistics.size(), DataType.INT)));
        for (String name : statistics) {
            cells.add(Trees.literal(name, DataType.STRING));
            // Spark parses each column's name again, and so fails on one with a dot, or on two that are alike.
            chosen.forEach(column -> cells.add(
                    Trees.cast(statistic(name, Trees.attribute(column.name()), column.type()), DataType.STRING)));
        }
        List<String> names = Stream.concat(Stream.of("summary"), chosen.stream().map(Field::name))
                .toList();
        return Trees.group(
                frame,
                List.of(),
                List.of(new Expression.Alias(Expression.Call.of("stack", cells, Position.NONE), names, Position.NONE)));
    }

    private static Expression statistic(String name, Expression column, DataType type) {
        Expression number =
                Types.isString(type) ? new Expression.Cast(column, DataType.DOUBLE, true, Position.NONE) : column;
        if (name.matches("(100(\\.0*)?|\\d{1,2}(\\.\\d*)?)%")) {
            // Spark computes with doubles, and so does not show a decimal's trailing zeros.
            Expression value = Types.isDecimal(type) ? Trees.cast(column, DataType.DOUBLE) : number;
            return Trees.call("percentile_approx", value, Trees.real(Double.parseDouble(name.replace("%", "")) / 100));
        }
        return switch (ObjectName.fold(name)) {
            case "count", "min", "max", "approx_count_distinct" -> Trees.call(name, column);
            case "count_distinct" ->
                new Expression.Call(Name.of("count"), List.of(column), true, null, null, List.of(), null);
            case "mean", "stddev" -> Trees.call(name, number);
            default -> throw SqlError.of("ILLEGAL_ARGUMENT", "%s is not a recognised statistic.", name);
        };
    }

    /** A missing value counts as zero. */
    private Relation ofPair(String name, String function, String first, String second, double whenEmpty) {
        Expression[] both = numbers(List.of(first, second))
                .map(value -> Trees.call("coalesce", value, Trees.real(0)))
                .toArray(Expression[]::new);
        Expression value = Trees.call(function, both);
        return Trees.select(
                frame,
                List.of(Trees.alias(Trees.when(Trees.call("isnull", value), Trees.real(whenEmpty), value), name)));
    }

    private Relation quantiles(Relations.StatApproxQuantile plan) {
        Expression points = Trees.literal(plan.getProbabilitiesList(), DataType.array(DataType.DOUBLE, false));
        Expression accuracy = Trees.literal((int) Math.ceil(1 / plan.getRelativeError()), DataType.INT);
        Expression none = Trees.literal(List.of(), DataType.array(DataType.DOUBLE, false));
        Expression[] each = numbers(plan.getColsList())
                .map(value -> Trees.call(
                        "coalesce",
                        Trees.call(
                                "percentile_approx",
                                Trees.call("nanvl", value, Trees.literal(null, DataType.DOUBLE)),
                                points,
                                accuracy),
                        none))
                .toArray(Expression[]::new);
        return Trees.group(frame, List.of(), List.of(Trees.alias(Trees.call("array", each), "approx_quantile")));
    }

    private Stream<Expression> numbers(List<String> names) {
        List<Expression> columns = names.stream().map(Trees::attribute).toList();
        for (Field column : frame.then(rows -> Trees.select(rows, columns)).columns()) {
            if (!Types.isNumeric(column.type())) {
                throw SqlError.of(
                        "ILLEGAL_ARGUMENT",
                        "The statistic needs numbers, and %s is \"%s\".",
                        SqlError.quote(column.name()),
                        column.type());
            }
        }
        return columns.stream().map(column -> Trees.cast(column, DataType.DOUBLE));
    }

    private Relation crosstab(String first, String second) {
        Expression across = Trees.call("replace", label(second), Trees.literal("`", DataType.STRING));
        Relation counts = Groupings.pivot(
                frame,
                List.of(Trees.alias(label(first), first + "_" + second)),
                across,
                new Groupings(decoder).valuesOf(frame, across),
                List.of(Trees.call("count", Trees.literal(1, DataType.INT))));
        Relations.NAFill zeros = Relations.NAFill.newBuilder()
                .addValues(Literals.write(0L, DataType.BIGINT))
                .build();
        return Dependent.on(counts, table -> MissingValues.fill(table, zeros));
    }

    private static Expression label(String name) {
        Expression column = Trees.attribute(name);
        return Trees.when(
                Trees.call("isnull", column),
                Trees.literal("null", DataType.STRING),
                Trees.cast(column, DataType.STRING));
    }

    /** The one-pass count of Karp, Shenker and Papadimitriou, which Spark uses. It may name rarer items too. */
    private Relation frequentItems(List<String> names, double support) {
        if (support < 1e-4 || support > 1) {
            throw SqlError.of("ILLEGAL_ARGUMENT", "Support must be in [1e-4, 1], but got %s.", support);
        }
        AnalyzedFrame chosen = frame.then(
                rows -> Trees.select(rows, names.stream().map(Trees::attribute).toList()));
        List<Map<@Nullable Object, Long>> counts = names.stream()
                .<Map<@Nullable Object, Long>>map(name -> new LinkedHashMap<>())
                .toList();
        decoder.forEachRow(chosen, row -> {
            for (int i = 0; i < row.length; i++) {
                Map<@Nullable Object, Long> seen = counts.get(i);
                seen.merge(row[i], 1L, Long::sum);
                if (seen.size() > (int) (1 / support)) {
                    seen.replaceAll((item, count) -> count - 1);
                    seen.values().removeIf(count -> count == 0);
                }
            }
        });
        List<Field> columns = chosen.columns();
        return Trees.rows(
                IntStream.range(0, names.size())
                        .mapToObj(i -> new Field(
                                names.get(i) + "_freqItems",
                                DataType.array(
                                        columns.get(i).type(), columns.get(i).nullable()),
                                false,
                                null))
                        .toList(),
                List.<@Nullable Object[]>of(counts.stream()
                        .map(seen -> new ArrayList<>(seen.keySet()))
                        .toArray()));
    }
}
