package dev.minilake.internal.statement.settings;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.sql.analyzer.Scope;
import dev.minilake.internal.sql.ast.DataStatement;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.SessionStatement;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.types.Assignment;
import dev.minilake.internal.sql.types.Casts;
import dev.minilake.internal.sql.types.ValueCasts;
import dev.minilake.internal.statement.context.Locals;
import dev.minilake.internal.statement.context.Lookup;
import dev.minilake.internal.statement.context.SessionState.Variable;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.dml.RowBuilder;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** DECLARE, SET and DROP of the variables of a session or a script. */
public final class Variables {
    private final StatementContext context;

    public Variables(StatementContext context) {
        this.context = context;
    }

    void declare(SessionStatement.DeclareVariable declare) {
        Map<String, Variable> declared = define(declare, this::key);
        for (String key : declared.keySet()) {
            if (!declare.orReplace() && context.state().variables().containsKey(key)) {
                throw exists(shown(key));
            }
        }
        declared.forEach(this::store);
    }

    /** Declares variables in the current block of a script. */
    public void declareLocal(SessionStatement.DeclareVariable declare) {
        define(declare, this::localKey).forEach((key, variable) -> declareLocal(context.locals(), key, variable));
    }

    public static void declareLocal(Locals block, String name, Variable variable) {
        if (!block.declare(ObjectName.fold(name), variable)) {
            throw exists(SqlError.quote(name));
        }
    }

    private Map<String, Variable> define(SessionStatement.DeclareVariable declare, Function<Name, String> keys) {
        Expression initial =
                declare.defaultValue() == null ? null : declare.defaultValue().tree();
        Expr value = initial(initial);
        if (value.contains(Expr.Subquery.class)) {
            throw SqlError.of(
                    "INVALID_DEFAULT_VALUE.SUBQUERY_EXPRESSION",
                    "The DEFAULT of a variable cannot hold a subquery. Declare the variable, and then SET it.");
        }
        DataType type = declare.type() == null ? value.type() : declare.type();
        Map<String, Variable> declared = new LinkedHashMap<>();
        for (Name name : declare.names()) {
            String key = keys.apply(name);
            if (declared.put(key, new Variable(compute(value, type, key), type, initial)) != null) {
                throw SqlError.of(
                        "DUPLICATE_VARIABLE_NAME_INSIDE_DECLARE",
                        "The variable %s is declared twice.",
                        SqlError.quote(key));
            }
        }
        return declared;
    }

    private static SqlError exists(String shown) {
        return SqlError.of(
                "VARIABLE_ALREADY_EXISTS",
                "Cannot create the variable %s because it already exists. Choose a different name, or drop or"
                        + " replace the existing variable.",
                shown);
    }

    void set(List<DataStatement.Assignment> assignments) {
        List<Expr> values = new ArrayList<>();
        for (DataStatement.Assignment assignment : assignments) {
            values.add(
                    RowBuilder.isDefault(assignment.value())
                            ? initial(require(assignment.column()).initial())
                            : context.analyzer().expression(assignment.value(), Scope.EMPTY));
        }
        assign(assignments.stream().map(DataStatement.Assignment::column).toList(), values);
    }

    /** Takes the only row of {@code rows}, or NULLs if there is none. */
    public void setFrom(List<Name> names, Cursor rows) {
        List<Expr> values = new ArrayList<>();
        try (rows) {
            if (rows.columns().size() != names.size()) {
                throw SqlError.of(
                        "ASSIGNMENT_ARITY_MISMATCH",
                        "The number of columns or variables assigned or aliased: %d does not match the number of source"
                                + " expressions: %d.",
                        names.size(),
                        rows.columns().size());
            }
            Object[] row = rows.next();
            if (row != null && rows.next() != null) {
                throw SqlError.of(
                        "ROW_SUBQUERY_TOO_MANY_ROWS", "More than one row returned by a subquery used as a row.");
            }
            for (Field column : rows.columns()) {
                values.add(new Expr.Literal(row == null ? null : row[values.size()], column.type()));
            }
        }
        assign(names, values);
    }

