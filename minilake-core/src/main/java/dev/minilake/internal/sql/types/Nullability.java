package dev.minilake.internal.sql.types;

import dev.minilake.internal.base.value.Decimals;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.plan.Typing;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import dev.minilake.sql.DataType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Spark's rules for which values, and which parts of nested values, can be NULL. */
public final class Nullability {
    private Nullability() {}

    /** What a cast gives. Spark reckons with NULL wherever a cast could give it with ANSI mode off. */
    public static Typing ofCast(Typing from, DataType to, boolean lenient) {
        boolean loses = lenient ? !alwaysConverts(from.type(), to) : mayGiveNull(from.type(), to);
        if (Types.isVoid(from.type())) {
            // It has no parts, so those of the values beside it decide.
            return new Typing(Types.merged(to, Types.plain(to), (left, right) -> false), from.nullable());
        } else if (from.type().kind() != to.kind() || !Types.isNested(to)) {
            return new Typing(to, from.nullable() || loses);
        }
        List<Field> sources = Types.parts(from.type());
        List<Field> parts = new ArrayList<>();
        for (Field target : Types.parts(to)) {
            Field source = sources.get(parts.size());
            Typing part = ofCast(Typing.of(source), target.type(), lenient);
            parts.add(target.withType(part.type()).withNullable(part.nullable()));
        }
        return new Typing(Types.withParts(to, parts), from.nullable() || loses);
    }

    private static boolean mayGiveNull(DataType from, DataType to) {
        if (Types.isVoid(from) || from.equals(to)) {
            return false;
        } else if (from.kind() == Kind.VARIANT) {
            return true;
        } else if (Types.isString(from)) {
            return to.kind() != Kind.BINARY && !Types.isString(to);
        } else if (Types.isString(to)) {
            return false;
        } else if (from.kind() == Kind.DATE || to.kind() == Kind.DATE) {
            return from.kind() != Kind.TIMESTAMP && to.kind() != Kind.TIMESTAMP;
        } else if (Types.isDecimal(to)) {
            return !holdsEvery(from, to);
        }
        return Types.isFloating(from)
                ? to.kind() == Kind.TIMESTAMP || Types.isIntegral(to)
                : Types.isIntegral(to)
                        && (Types.isDecimal(from) || (from.kind() == Kind.TIMESTAMP && to.kind() != Kind.BIGINT));
    }

    private static boolean holdsEvery(DataType from, DataType decimal) {
        return from.kind() == Kind.BOOLEAN
                ? Decimals.wholeDigits(decimal) > 0
                : Types.isNumeric(from) && Casts.alwaysFits(from, decimal);
    }

    /** Spark's up-casts. */
    private static boolean alwaysConverts(DataType from, DataType to) {
        if (Types.isVoid(from) || from.equals(to)) {
            return true;
        } else if (Types.isNested(from)) {
            return Coercion.childrenMatch(from, to, Nullability::alwaysConverts);
        } else if (Types.isDecimal(from) && Types.isNumeric(to)) {
            return !Types.isFloating(to) && isWider(Decimals.forType(to), from);
        } else if (Types.isNumeric(from) && Types.isNumeric(to)) {
            return Types.isDecimal(to)
                    ? Types.isIntegral(from) && isWider(to, Decimals.forType(from))
                    : from.kind().compareTo(to.kind()) < 0;
        }
        return Types.isString(to)
                || (Types.isString(from) && to.kind() == Kind.BINARY)
                || (Types.isDateTime(from) && Types.isTimestamp(to))
                || (Types.isAnsiInterval(from) && from.kind() == to.kind())
                || (from.kind() == Kind.TIMESTAMP && to.kind() == Kind.BIGINT)
                || (from.kind() == Kind.BIGINT && to.kind() == Kind.TIMESTAMP);
    }

    private static boolean isWider(DataType wide, DataType narrow) {
        return wide.scale() >= narrow.scale() && Decimals.wholeDigits(wide) >= Decimals.wholeDigits(narrow);
    }

    /** Whether a part that can be NULL in {@code from} must not be in {@code to}. */
    public static boolean forbidsNull(DataType from, DataType to) {
        List<Field> sources = Types.parts(from);
        List<Field> targets = Types.parts(to);
        return from.kind() == to.kind()
                && sources.size() == targets.size()
                && IntStream.range(0, sources.size())
                        .anyMatch(i -> (sources.get(i).nullable()
                                        && !targets.get(i).nullable())
                                || forbidsNull(
                                        sources.get(i).type(), targets.get(i).type()));
    }
}
