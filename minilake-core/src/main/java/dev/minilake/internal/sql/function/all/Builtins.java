package dev.minilake.internal.sql.function.all;

import dev.minilake.internal.sql.function.Functions;
import dev.minilake.internal.sql.function.datetime.DateConversions;
import dev.minilake.internal.sql.function.datetime.DateFunctions;
import dev.minilake.internal.sql.function.datetime.DateParts;
import dev.minilake.internal.sql.function.datetime.TemporalOperators;
import dev.minilake.internal.sql.function.document.CsvFunctions;
import dev.minilake.internal.sql.function.document.JsonFunctions;
import dev.minilake.internal.sql.function.document.VariantFunctions;
import dev.minilake.internal.sql.function.document.XmlFunctions;
import dev.minilake.internal.sql.function.encoding.Ciphers;
import dev.minilake.internal.sql.function.encoding.Encodings;
import dev.minilake.internal.sql.function.encoding.Hashes;
import dev.minilake.internal.sql.function.encoding.Urls;
import dev.minilake.internal.sql.function.math.BitFunctions;
import dev.minilake.internal.sql.function.math.MathFunctions;
import dev.minilake.internal.sql.function.misc.MiscFunctions;
import dev.minilake.internal.sql.function.misc.RandomFunctions;
import dev.minilake.internal.sql.function.operator.Arithmetic;
import dev.minilake.internal.sql.function.operator.Comparisons;
import dev.minilake.internal.sql.function.operator.Conditionals;
import dev.minilake.internal.sql.function.string.FormatFunctions;
import dev.minilake.internal.sql.function.string.PatternFunctions;
import dev.minilake.internal.sql.function.string.StringFunctions;
import dev.minilake.internal.sql.function.string.TextFunctions;
import java.util.List;

/** Every family of built-in functions. */
public final class Builtins {
    /** The families, those that statements use most first. */
    public static final List<Functions.Family> FAMILIES = List.of(
            new Functions.Family("Arithmetic", Arithmetic::rows),
            new Functions.Family("Comparison and logic", Comparisons::rows),
            new Functions.Family("Conditional", Conditionals::rows),
            new Functions.Family("String", StringFunctions::rows),
            new Functions.Family("Pattern matching", PatternFunctions::rows),
            new Functions.Family("Mathematical", MathFunctions::rows),
            new Functions.Family("Date and time", DateFunctions::rows),
            new Functions.Family("Fields of dates", DateParts::rows),
            new Functions.Family("Date conversion", DateConversions::rows),
            new Functions.Family("Date and interval arithmetic", TemporalOperators::rows),
            new Functions.Family("Session and assertions", MiscFunctions::rows),
            new Functions.Family("Characters and words", TextFunctions::rows),
            new Functions.Family("Number formatting", FormatFunctions::rows),
            new Functions.Family("Bitwise", BitFunctions::rows),
            new Functions.Family("Hash", Hashes::rows),
            new Functions.Family("Encoding", Encodings::rows),
            new Functions.Family("Random", RandomFunctions::rows),
            new Functions.Family("URL", Urls::rows),
            new Functions.Family("Encryption", Ciphers::rows),
            new Functions.Family("JSON", JsonFunctions::rows),
            new Functions.Family("VARIANT", VariantFunctions::rows),
            new Functions.Family("CSV", CsvFunctions::rows),
            new Functions.Family("XML", XmlFunctions::rows));

    public static final Functions ALL = new Functions(FAMILIES);

    private Builtins() {}
}
