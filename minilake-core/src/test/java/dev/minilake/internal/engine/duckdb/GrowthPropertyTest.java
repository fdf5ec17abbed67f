package dev.minilake.internal.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.MiniLake;
import dev.minilake.internal.DuckDbOnly;
import dev.minilake.internal.Fuzz;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.analyzer.Analyzer;
import dev.minilake.internal.sql.analyzer.Environment;
import dev.minilake.internal.sql.analyzer.Scope;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.all.Builtins;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.sql.DataType;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nests every function and operator in itself, and holds the SQL that is written in line with the statement. */
class GrowthPropertyTest {
    private static final String HOLE = "#";
    private static final int DEPTH = 12;
    private static final String TABLE = """
            (SELECT 1 i, 2L l, 1.5D f, CAST(1.5 AS DECIMAL(18,2)) d, 'a' s, true b, X'61' y, DATE'2024-01-02' dt,
              TIMESTAMP'2024-01-02' ts, INTERVAL 1 DAY iv, array(1) a, array('a') sa, array(array(1)) aa,
              map('a', 1) m,
              named_struct('k', 1, 'v', DATE'2024-01-02') st, array(named_struct('k', 1, 'v', 1)) sts,
              parse_json('1') v,
              named_struct('start', TIMESTAMP'2024-01-02', 'end', TIMESTAMP'2024-01-03') w)""";
    private static final List<String> COLUMNS = List.of("i l f d s b y dt ts iv a sa aa m st sts v w".split(" "));
    private static final List<String> CONSTANTS = List.of(
            "1",
            "'a'",
            "'year'",
            "'a INT'",
            "'$'",
            "'999'",
            "x -> x",
            "x -> true",
            "(x, z) -> x",
            "(x, z) -> true",
            "(x, y, z) -> y");

    @AutoClose
    static final MiniLake LAKE = DuckDbOnly.start();

    @Test
    void everyFunctionNestsInEachOfItsArguments() {
        Fuzz fuzz = new Fuzz();
        List<String> uncalled = new ArrayList<>();
        List<String> names = Builtins.FAMILIES.stream()
                .flatMap(family -> family.rows().get().stream())
                .filter(row -> row.kind() == Builtin.Kind.SCALAR && row.refusal() == null)
                .flatMap(row -> row.names().stream())
                // A query can have only one time window.
                .filter(name -> name.matches("\\w+") && !name.endsWith("window"))
                .toList();
        for (String name : names) {
            List<String> patterns = patterns(name, fuzz);
            patterns.forEach(GrowthPropertyTest::assertGrowsInLine);
            if (patterns.isEmpty()) {
                uncalled.add(name);
            }
            // DuckDB makes copies of its own, and would never finish if they multiplied.
            patterns.stream().limit(Fuzz.tries(1)).forEach(pattern -> assertRuns(query(pattern, 2 * DEPTH)));
        }
        assertThat(uncalled).as("functions that took no column").hasSizeLessThan(names.size() / 6);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CAST(#d + d AS DECIMAL(18,2))",
                "CAST(#l AS TINYINT)",
                "CAST(#f AS INT)",
                "TRY_CAST(#s AS DATE)",
                "CAST(#st AS STRUCT<k: TINYINT, v: STRING>)",
                "CAST(#sts AS ARRAY<STRUCT<k: TINYINT, v: STRING>>)",
                "CASE #i WHEN 1 THEN 1 WHEN 2 THEN 3 ELSE 0 END",
                "CASE abs(i) WHEN 1 THEN #i WHEN 2 THEN 3 END",
                "CASE (SELECT 1) WHEN 1 THEN #i WHEN 2 THEN 3 END",
                "#i IN (1, 2, i)",
                "abs(i) IN (1, 2, #i)",
                "#i BETWEEN 0 AND 5",
                "#st BETWEEN st AND st",
                "abs(i) BETWEEN #i AND 5",
                "#i IN (SELECT 1)",
                "(#i, 1) IN (SELECT 1, 1)",
                "#b AND 1 / i > 0",
                "b AND #b AND 1 / i > 0",
                "1 / i > 0 OR #b OR 2 / i > 0",
                "#b IS NOT TRUE",
                "#i IS DISTINCT FROM 1",
                "#i / i",
                "i / #i",
                "#i % i",
                "i % #i",
                "i div #i",
                "-#i",
                "#d * d",
                "#d / d",
                "#dt + iv",
                "#ts - ts",
                "#iv * i",
                "#iv + iv",
                "#a[i - 1]",
                "a[#i - 1]",
                "#m['a']",
                "#st < st",
                "#sts >= sts",
                "#s || s",
                "#a || a",
                "#s LIKE ANY ('a', 'b', s)",
                "#s LIKE s",
                "#s:a",
                "(SELECT collect_list(#i) FROM TABLE)",
                "(SELECT avg(#d) FROM TABLE)",
                "avg(#d) OVER ()",
                "twice(#i)"
            })
    void everyOperatorNests(String written) {
        String pattern =
                written.replaceAll("#(\\w+)", "if(isnull(#), NULL, $1)").replace("TABLE", TABLE);
        assertGrowsInLine(pattern);
        if (!pattern.contains("twice")) {
            assertRuns(query(pattern, 2 * DEPTH));
        }
    }

