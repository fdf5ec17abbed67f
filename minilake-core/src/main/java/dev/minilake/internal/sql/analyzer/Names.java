package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.sql.ast.Window;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How names are looked up in one clause.
 *
 * @param first tried before the columns: the select list, for ORDER BY
 * @param last tried after the columns: earlier aliases, or a function's parameters
 * @param variables the parameters of enclosing lambdas, innermost first
 * @param windows the WINDOW clause
 * @param select where the enclosing SELECT computes things, if it may aggregate here
 * @param starless the name of the clause, if it is one in which Spark expands no star
 */
record Names(
        Surroundings context,
        Scope scope,
        Lookup first,
        Lookup last,
        List<Map.Entry<String, Expr.Variable>> variables,
        Map<String, Window> windows,
        @Nullable SelectPlan select,
        @Nullable String starless) {
    private static final Set<String> BARE_FUNCTIONS =
            Set.of("current_date", "current_timestamp", "current_user", "user", "session_user", "grouping__id");

    /** Finds what a dotted name stands for. */
    @FunctionalInterface
    interface Lookup {
        Lookup NONE = name -> null;

        @Nullable
        Argument find(List<String> name);

        /** This lookup, for the arguments of an aggregate or a window. */
        default Lookup inside(boolean window) {
            return this;
        }
    }

    /** A lookup that aggregates and windows replace by another. */
    record Switching(Lookup outside, Lookup inAggregate, Lookup inWindow) implements Lookup {
        @Override
        public @Nullable Argument find(List<String> name) {
            return outside.find(name);
        }

        @Override
        public Lookup inside(boolean window) {
            return window ? inWindow : inAggregate;
        }
    }

    static Names of(Surroundings context, Scope scope) {
        return new Names(context, scope, Lookup.NONE, Lookup.NONE, List.of(), Map.of(), null, null);
    }

    Names with(Lookup before, Lookup after) {
        return new Names(context, scope, before, after, variables, windows, select, starless);
    }

    Names in(SelectPlan enclosing) {
        return new Names(context, scope, first, last, variables, windows, enclosing, starless);
    }

    Names withoutStars(String clause) {
        return new Names(context, scope, first, last, variables, windows, select, clause);
    }

    Names withVariables(List<Map.Entry<String, Expr.Variable>> inner) {
        return new Names(
                context,
                scope,
                first,
                last,
                Stream.concat(inner.stream(), variables.stream()).toList(),
                windows,
                select,
                starless);
    }

    /** For the arguments of an aggregate or a window. */
    Names inside(boolean window) {
        return with(first.inside(window), last.inside(window));
    }

    Argument resolve(List<String> name) {
        Argument found = find(name);
        if (found == null) {
            throw scope.unresolved(name);
        }
        return found;
    }

    @Nullable
    Argument find(List<String> name) {
        Argument found = findHere(name);
        Outer outer = context.outer();
        if (found == null && outer != null) {
            found = outer.find(name);
        }
        String head = name.get(0).toLowerCase(Locale.ROOT);
        if (found == null && name.size() == 1 && BARE_FUNCTIONS.contains(head)) {
            return context.call(head.replace("__", "_"));
        }
        for (int parts = Math.min(name.size(), 3); found == null && parts > 0; parts--) {
            Expr variable = context.environment().variable(name.subList(0, parts));
            found = variable == null ? null : fields(variable, name, parts);
        }
        return found;
    }

    /** Without looking at enclosing queries or the session. */
    @Nullable
    Argument findHere(List<String> name) {
        for (Map.Entry<String, Expr.Variable> variable : variables) {
            if (variable.getKey().equalsIgnoreCase(name.get(0))) {
                return fields(
                        new Argument(variable.getValue(), "namedlambdavariable()", name.get(0), false, null), name, 1);
            }
        }
        Argument found = first.find(name);
        if (found == null) {
            found = column(name);
        }
        return found != null ? found : last.find(name);
    }

    @Nullable
    Argument column(List<String> name) {
        Scope.Match match = scope.find(name);
        if (match == null) {
            return null;
        }
        MetricViews.refuseMeasure(context, match.entry());
        return fields(match.entry().column(), name, match.parts());
    }

    /** {@code base} is what the first {@code parts} of the name stand for; the rest are its fields. */
    Argument fields(Expr base, List<String> name, int parts) {
        String spelled = name.get(parts - 1);
        return fields(new Argument(base, spelled, spelled, false, null), name, parts);
    }

    Argument fields(Argument base, List<String> name, int parts) {
        Argument result = base;
        for (String field : name.subList(parts, name.size())) {
            result = FieldAccess.access(context, result, field);
        }
        return result;
    }

    /** The column of each row's partition. ORDER BY has none, since it may come after DISTINCT. */
    Expr.@Nullable Column partition() {
        return first == Lookup.NONE ? scope.partition() : null;
    }
}
