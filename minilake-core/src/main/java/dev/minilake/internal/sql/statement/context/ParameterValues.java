package dev.minilake.internal.sql.statement.context;

import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.error.SqlError;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.session.Parameter;
import dev.minilake.internal.sql.types.Coercion;
import dev.minilake.internal.sql.types.ValueCasts;
import dev.minilake.internal.sql.value.Types;
import dev.minilake.sql.DataType;
import java.math.BigDecimal;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Makes constants of the values bound to a statement. */
final class ParameterValues {
    private ParameterValues() {}

    static Expr.Literal literal(Parameter parameter, Expression.Parameter marker, ZoneId zone) {
        String typeText = parameter.castTo();
        Object value = parameter.value();
        if (typeText == null) {
            return new Expr.Literal(value, parameter.type());
        }
        String name = marker.name() == null ? "?" + marker.ordinal() : marker.name();
        try {
            DataType type = Types.plain(type(typeText, value));
            if (value == null) {
                return Exprs.nullOf(type);
            } else if (!Coercion.isCastable(parameter.type(), type)) {
                throw SqlError.of("DATATYPE_MISMATCH", "%s cannot be cast to %s.", parameter.type(), type);
            }
            return Exprs.literal(new ValueCasts(zone, false).cast(value, parameter.type(), type), type);
        } catch (SqlError e) {
            throw SqlError.of(
                    "INVALID_PARAMETER_MARKER_VALUE.INVALID_VALUE_FOR_DATA_TYPE",
                    "The value of the parameter %s is not a valid %s: %s",
                    name,
                    typeText,
                    e.detail());
        }
    }

    /** Drivers send a bare DECIMAL for any decimal; as DECIMAL(10,0) it would lose its fraction. */
    private static DataType type(String text, @Nullable Object value) {
        if ("DECIMAL".equalsIgnoreCase(text.strip())
                && value instanceof String digits
                && digits.matches("[+-]?\\d{1,38}(\\.\\d{1,38})?")) {
            BigDecimal number = new BigDecimal(digits);
            int precision = Math.max(number.precision(), number.scale());
            if (precision <= DataType.MAX_PRECISION) {
                return DataType.decimal(precision, number.scale());
            }
        }
        return SqlParser.dataType(text);
    }
}
