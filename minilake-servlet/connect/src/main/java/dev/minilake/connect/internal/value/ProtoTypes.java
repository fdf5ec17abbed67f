package dev.minilake.connect.internal.value;

import dev.minilake.Doc;
import dev.minilake.connect.proto.Types;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.FieldMetadata;
import dev.minilake.internal.catalog.TypeJson;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.sql.DataType;
import java.util.List;

/** Types, to and from the protocol. */
public final class ProtoTypes {
    private static final int FIRST_DAY_UNIT = DataType.IntervalUnit.DAY.ordinal();

    private ProtoTypes() {}

    /** A type in Spark's JSON or in SQL, where a list of columns is a struct. */
    public static DataType parse(String text) {
        return isJson(text) ? TypeJson.read(Doc.parse("{\"type\":" + text + "}").get("type")) : SqlParser.schema(text);
    }

    private static boolean isJson(String text) {
        return text.stripLeading().startsWith("{") || text.stripLeading().startsWith("\"");
    }

    public static DataType read(Types.DataType type) {
        return switch (type.getKindCase()) {
            case NULL -> DataType.VOID;
            case BINARY -> DataType.BINARY;
            case BOOLEAN -> DataType.BOOLEAN;
            case BYTE -> DataType.TINYINT;
            case SHORT -> DataType.SMALLINT;
            case INTEGER -> DataType.INT;
            case LONG -> DataType.BIGINT;
            case FLOAT -> DataType.FLOAT;
            case DOUBLE -> DataType.DOUBLE;
            case DATE -> DataType.DATE;
            case TIMESTAMP -> DataType.TIMESTAMP;
            case TIMESTAMP_NTZ -> DataType.TIMESTAMP_NTZ;
            case CALENDAR_INTERVAL -> DataType.CALENDAR_INTERVAL;
            case VARIANT -> DataType.VARIANT;

            case DECIMAL ->
                DataType.decimal(
                        type.getDecimal().hasPrecision() ? type.getDecimal().getPrecision() : 10,
                        type.getDecimal().getScale());
            case STRING ->
                type.getString().getCollation().isEmpty()
                                || DataType.DEFAULT_COLLATION.equals(
                                        type.getString().getCollation())
                        ? DataType.STRING
                        : SqlParser.dataType("STRING COLLATE "
                                + SqlError.quote(type.getString().getCollation()));
            case CHAR -> DataType.character(type.getChar().getLength());
            case VAR_CHAR -> DataType.varchar(type.getVarChar().getLength());
            case YEAR_MONTH_INTERVAL -> {
                Types.DataType.YearMonthInterval units = type.getYearMonthInterval();
                yield interval(
                        units.getStartField(),
                        units.hasEndField() ? units.getEndField() : units.hasStartField() ? units.getStartField() : 1);
            }
            case DAY_TIME_INTERVAL -> {
                Types.DataType.DayTimeInterval units = type.getDayTimeInterval();
                yield interval(
                        FIRST_DAY_UNIT + units.getStartField(),
                        FIRST_DAY_UNIT
                                + (units.hasEndField()
                                        ? units.getEndField()
                                        : units.hasStartField() ? units.getStartField() : 3));
            }
            case ARRAY ->
                DataType.array(
                        read(type.getArray().getElementType()), type.getArray().getContainsNull());
            case MAP ->
                DataType.map(
                        read(type.getMap().getKeyType()),
                        read(type.getMap().getValueType()),
                        type.getMap().getValueContainsNull());
            case STRUCT ->
                DataType.struct(type.getStruct().getFieldsList().stream()
                        .map(ProtoTypes::read)
                        .toList());
            case UDT -> throw SqlError.unsupported("user-defined types");
            case UNPARSED -> parse(type.getUnparsed().getDataTypeString());
            default -> throw SqlError.unsupported("the type " + type.getKindCase());
        };
    }

    private static DataType interval(int start, int end) {
        return DataType.interval(DataType.IntervalUnit.values()[start], DataType.IntervalUnit.values()[end]);
    }

