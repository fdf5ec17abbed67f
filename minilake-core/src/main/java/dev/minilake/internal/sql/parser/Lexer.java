package dev.minilake.internal.sql.parser;

import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.parser.Token.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Cuts text into tokens. A character that fits no rule becomes a symbol, since SET takes any text. */
final class Lexer {
    // No ">>": it also closes two type arguments. The parser joins adjacent signs.
    private static final List<String> LONG_SYMBOLS =
            List.of("<=>", "?::", "<=", ">=", "<>", "!=", "!<", "!>", "==", "||", "|>", "::", "->", "=>", "<<");
    private static final String LONG_SYMBOL_STARTS =
            LONG_SYMBOLS.stream().map(symbol -> symbol.substring(0, 1)).collect(Collectors.joining());
    private static final Pattern NUMBER =
            Pattern.compile("(?i)(?:\\d++[LSY]|(?:\\d++\\.?+\\d*+|\\.\\d++)(?:E[+-]?\\d++)?+(?:BD|D|F)?)(?!\\w)");
    private static final Pattern CODED_CHARACTER =
            Pattern.compile("u(\\p{XDigit}{4})|U(000\\p{XDigit}{5}|0010\\p{XDigit}{4})|([01][0-7]{2})");

    private final String text;
    private final Matcher number;
    private final List<Token> tokens = new ArrayList<>();
    private int at;
    private int line = 1;
    private int lineStart;
    private int counted;
    private boolean inHint;

    private Lexer(String text) {
        this.text = text;
        this.number = NUMBER.matcher(text);
    }

    static List<Token> tokens(String text) {
        Lexer lexer = new Lexer(text);
        while (lexer.skipBlanks()) {
            lexer.readToken();
        }
        lexer.add(Type.END, "", "", text.length());
        return lexer.tokens;
    }

    private boolean skipBlanks() {
        while (at < text.length()) {
            char c = text.charAt(at);
            if (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF') {
                at++;
            } else if (text.startsWith("--", at)) {
                while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
                    at += text.startsWith("\\\n", at) ? 2 : 1;
                }
            } else if (text.startsWith("/*", at) && !text.startsWith("/*+", at)) {
                skipComment();
            } else {
                return true;
            }
        }
        return false;
    }

    private void skipComment() {
        int start = at;
        int open = 0;
        do {
            if (at >= text.length()) {
                throw SqlError.of(
                                "UNCLOSED_BRACKETED_COMMENT",
                                "Found an unclosed bracketed comment. Please, append */ at the end of the comment.")
                        .at(position(start));
            }
            boolean opens = text.startsWith("/*", at) && !text.startsWith("/*+", at);
            int change = opens ? 1 : text.startsWith("*/", at) ? -1 : 0;
            open += change;
            at += change == 0 ? 1 : 2;
        } while (open > 0);
    }

    private void readToken() {
        char c = text.charAt(at);
        boolean read;
        if (c == '\'' || c == '"' || c == '`') {
            read = readQuoted(c);
        } else if ((c == 'r' || c == 'R') && (text.startsWith("'", at + 1) || text.startsWith("\"", at + 1))) {
            read = readRaw(2, text.substring(at + 1, at + 2));
        } else if (text.startsWith("$$", at)) {
            read = readRaw(2, "$$");
        } else {
            read = readNumber(c) || readWord();
        }
        if (!read) {
            readSymbol(c);
        }
    }

    private void readSymbol(char first) {
        String symbol = String.valueOf(first);
        if (text.startsWith(inHint ? "*/" : "/*+", at)) {
            symbol = inHint ? "*/" : "/*+";
            inHint = !inHint;
        } else if (LONG_SYMBOL_STARTS.indexOf(first) >= 0) {
            symbol = LONG_SYMBOLS.stream()
                    .filter(candidate -> text.startsWith(candidate, at))
                    .findFirst()
                    .orElse(symbol);
        }
        add(Type.SYMBOL, symbol, symbol, at + symbol.length());
    }

    private boolean readNumber(char first) {
        boolean found = (first == '.' || (first >= '0' && first <= '9'))
                && number.region(at, text.length()).lookingAt();
        if (found) {
            add(Type.NUMBER, number.group(), "", number.end());
        }
        return found;
    }

    private boolean readWord() {
        int end = at;
        while (end < text.length() && (Character.isLetterOrDigit(text.charAt(end)) || text.charAt(end) == '_')) {
            end++;
        }
        if (end == at) {
            return false;
        }
        String word = text.substring(at, end);
        add(Type.WORD, word, word.toUpperCase(Locale.ROOT), end);
        return true;
    }

    private boolean readRaw(int prefix, String closer) {
        int end = text.indexOf(closer, at + prefix);
        if (end >= 0) {
            add(Type.STRING, text.substring(at + prefix, end), "", end + closer.length());
        }
        return end >= 0;
    }

    private boolean readQuoted(char quote) {
        StringBuilder value = new StringBuilder();
        int i = at + 1;
        while (i < text.length()) {
            char c = text.charAt(i++);
            if (c == '\\' && quote != '`' && i < text.length()) {
                i = unescape(i, value);
            } else if (c != quote) {
                value.append(c);
            } else if (i < text.length() && text.charAt(i) == quote) {
                value.append(text.charAt(i++));
            } else {
                add(quote == '`' ? Type.QUOTED_NAME : Type.STRING, value.toString(), "", i);
                return true;
            }
        }
        return false;
    }

    private int unescape(int index, StringBuilder value) {
        Matcher coded = CODED_CHARACTER.matcher(text).region(index, text.length());
        if (coded.lookingAt()) {
            boolean octal = coded.group(3) != null;
            value.appendCodePoint(Integer.parseInt(coded.group().substring(octal ? 0 : 1), octal ? 8 : 16));
            return coded.end();
        }
        char c = text.charAt(index);
        int known = "0bnrtZ".indexOf(c);
        // LIKE needs to see the backslash before its wildcards.
        value.append(c == '%' || c == '_' ? "\\" : "").append(known < 0 ? c : "\0\b\n\r\t\u001A".charAt(known));
        return index + 1;
    }

    private void add(Type type, String value, String key, int end) {
        tokens.add(new Token(type, value, key, at, end, position(at)));
        at = end;
    }

    private Position position(int offset) {
        for (; counted < offset; counted++) {
            if (text.charAt(counted) == '\n') {
                line++;
                lineStart = counted + 1;
            }
        }
        return new Position(line, offset - lineStart);
    }
}
