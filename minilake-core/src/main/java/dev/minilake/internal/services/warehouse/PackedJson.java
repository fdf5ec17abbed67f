package dev.minilake.internal.services.warehouse;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.minilake.sql.DataType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/** Turns packed rows into {@code JSON_ARRAY}. Whole numbers and plain text go from bytes to bytes. */
final class PackedJson {
    private static final byte[] NULL = {'n', 'u', 'l', 'l'};
    /** A cell's comma and quotes, the longest number, and the brackets that may follow. */
    private static final int ROOM_FOR_A_CELL = 32;

    private final RowDecoder decoder;
    private final BiFunction<Object, DataType, String> spelling;
    private byte[] out;
    private int size;

    PackedJson(byte[] packed, BiFunction<Object, DataType, String> spelling) {
        this.decoder = new RowDecoder(packed);
        this.spelling = spelling;
        this.out = new byte[2 * packed.length + ROOM_FOR_A_CELL];
    }

    byte[] rows(List<DataType.Field> columns, int count) {
        DataType[] types = columns.stream().map(DataType.Field::type).toArray(DataType[]::new);
        out[size++] = '[';
        for (int i = 0; i < count; i++) {
            row(types, i == 0);
        }
        out[size++] = ']';
        return Arrays.copyOf(out, size);
    }

    private void row(DataType[] types, boolean first) {
        reserve(0);
        if (!first) {
            out[size++] = ',';
        }
        out[size++] = '[';
        for (int i = 0; i < types.length; i++) {
            reserve(0);
            if (i > 0) {
                out[size++] = ',';
            }
            cell(types[i]);
        }
        out[size++] = ']';
    }

    private void cell(DataType type) {
        if (!decoder.readPresence()) {
            append(NULL);
            return;
        }
        out[size++] = '"';
        switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> size = NumberOutput.outputLong(decoder.readLong(), out, size);
            case STRING, CHAR, VARCHAR -> append(escaped(decoder.readBytes()));
            default ->
                append(JsonStringEncoder.getInstance().quoteAsUTF8(spelling.apply(decoder.readPresent(type), type)));
        }
        out[size++] = '"';
    }

    private static byte[] escaped(byte[] text) {
        for (byte part : text) {
            if ((part >= 0 && part < ' ') || part == '"' || part == '\\') {
                return JsonStringEncoder.getInstance().quoteAsUTF8(new String(text, StandardCharsets.UTF_8));
            }
        }
        return text;
    }

    private void append(byte[] bytes) {
        reserve(bytes.length);
        System.arraycopy(bytes, 0, out, size, bytes.length);
        size += bytes.length;
    }

    private void reserve(int more) {
        if (more + ROOM_FOR_A_CELL > out.length - size) {
            out = Arrays.copyOf(out, Math.max(out.length / 2 * 3, Math.addExact(size, more + ROOM_FOR_A_CELL)));
        }
    }
}
