package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.sql.function.Argument;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks among the columns that earlier steps of a DataFrame have left out, the latest first. */
record LeftOut(Names names) implements Names.Lookup {
    static Names reachingBack(Surroundings context, Scope scope) {
        Names names = Names.of(context, scope);
        return names.with(Names.Lookup.NONE, new LeftOut(names));
    }

    @Override
    public @Nullable Argument find(List<String> name) {
        for (Scope scope : names.scope().andEarlier()) {
            Scope.Match match = scope.find(name);
            if (match != null) {
                return names.fields(match.entry().column(), name, match.parts());
            }
        }
        return null;
    }
}
