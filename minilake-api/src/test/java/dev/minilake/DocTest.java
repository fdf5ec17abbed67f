package dev.minilake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocTest {
    @Test
    void keepsOrderNullsAndEveryDigit() {
        String json = "{\"z\":null,\"a\":[1,2.50,12345678901234567890,{}],\"s\":\"\\\"\\n\\u0000\\ud800é\"}";
        assertThat(Doc.parse(json).toJson()).isEqualTo(json);
    }

    @Test
    void builtAndParsedDocsAreEqual() {
        Doc built = Doc.of("n", 1, "x", 1.5, "m", Map.of("l", List.of(ErrorCode.ABORTED, new BigDecimal("7"))));
        assertThat(built).isEqualTo(Doc.parse(" {\"n\":1,\r\n\"x\":1.5,\"m\":{\"l\":[\"ABORTED\",7]}} "));
    }

    @Test
    void randomChangesGiveWhatAnOrderedMapWouldHoldAndLeaveTheOriginal() {
        Random random = new Random(1);
        Map<String, Object> model = new LinkedHashMap<>();
        Doc doc = Doc.EMPTY;
        for (long step = 0; step < 2000; step++) {
            String name = "f" + random.nextInt(step < 1000 ? 20 : 80);
            Doc before = doc;
            String was = before.toJson();
            if (random.nextInt(4) == 0) {
                doc = doc.without(name);
                model.remove(name);
            } else {
                doc = random.nextBoolean() ? doc.with(name, step) : doc.merge(Doc.of(name, 0, name, step));
                model.put(name, step);
            }
            assertThat(doc.asMap()).containsExactlyEntriesOf(model).hasSameHashCodeAs(model);
            assertThat(doc.get(name)).isEqualTo(model.get(name));
            assertThat(before.toJson()).isEqualTo(was);
        }
        assertThatThrownBy(doc.keys()::clear).isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void errorsNameTheWholePath() {
        Doc task = Doc.parse("{\"job\":{\"tasks\":[{\"key\":7}]}}")
                .doc("job")
                .docs("tasks")
                .get(0);
        assertThatThrownBy(() -> task.text("key")).hasMessage("Field 'job.tasks[0].key' must be a string, not 7.");
        assertThatThrownBy(() -> task.doc("sql")).hasMessage("Missing required field: job.tasks[0].sql");
    }

    @Test
    void numbersMayBeStringsButMustBeWhole() {
        Doc doc = Doc.parse("{\"a\":\"12\",\"b\":1.0,\"c\":1.5,\"d\":1e999999999}");
        assertThat(doc.number("a") + doc.number("b")).isEqualTo(13);
        assertThatThrownBy(() -> doc.number("c")).hasMessageContaining("'c' must be a whole number");
        assertThatThrownBy(() -> doc.number("d")).hasMessageContaining("'d' must be a whole number");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "[]", "{", "{\"a\":01}", "{\"a\":1,}", "{\"a\":\"\\x\"}", "{} x", "{\"a\":nul}", "{'a':1}"})
    void refusesWhatIsNotAJsonObject(String text) {
        assertThatThrownBy(() -> Doc.parse(text)).hasMessageStartingWith("Invalid JSON at line 1, column ");
    }

    @Test
    void refusesDeepNesting() {
        assertThatThrownBy(() -> Doc.parse("{\"a\":" + "[".repeat(100_000))).hasMessageContaining("200 deep");
    }
}
