package dev.minilake.internal.sql.function;

import dev.minilake.Doc;
import dev.minilake.internal.base.value.FieldMetadata;
import dev.minilake.internal.base.value.ValueText;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Typing;
import dev.minilake.sql.DataType;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A resolved expression with what Spark remembers of its spelling.
 *
 * @param text how it appears inside the name of a result column
 * @param name its alias, or the column or field that it is
 * @param written whether it is a literal in the user's text, rather than folded to one
 * @param lambda for a lambda, which has no {@code expr} until the function gives its parameters types
 * @param metadata what a column or a struct's field that is made of it gets; null where {@code expr} decides
 */
public record Argument(
        Expr expr,
        String text,
        @Nullable String name,
        boolean written,
        @Nullable OpenLambda lambda,
        @Nullable Doc metadata) {
    /** A lambda whose body is not resolved yet. */
    public interface OpenLambda {
        int arity();

        /** The {@link Expr.Lambda} for parameters of these types. */
        Argument bind(List<Typing> parameterTypes);
    }

    /** Spark repeats the operand of a CASE for each branch, so a name could grow without bounds. */
    private static final int LONGEST_TEXT = 10_000;

    public Argument {
        text = text.length() > LONGEST_TEXT
                ? text.substring(0, text.offsetByCodePoints(LONGEST_TEXT - 5, 1)) + "..."
                : text;
    }

    public Argument(Expr expr, String text, @Nullable String name, boolean written, @Nullable OpenLambda lambda) {
        this(expr, text, name, written, lambda, null);
    }

    public Argument(Expr expr, String text) {
        this(expr, text, null, false, null);
    }

    /** An argument that no user wrote. */
    public static Argument of(Expr expr) {
        return expr instanceof Expr.Literal literal
                ? new Argument(expr, ValueText.inColumnName(literal.value(), literal.type(), ZoneOffset.UTC))
                : new Argument(expr, "?");
    }

    public DataType type() {
        return expr.type();
    }

    /** The name of a result column that is just this expression. */
    public String columnName() {
        return name == null ? text : name;
    }

    public Argument with(Expr other) {
        return new Argument(other, text, name, written && other.equals(expr), null);
    }

    public Argument described(@Nullable Doc other) {
        return new Argument(expr, text, name, written, lambda, other);
    }

    /** The field of a struct that holds this value. */
    public DataType.Field asField(String fieldName) {
        DataType.Field field = expr.typing().named(fieldName);
        return metadata == null ? field : FieldMetadata.on(field, metadata);
    }
}