    private static DataType.Field read(Types.DataType.StructField field) {
        return FieldMetadata.on(
                new DataType.Field(field.getName(), read(field.getDataType()), field.getNullable(), null),
                field.getMetadata().isEmpty() ? Doc.EMPTY : Doc.parse(field.getMetadata()));
    }

    private static Types.DataType schema(List<DataType.Field> columns) {
        Types.DataType.Struct.Builder struct = Types.DataType.Struct.newBuilder();
        for (DataType.Field column : columns) {
            Doc facts = FieldMetadata.of(column);
            Types.DataType.StructField.Builder field = Types.DataType.StructField.newBuilder()
                    .setName(column.name())
                    .setDataType(write(column.type()))
                    .setNullable(column.nullable());
            struct.addFields(facts.isEmpty() ? field : field.setMetadata(facts.toJson()));
        }
        return Types.DataType.newBuilder().setStruct(struct).build();
    }

    public static Types.DataType write(DataType type) {
        Types.DataType.Builder out = Types.DataType.newBuilder();
        return (switch (type.kind()) {
                    case VOID -> out.setNull(Types.DataType.NULL.getDefaultInstance());
                    case BINARY -> out.setBinary(Types.DataType.Binary.getDefaultInstance());
                    case BOOLEAN -> out.setBoolean(Types.DataType.Boolean.getDefaultInstance());
                    case TINYINT -> out.setByte(Types.DataType.Byte.getDefaultInstance());
                    case SMALLINT -> out.setShort(Types.DataType.Short.getDefaultInstance());
                    case INT -> out.setInteger(Types.DataType.Integer.getDefaultInstance());
                    case BIGINT -> out.setLong(Types.DataType.Long.getDefaultInstance());
                    case FLOAT -> out.setFloat(Types.DataType.Float.getDefaultInstance());
                    case DOUBLE -> out.setDouble(Types.DataType.Double.getDefaultInstance());
                    case DATE -> out.setDate(Types.DataType.Date.getDefaultInstance());
                    case TIMESTAMP -> out.setTimestamp(Types.DataType.Timestamp.getDefaultInstance());
                    case TIMESTAMP_NTZ -> out.setTimestampNtz(Types.DataType.TimestampNTZ.getDefaultInstance());
                    case CALENDAR_INTERVAL ->
                        out.setCalendarInterval(Types.DataType.CalendarInterval.getDefaultInstance());
                    case VARIANT -> out.setVariant(Types.DataType.Variant.getDefaultInstance());

                    case DECIMAL ->
                        out.setDecimal(Types.DataType.Decimal.newBuilder()
                                .setPrecision(type.precision())
                                .setScale(type.scale()));
                    case STRING ->
                        out.setString(Types.DataType.String.newBuilder().setCollation(type.collation()));
                    case CHAR -> out.setChar(Types.DataType.Char.newBuilder().setLength(type.length()));
                    case VARCHAR ->
                        out.setVarChar(Types.DataType.VarChar.newBuilder().setLength(type.length()));
                    case YEAR_MONTH_INTERVAL ->
                        out.setYearMonthInterval(Types.DataType.YearMonthInterval.newBuilder()
                                .setStartField(type.startUnit().ordinal())
                                .setEndField(type.endUnit().ordinal()));
                    case DAY_TIME_INTERVAL ->
                        out.setDayTimeInterval(Types.DataType.DayTimeInterval.newBuilder()
                                .setStartField(type.startUnit().ordinal() - FIRST_DAY_UNIT)
                                .setEndField(type.endUnit().ordinal() - FIRST_DAY_UNIT));
                    case ARRAY ->
                        out.setArray(Types.DataType.Array.newBuilder()
                                .setElementType(write(type.elementType()))
                                .setContainsNull(type.containsNull()));
                    case MAP ->
                        out.setMap(Types.DataType.Map.newBuilder()
                                .setKeyType(write(type.keyType()))
                                .setValueType(write(type.valueType()))
                                .setValueContainsNull(type.containsNull()));
                    case STRUCT -> out.mergeFrom(schema(type.fields()));
                })
                .build();
    }
}
