package dev.minilake.internal.services.warehouse;

import dev.minilake.sql.DataType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Packs values into bytes for {@link RowDecoder}. The bytes never outlive the process, so the layout may change. */
final class RowEncoder {
    private byte[] bytes = new byte[128];
    private int size;

    int size() {
        return size;
    }

    /** Forgets all but the first {@code length} bytes. */
    void truncate(int length) {
        size = length;
    }

    byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    void write(DataType type, @Nullable Object value) {
        writeLong(value == null || type.kind() == DataType.Kind.VOID ? 0 : 1);
        if (value == null) {
            return;
        }
        switch (type.kind()) {
            case VOID -> {}
            case BOOLEAN -> writeLong((Boolean) value ? 1 : 0);
            case TINYINT, SMALLINT, INT, BIGINT -> writeLong(((Number) value).longValue());
            case FLOAT -> writeLong(Float.floatToIntBits((Float) value));
            case DOUBLE -> writeLong(Double.doubleToLongBits((Double) value));
            case DECIMAL -> writeDecimal((BigDecimal) value);
            case STRING, CHAR, VARCHAR, VARIANT, CALENDAR_INTERVAL ->
                writeBytes(value.toString().getBytes(StandardCharsets.UTF_8));
            case BINARY -> writeBytes((byte[]) value);
            case DATE -> writeLong(((LocalDate) value).toEpochDay());
            case TIMESTAMP -> writeInstant((Instant) value);
            case TIMESTAMP_NTZ -> writeInstant(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case YEAR_MONTH_INTERVAL -> writeLong(((Period) value).toTotalMonths());
            case DAY_TIME_INTERVAL -> writeInstant(Instant.EPOCH.plus((Duration) value));
            case ARRAY -> {
                List<?> elements = (List<?>) value;
                writeLong(elements.size());
                elements.forEach(element -> write(type.elementType(), element));
            }
            case MAP -> {
                Map<?, ?> entries = (Map<?, ?>) value;
                writeLong(entries.size());
                entries.forEach((key, mapped) -> {
                    write(type.keyType(), key);
                    write(type.valueType(), mapped);
                });
            }
            case STRUCT -> writeRow(type.fields(), (List<?>) value);
        }
    }

    void writeRow(List<DataType.Field> fields, List<?> values) {
        for (int i = 0; i < fields.size(); i++) {
            write(fields.get(i).type(), values.get(i));
        }
    }

    private void writeDecimal(BigDecimal value) {
        writeLong(value.scale());
        writeBytes(value.unscaledValue().toByteArray());
    }

    private void writeInstant(Instant value) {
        writeLong(value.getEpochSecond());
        writeLong(value.getNano());
    }

    private void writeBytes(byte[] value) {
        writeLong(value.length);
        reserve(value.length);
        System.arraycopy(value, 0, bytes, size, value.length);
        size += value.length;
    }

    /** Zigzag, then seven bits a byte, as in Protocol Buffers. */
    private void writeLong(long value) {
        reserve(10);
        long rest = (value << 1) ^ (value >> 63);
        while ((rest & ~0x7FL) != 0) {
            bytes[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[size++] = (byte) rest;
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(bytes.length * 2, Math.addExact(size, more)));
        }
    }
}
