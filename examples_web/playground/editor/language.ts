// Erlang for CodeMirror: tokens, with sigils and triple-quoted strings, and indentation.
import { indentService, LanguageSupport, StreamLanguage, type StringStream } from "@codemirror/language";

export const KEYWORDS = (
  "after and andalso band begin bnot bor bsl bsr bxor case catch div else end fun if maybe not of or orelse " +
  "receive rem try when xor"
).split(" ");

const NUMBER = /^(\d[\d_]*#\w+(\.\w+(#[eE][-+]?\d+)?)?|\d[\d_]*(\.\d[\d_]*([eE][-+]?\d+)?)?)/;
const CHARACTER = /^\$(\\(x\{\w+\}|x\w\w|[0-7]{1,3}|\^?.)|.)/u;
const ATOM = /^(\p{Ll}[\p{L}\d_@]*|'(\\.|[^'\\])*')/u;
const STRING_START = /^(?:~([a-zA-Z]?)("{3,}|[([{</|'"`#])|("{3,}|"))/;
const CLOSING: Partial<Record<string, string>> = { "(": ")", "[": "]", "{": "}", "<": ">" };

interface State {
  /** What ends the string that is open, if one is. */
  closing: string;
  hasEscapes: boolean;
}

function restOfString(stream: StringStream, state: State): string {
  if (state.closing.length > 1) {
    // Triple quotes close only at the start of a line.
    const isFirst = stream.string.slice(0, stream.pos).trim() === "";
    stream.eatSpace();
    if (isFirst && stream.match(state.closing)) state.closing = "";
    else stream.skipToEnd();
    return "string";
  }
  while (state.closing && !stream.eol()) {
    const character = stream.next();
    if (character === state.closing) state.closing = "";
    else if (character === "\\" && state.hasEscapes) stream.next();
  }
  return "string";
}

function roleOfAtom(stream: StringStream): string {
  if (KEYWORDS.includes(stream.current())) return "keyword";
  if (stream.match(/^(\(|\/\d)/, false)) return stream.start === 0 ? "variableName.definition" : "labelName";
  return stream.match(/^:(?![:=])/, false) ? "namespace" : "atom";
}

function token(stream: StringStream, state: State): string | null {
  if (state.closing) return restOfString(stream, state);
  if (stream.sol() && stream.match(/^-\s*[a-z]\w*/)) return "meta";
  if (stream.eatSpace()) return null;
  if (stream.match(/^%.*/)) return "comment";
  const opened = stream.match(STRING_START);
  if (Array.isArray(opened)) {
    const [, sigil = "", sigilQuote, plainQuote] = opened as (string | undefined)[];
    const quote = sigilQuote ?? plainQuote ?? "";
    state.closing = CLOSING[quote] ?? quote;
    state.hasEscapes = !/[BS]/.test(sigil);
    return restOfString(stream, state);
  }
  if (stream.match(NUMBER) || stream.match(CHARACTER)) return "number";
  if (stream.match(/^\?\??\w+/)) return "macroName";
  if (stream.match(/^#[a-z]\w*/)) return "typeName";
  if (stream.match(/^[\p{Lu}_][\p{L}\d_@]*/u)) return "variableName";
  if (stream.match(ATOM)) return roleOfAtom(stream);
  if (stream.match(/^[-+*/=<>!|:?&]+/)) return "operator";
  stream.next();
  return "punctuation";
}

export const erlangLanguage = StreamLanguage.define<State>({
  name: "erlang",
  startState: () => ({ closing: "", hasEscapes: true }),
  token,
  languageData: {
    commentTokens: { line: "%" },
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
    wordChars: "@",
  },
});

const OPENS_BLOCK = /(->|[([{=]|\b(of|begin|receive|try|catch|after|if|maybe|else))$/;

/** A new line goes by how the one before it ends. */
const indentation = indentService.of((context, position) => {
  const before = context.lineAt(position, -1);
  const code = before.text.replace(/\s%[^"]*$/, "").trimEnd();
  const indent = context.lineIndent(position, -1);
  if (code.endsWith(".")) return 0;
  if (code.endsWith(";") && !code.includes("->")) return Math.max(0, indent - context.unit);
  return OPENS_BLOCK.test(code) ? indent + context.unit : indent;
});

export const erlang = new LanguageSupport(erlangLanguage, indentation);
