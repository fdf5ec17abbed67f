package dev.minilake.internal.sql.function.all;

import dev.minilake.internal.sql.function.Functions;
import dev.minilake.internal.sql.function.aggregate.Aggregates;
import dev.minilake.internal.sql.function.aggregate.Percentiles;
import dev.minilake.internal.sql.function.aggregate.Sketches;
import dev.minilake.internal.sql.function.aggregate.Statistics;
import dev.minilake.internal.sql.function.aggregate.WindowFunctions;
import dev.minilake.internal.sql.function.collection.ArrayFunctions;
import dev.minilake.internal.sql.function.collection.Constructors;
import dev.minilake.internal.sql.function.collection.HigherOrder;
import dev.minilake.internal.sql.function.collection.MapFunctions;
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
import dev.minilake.internal.sql.function.generator.GeneratorFunctions;
import dev.minilake.internal.sql.function.math.BitFunctions;
import dev.minilake.internal.sql.function.math.MathFunctions;
import dev.minilake.internal.sql.function.misc.MiscFunctions;
import dev.minilake.internal.sql.function.misc.RandomFunctions;
import dev.minilake.internal.sql.function.operator.Arithmetic;
import dev.minilake.internal.sql.function.operator.CastFunctions;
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
            new Functions.Family("Aggregate", Aggregates::rows),
            new Functions.Family("Conditional", Conditionals::rows),
            new Functions.Family("Window", WindowFunctions::rows),
            new Functions.Family("Generator", GeneratorFunctions::rows),
            new Functions.Family("Nested value", Constructors::rows),
            new Functions.Family("Cast", CastFunctions::rows),
            new Functions.Family("Array", ArrayFunctions::rows),
            new Functions.Family("Map", MapFunctions::rows),
            new Functions.Family("Lambda", HigherOrder::rows),
            new Functions.Family("Statistics", Statistics::rows),
            new Functions.Family("Percentile", Percentiles::rows),
            new Functions.Family("Sketch and bitmap", Sketches::rows),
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
