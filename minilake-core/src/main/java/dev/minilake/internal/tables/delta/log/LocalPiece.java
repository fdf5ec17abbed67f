package dev.minilake.internal.tables.delta.log;

import dev.minilake.Doc;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.tables.parquet.SchemaField;
import dev.minilake.sql.DataType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a small data file as Java's values, which small queries read without DuckDB.
 *
 * @param weight how much of the heap they take, in cells
 */
public record LocalPiece(List<SchemaField> fields, List<@Nullable Object[]> rows, Piece.Writer writer, long weight) {
    private static final int DEEPEST = 8;

    /** Whether DuckDB is sure to take such values later. It refuses constants that nest very deeply. */
    public static boolean canHold(List<DataType> types) {
        return nestWithin(types, DEEPEST);
    }

    private static boolean nestWithin(List<DataType> types, int levels) {
        for (DataType type : types) {
            if (Types.isNested(type) && (levels == 0 || !nestWithin(Types.children(type), levels - 1))) {
                return false;
            }
        }
        return true;
    }

    public static LocalPiece of(List<SchemaField> fields, List<@Nullable Object[]> rows, Piece.Writer writer) {
        long weight = 0;
        for (@Nullable Object[] row : rows) {
            weight += Values.size(Arrays.asList(row));
        }
        return new LocalPiece(fields, rows, writer, weight);
    }

    /** A query of the rows. Its columns have the ids, and so the names, {@code c0} and so on. */
    public String query(Operation operation) {
        return operation.runner().sql(new Plan.Values(cells(List.of()), columns()));
    }

    /** A query of the rows of pieces with the same fields, each followed by the number of its piece. */
    static String numbered(Operation operation, List<LocalPiece> pieces, int first) {
        List<List<Expr>> rows = new ArrayList<>();
        for (int i = 0; i < pieces.size(); i++) {
            rows.addAll(pieces.get(i).cells(List.of(Exprs.literal(first + i))));
        }
        List<Expr.Column> columns = pieces.get(0).columns();
        columns.add(new Expr.Column(columns.size(), DataType.INT));
        return operation.runner().sql(new Plan.Values(rows, columns));
    }

    Doc write(Operation operation, Path file) {
        return writer.write(operation, "(" + query(operation) + ")", file);
    }

    private List<Expr.Column> columns() {
        List<Expr.Column> columns = new ArrayList<>();
        fields.forEach(field -> columns.add(new Expr.Column(columns.size(), field.type())));
        return columns;
    }

    private List<List<Expr>> cells(List<Expr> more) {
        List<List<Expr>> all = new ArrayList<>();
        for (@Nullable Object[] row : rows) {
            List<Expr> cells = new ArrayList<>();
            fields.forEach(field -> cells.add(new Expr.Literal(row[cells.size()], field.type())));
            cells.addAll(more);
            all.add(cells);
        }
        return all;
    }
}
