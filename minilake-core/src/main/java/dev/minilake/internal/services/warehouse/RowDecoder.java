package dev.minilake.internal.services.warehouse;

import dev.minilake.sql.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what {@link RowEncoder} wrote. Variants and calendar intervals come back as their text. */
final class RowDecoder {
    private final byte[] bytes;
    private int position;

    RowDecoder(byte[] bytes) {
        this.bytes = bytes;
    }

    List<@Nullable Object> readRow(List<DataType.Field> fields) {
        List<@Nullable Object> row = new ArrayList<>(fields.size());
        for (DataType.Field field : fields) {
            row.add(read(field.type()));
        }
        return row;
    }

    private @Nullable Object read(DataType type) {
        return readPresence() ? readPresent(type) : null;
    }

    /** False for NULL, after which the next value follows. */
    boolean readPresence() {
        return readLong() != 0;
    }

    Object readPresent(DataType type) {
        return switch (type.kind()) {
            case VOID -> throw new IllegalStateException("A VOID is always NULL.");
            case BOOLEAN -> readLong() != 0;
            case TINYINT -> (byte) readLong();
            case SMALLINT -> (short) readLong();
            case INT -> (int) readLong();
            case BIGINT -> readLong();
            case FLOAT -> Float.intBitsToFloat((int) readLong());
            case DOUBLE -> Double.longBitsToDouble(readLong());
            case DECIMAL -> {
                int scale = (int) readLong();
                yield new BigDecimal(new BigInteger(readBytes()), scale);
            }
            case STRING, CHAR, VARCHAR, VARIANT, CALENDAR_INTERVAL -> new String(readBytes(), StandardCharsets.UTF_8);
            case BINARY -> readBytes();
            case DATE -> LocalDate.ofEpochDay(readLong());
            case TIMESTAMP -> readInstant();
            case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(readInstant(), ZoneOffset.UTC);
            case YEAR_MONTH_INTERVAL -> Period.ofMonths((int) readLong()).normalized();
            case DAY_TIME_INTERVAL -> Duration.ofSeconds(readLong(), readLong());
            case ARRAY -> readArray(type.elementType());
            case MAP -> readMap(type);
            case STRUCT -> readRow(type.fields());
        };
    }

    private List<@Nullable Object> readArray(DataType elementType) {
        List<@Nullable Object> elements = new ArrayList<>();
        for (long left = readLong(); left > 0; left--) {
            elements.add(read(elementType));
        }
        return elements;
    }

    private Map<@Nullable Object, @Nullable Object> readMap(DataType type) {
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (long left = readLong(); left > 0; left--) {
            entries.put(read(type.keyType()), read(type.valueType()));
        }
        return entries;
    }

    private Instant readInstant() {
        return Instant.ofEpochSecond(readLong(), readLong());
    }

    byte[] readBytes() {
        int length = (int) readLong();
        position += length;
        return Arrays.copyOfRange(bytes, position - length, position);
    }

    long readLong() {
        long zigzag = 0;
        int shift = 0;
        byte next;
        do {
            next = bytes[position++];
            zigzag |= (next & 0x7FL) << shift;
            shift += 7;
        } while (next < 0);
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }
}
