package dev.minilake.internal.sql.parser;

import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A cursor over the tokens of one text, with the look-ahead that lets the parser never go back. */
final class Tokens {
    private static final Set<String> QUERY_STARTS = Set.of("SELECT", "WITH", "VALUES", "FROM", "TABLE");
    private static final Set<String> QUERY_CONTINUATIONS = Set.of(
            ")",
            "|>",
            "UNION",
            "INTERSECT",
            "EXCEPT",
            "MINUS",
            "ORDER",
            "SORT",
            "CLUSTER",
            "DISTRIBUTE",
            "LIMIT",
            "OFFSET");

    private final String text;
    private final List<Token> tokens;
    // For each opening parenthesis, the index of its partner, or of the end.
    private final int[] partners;
    private int index;
    private int depth;
    private int positionalParameters;
    private int binaryCollations;

    Tokens(String text) {
        this.text = text;
        this.tokens = Lexer.tokens(text);
        this.partners = new int[tokens.size()];
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.get(i).is("(")) {
                partners[i] = tokens.size() - 1;
                open.push(i);
                checkDepth(open.size(), tokens.get(i));
            } else if (tokens.get(i).is(")") && !open.isEmpty()) {
                partners[open.pop()] = i;
            }
        }
    }

    Token peek() {
        return tokens.get(index);
    }

    Token peek(int ahead) {
        return tokens.get(Math.max(0, Math.min(index + ahead, tokens.size() - 1)));
    }

    Token next() {
        if (peek().type() == Token.Type.END) {
            throw unexpected();
        }
        return tokens.get(index++);
    }

    Position position() {
        return peek().position();
    }

    /** Whether the next tokens are these words or symbols. */
    boolean at(String... keys) {
        for (int i = 0; i < keys.length; i++) {
            if (!peek(i).is(keys[i])) {
                return false;
            }
        }
        return true;
    }

    boolean atAny(String... keys) {
        return Arrays.asList(keys).contains(peek().key());
    }

    boolean accept(String... keys) {
        boolean found = at(keys);
        index += found ? keys.length : 0;
        return found;
    }

    boolean acceptAny(String... keys) {
        boolean found = atAny(keys);
        index += found ? 1 : 0;
        return found;
    }

    void expect(String... keys) {
        for (String key : keys) {
            if (!accept(key)) {
                throw syntaxError(": missing '" + key + "'");
            }
        }
    }

    String expectAny(String... keys) {
        if (!atAny(keys)) {
            throw unexpected();
        }
        return next().key();
    }

    /** Whether the statement ends that many tokens ahead. */
    boolean endsAt(int ahead) {
        return peek(ahead).type() == Token.Type.END || peek(ahead).is(";");
    }

    /** Whether nothing that could begin a clause's content stands that many tokens ahead. */
    boolean closesAt(int ahead) {
        return endsAt(ahead)
                || peek(ahead).is(",")
                || peek(ahead).is(")")
                || peek(ahead).is("|>");
    }

    /** How far ahead the token after the partner of the parenthesis at {@code ahead} is. */
    int afterParentheses(int ahead) {
        return partners[index + ahead] + 1 - index;
    }

    /** Whether a parenthesis stands that far ahead and holds a query, rather than something that starts with one. */
    boolean holdsQuery(int ahead) {
        if (!peek(ahead).is("(")) {
            return false;
        }
        int inner = ahead + 1;
        for (; peek(inner).is("("); inner++) {
            if (!QUERY_CONTINUATIONS.contains(peek(afterParentheses(inner)).key())) {
                return false;
            }
        }
        return startsQuery(inner);
    }

    /** Whether the word that far ahead begins a query, and is not a name spelled like one. */
    boolean startsQuery(int ahead) {
        Token after = peek(ahead + 1);
        boolean operand = after.type() != Token.Type.SYMBOL || "(*-+~!:?".contains(after.key()) || after.is("/*+");
        return QUERY_STARTS.contains(peek(ahead).key()) && operand && !endsAt(ahead + 1);
    }

    /** Runs a rule one level deeper, within the limit on nesting. */
    <T> T nested(Supplier<T> rule) {
        checkDepth(++depth, peek());
        T result = rule.get();
        depth--;
        return result;
    }

    /** Runs a rule as if the statement ended that far ahead, where a word stands that could be taken for an alias. */
    <T> T before(int ahead, Supplier<T> rule) {
        int end = Math.min(index + ahead, tokens.size() - 1);
        Token hidden = tokens.get(end);
        if (hidden.isName()) {
            tokens.set(end, new Token(Token.Type.SYMBOL, ";", ";", hidden.start(), hidden.end(), hidden.position()));
        }
        T result = rule.get();
        tokens.set(end, hidden);
        return result;
    }

    /** Runs a rule whose {@code ?} markers are counted apart from those around it. */
    <T> T withOwnMarkers(Supplier<T> rule) {
        int outer = positionalParameters;
        positionalParameters = 0;
        T result = rule.get();
        positionalParameters = outer;
        return result;
    }

    /** Checks a tree that grows by wrapping, without recursion in the parser. */
    void checkWrapping(int levels) {
        checkDepth(depth + levels, peek());
    }

    /** How many types have said COLLATE UTF8_BINARY so far. */
    int binaryCollations() {
        return binaryCollations;
    }

    void noteBinaryCollation() {
        binaryCollations++;
    }

    int nextParameterOrdinal() {
        return ++positionalParameters;
    }

    /** The user's text from the start of {@code first} to the end of the last token read. */
    String textSince(Token first) {
        return text.substring(first.start(), Math.max(first.start(), peek(-1).end()));
    }

    SqlError unexpected() {
        return syntaxError("");
    }

    SqlError syntaxError(String hint) {
        Token token = peek();
        String near = token.type() == Token.Type.END
                ? "end of input"
                : "'" + text.substring(token.start(), Math.min(token.end(), token.start() + 100)) + "'";
        return SqlError.of("PARSE_SYNTAX_ERROR", "Syntax error at or near %s%s.", near, hint)
                .at(token.position());
    }

    private static void checkDepth(int levels, Token where) {
        if (levels > SqlParser.MAX_DEPTH) {
            throw SqlError.of(
                            "FAILED_TO_PARSE_TOO_COMPLEX",
                            "The statement is nested more than %d levels deep. Divide it into smaller ones.",
                            SqlParser.MAX_DEPTH)
                    .at(where.position());
        }
    }
}
