package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.function.all.Builtins;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.plan.Typing;
import dev.minilake.internal.sql.types.Casts;
import dev.minilake.internal.sql.types.Collations;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a piece of syntax stands.
 *
 * @param commonTables the visible names of WITH clauses, in lower case
 * @param outer the query that encloses this one, if its columns are visible
 */
record Surroundings(
        Analysis analysis,
        Environment environment,
        Map<String, Supplier<AnalyzedQuery>> commonTables,
        @Nullable Outer outer) {
    Surroundings inside(Outer enclosing) {
        return new Surroundings(analysis, environment, commonTables, enclosing);
    }

    /** For the text of a view or a function, which sees nothing of the statement that uses it. */
    Surroundings in(Environment home) {
        return new Surroundings(analysis, home, Map.of(), null);
    }

    Surroundings withTable(String name, Supplier<AnalyzedQuery> reference) {
        Map<String, Supplier<AnalyzedQuery>> tables = new HashMap<>(commonTables);
        tables.put(name.toLowerCase(Locale.ROOT), reference);
        return new Surroundings(analysis, environment, tables, outer);
    }

    Expr.Column newColumn(Typing declared) {
        Expr.Column column =
                new Expr.Column(analysis.newId(), new Typing(Types.inQueries(declared.type()), declared.nullable()));
        analysis.chars.declare(column, declared.type());
        return column;
    }

    List<Expr.Column> newColumns(List<Typing> declared) {
        return declared.stream().map(this::newColumn).toList();
    }

    Plan.Computed computed(Expr expr) {
        return new Plan.Computed(newColumn(analysis.chars.declared(expr)), expr);
    }

    /** A projection of new columns. */
    Plan project(Plan input, List<? extends Expr> exprs) {
        return new Plan.Project(input, exprs.stream().map(this::computed).toList());
    }

    Plan tidy(Plan written) {
        return analysis.local.replace(written, Projections.tidy(written));
    }

    /** The plan with its columns cast to these types. */
    Plan castAll(Plan plan, List<DataType> types) {
        List<Expr> cast = new ArrayList<>();
        plan.output().forEach(column -> cast.add(cast(column, types.get(cast.size()))));
        return cast.equals(plan.output()) ? plan : project(plan, cast);
    }

    Expr cast(Expr value, DataType type) {
        return Collations.declared(Casts.cast(value, type, environment.zone()), type);
    }

    Argument call(String function, Argument... arguments) {
        return Builtins.ALL.call(function, analysis.chars.pad(function, List.of(arguments)), environment);
    }

    Expr invoke(String function, Expr... args) {
        return call(function, Arrays.stream(args).map(Argument::of).toArray(Argument[]::new))
                .expr();
    }

    Expressions expressions(Scope scope) {
        return new Expressions(this, Names.of(this, scope));
    }

    /** The value of an expression that reads no column, or null if it does, or differs from row to row. */
    Expr.@Nullable Literal constant(Expr expr) {
        if (expr instanceof Expr.Literal literal) {
            return literal;
        }
        return Exprs.isConstant(expr) ? new Expr.Literal(environment.evaluate(expr), expr.type()) : null;
    }

    /** The parts of a name, computed if it is {@code IDENTIFIER(...)}. */
    List<String> name(Name name) {
        Expression computed = name.expression();
        if (computed == null) {
            return name.parts();
        }
        Expr.Literal text = constant(expressions(Scope.EMPTY).resolve(computed).expr());
        if (text == null || !(text.value() instanceof String value)) {
            String fault = text == null ? "NOT_CONSTANT" : Types.isString(text.type()) ? "NULL" : "WRONG_TYPE";
            throw SqlError.of("NOT_A_CONSTANT_STRING." + fault, "IDENTIFIER needs a constant STRING that is not NULL.")
                    .at(name.position());
        }
        return elsewhere(() -> SqlParser.name(value));
    }

    /** Works on text that is not the statement's, so that its errors do not point into it. */
    static <T> T elsewhere(Supplier<T> work) {
        try {
            return work.get();
        } catch (SqlError e) {
            throw e.unplaced();
        }
    }
}