    void drop(Name name, boolean ifExists) {
        String key = key(name);
        if (!ifExists && !context.state().variables().containsKey(key)) {
            throw SqlError.of("VARIABLE_NOT_FOUND", "The variable %s cannot be found.", shown(key));
        }
        context.changeSession(state -> state.withVariable(key, null));
    }

    /** Sets all of the variables, or none. */
    public void assign(List<Name> names, List<? extends Expr> values) {
        changes(names, values).forEach(Runnable::run);
    }

    /** Fails as {@link #assign} would, and sets nothing. */
    public void check(List<Name> names, List<? extends Expr> values) {
        changes(names, values);
    }

    private List<Runnable> changes(List<Name> names, List<? extends Expr> values) {
        Set<Object> targets = new HashSet<>();
        List<Runnable> changes = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            Variable old = require(names.get(i));
            Locals.Slot local = local(names.get(i));
            String key = local == null ? key(names.get(i)) : local.name();
            if (!targets.add(local == null ? key : local)) {
                throw SqlError.of(
                        "DUPLICATE_ASSIGNMENTS",
                        "The variable %s appears more than once as a target.",
                        SqlError.quote(key));
            }
            Variable changed = new Variable(compute(values.get(i), old.type(), key), old.type(), old.initial());
            changes.add(local == null ? () -> store(key, changed) : () -> local.set(changed));
        }
        return changes;
    }

    private void store(String key, Variable variable) {
        context.changeSession(state -> state.withVariable(key, variable));
    }

    private Expr initial(@Nullable Expression initial) {
        return initial == null
                ? Exprs.nullOf(DataType.VOID)
                : context.analyzer().expression(initial, Scope.EMPTY);
    }

    /** A value as a variable holds it: after any cast, and with the length of a VARCHAR checked. */
    public Expr.Literal compute(Expr value, DataType type, String name) {
        DataType plain = Types.plain(type);
        Expr cast = value.type().equals(plain)
                ? value
                : Casts.explicit(value, plain, new ValueCasts(context.zone(), false));
        return new Expr.Literal(
                context.evaluator()
                        .evaluate(Assignment.to(cast, type, name, context.zone()))
                        .value(),
                plain);
    }

    private Locals.@Nullable Slot local(Name name) {
        return context.locals().find(context.analyzer().name(name));
    }

    private String localKey(Name name) {
        List<String> parts = context.analyzer().name(name);
        if (parts.size() > 1) {
            throw SqlError.of(
                    "INVALID_VARIABLE_DECLARATION.QUALIFIED_LOCAL_VARIABLE",
                    "The local variable %s must be declared without a qualifier.",
                    SqlError.quote(parts));
        }
        return ObjectName.fold(parts.get(0));
    }

    /** The local variable of that name, or else the session's. */
    public Variable require(Name name) {
        Locals.Slot local = local(name);
        Variable variable =
                local != null ? local.get() : context.state().variables().get(key(name));
        if (variable == null) {
            throw SqlError.of(
                            "UNRESOLVED_VARIABLE",
                            "Cannot resolve variable %s on search path `SYSTEM`.`SESSION`.",
                            SqlError.quote(key(name)))
                    .at(name.position());
        }
        return variable;
    }

    private String key(Name name) {
        List<String> parts = context.analyzer().name(name);
        String key = Lookup.variableName(parts);
        if (key == null) {
            throw SqlError.of(
                    "UNRESOLVED_VARIABLE",
                    "Variables are in `SYSTEM`.`SESSION`, and %s is not.",
                    SqlError.quote(parts));
        }
        return key;
    }

    private static String shown(String key) {
        return "`system`.`session`." + SqlError.quote(key);
    }
}
