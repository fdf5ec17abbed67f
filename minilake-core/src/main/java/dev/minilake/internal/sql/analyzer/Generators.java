package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.FieldMetadata;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.sql.DataType.Field;
import java.util.List;

/** Turns a generator into rows. */
final class Generators {
    private Generators() {}

    /** The input with a row for each generated one, which is in the column {@code row}. */
    static Plan unnest(Plan input, Expr.Generator generator, Expr.Column row) {
        return Plan.extend(
                input,
                List.of(new Plan.Computed(
                        row, new Expr.Call(Operator.UNNEST, List.of(generator.rows()), row.typing()))));
    }

    /** The input joined with the generator's columns, which are the scope's only ones. */
    static From apply(
            Surroundings context, Plan input, Expr.Generator generator, List<String> qualifier, List<String> aliases) {
        Expr.Column row = context.newColumn(generator.typing());
        List<Plan.Computed> fields =
                Exprs.fields(row).stream().map(context::computed).toList();
        for (int i = 0; i < fields.size(); i++) {
            context.analysis()
                    .lineage
                    .describe(
                            fields.get(i).column(),
                            FieldMetadata.of(generator.type().fields().get(i)));
        }
        Scope scope = Scope.of(
                qualifier,
                names(generator, aliases),
                fields.stream().map(Plan.Computed::column).toList());
        return new From(Plan.extend(unnest(input, generator, row), fields), scope);
    }

    static List<String> names(Expr.Generator generator, List<String> aliases) {
        List<String> own = generator.type().fields().stream().map(Field::name).toList();
        if (!aliases.isEmpty() && aliases.size() != own.size()) {
            throw SqlError.of(
                    "UDTF_ALIAS_NUMBER_MISMATCH",
                    "The generator gives %d columns, but the aliases are %s.",
                    own.size(),
                    aliases);
        }
        return aliases.isEmpty() ? own : aliases;
    }
}