    /** Calls that the analyzer takes, each with a hole in place of one column. */
    private static List<String> patterns(String function, Fuzz fuzz) {
        Scope scope = new Analyzer(new Bare())
                .relation(((QueryBody.Select)
                                SqlParser.query("SELECT 1 FROM " + TABLE).body())
                        .from())
                .scope();
        for (int attempt = 0; attempt < 1500; attempt++) {
            String favourite = fuzz.pick(COLUMNS);
            List<String> args = Stream.generate(() ->
                            fuzz.pick(List.of(favourite, favourite, "i", fuzz.pick(COLUMNS), fuzz.pick(CONSTANTS))))
                    .limit(fuzz.pick(List.of(1, 2, 2, 3, 3, 4, 6)))
                    .toList();
            try {
                new Analyzer(new Bare()).expression(SqlParser.expression(call(function, args)), scope);
            } catch (SqlError notForThese) {
                continue;
            }
            List<String> patterns = IntStream.range(0, args.size())
                    // What stands for a lambda nests only as deep as lambdas do.
                    .filter(i -> COLUMNS.contains(args.get(i))
                            && (i == 0 || !Builtins.ALL.find(function).accepts(Builtin.Clause.LAMBDA)))
                    .mapToObj(i -> {
                        List<String> open = new ArrayList<>(args);
                        open.set(i, "if(isnull(#), NULL, " + args.get(i) + ")");
                        return call(function, open);
                    })
                    .toList();
            if (!patterns.isEmpty()) {
                return patterns;
            }
        }
        return List.of();
    }

    private static String call(String function, List<String> args) {
        return "`" + function + "`(" + String.join(", ", args) + ")";
    }

    private static String query(String pattern, int depth) {
        String nested = "i";
        for (int i = 0; i < depth; i++) {
            nested = pattern.replace(HOLE, nested);
        }
        return "SELECT " + nested + " FROM " + TABLE;
    }

    private static void assertGrowsInLine(String pattern) {
        assertThat(written(query(pattern, 2 * DEPTH))).as(pattern).isLessThan(3 * written(query(pattern, DEPTH)));
    }

    private static int written(String query) {
        return new PlanWriter(call -> "java(1")
                .query(new Analyzer(new Bare()).query(SqlParser.query(query)).plan())
                .length();
    }

    /** The values are arbitrary, so a function may well refuse them. */
    private static void assertRuns(String query) {
        try {
            LAKE.sql().execute(query);
        } catch (SqlError e) {
            assertThat(e.getMessage()).as("%s", query).doesNotContain("INTERNAL_ERROR", "TOO_COMPLEX", "UNSUPPORTED");
        }
    }

    /** An empty catalog but for the function {@code twice}. */
    private static final class Bare implements Environment {
        @Override
        public Routine routine(List<String> name) {
            if (!name.contains("twice")) {
                return null;
            }
            return new Routine(
                    name, List.of(new RoutineParameter("x", DataType.INT, null)), null, false, "x + x", this, null);
        }

        @Override
        public Relation relation(List<String> name, AsOf asOf, Map<String, String> options) {
            throw SqlError.unsupported("tables");
        }

        @Override
        public Relation description(List<String> table, boolean history, Integer limit) {
            throw SqlError.unsupported("tables");
        }

        @Override
        public Expr variable(List<String> name) {
            return null;
        }

        @Override
        public Expr parameter(Expression.Parameter marker) {
            throw SqlError.unsupported("parameters");
        }

        @Override
        public ZoneId zone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Instant now() {
            return Instant.EPOCH;
        }

        @Override
        public String currentCatalog() {
            return "main";
        }

        @Override
        public String currentSchema() {
            return "default";
        }

        @Override
        public String currentUser() {
            return "ana";
        }

        @Override
        public List<String> currentGroups() {
            return List.of("users");
        }

        @Override
        public Object evaluate(Expr constant) {
            throw SqlError.unsupported("computed constants");
        }
    }
}
