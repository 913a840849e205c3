// Splits code into the few kinds of token that the editor colours. The classes are those of the server's listings.

const BLOCK_COMMENT = String.raw`/\*[^]*?(?:\*/|$)`;
const C_COMMENT = String.raw`//.*|${BLOCK_COMMENT}`;
// A string that is not closed yet ends with its line.
const DOUBLE_QUOTED = String.raw`"(?:\\[^]|[^"\\\n])*"?`;
const SINGLE_QUOTED = String.raw`'(?:\\[^]|[^'\\\n])*'?`;
const QUOTED = `${DOUBLE_QUOTED}|${SINGLE_QUOTED}`;
const TEXT_BLOCK = String.raw`"""(?:\\[^]|[^\\])*?(?:"""|\\?$)`;
const NUMBER = String.raw`\d(?:\w|[.'](?=\d))*`;
const WORD = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;

const C_WORDS = `auto bool break case char const continue default do double else enum extern false float for goto if inline int long
  NULL register return short signed size_t sizeof static struct switch true typedef union unsigned void volatile while`;
const JAVA_WORDS = `abstract assert boolean break byte case catch char class continue default do double else enum extends false final
  finally float for if implements import instanceof int interface long new null package private protected public record return
  sealed short static super switch synchronized this throw throws true try var void volatile while yield`;

function grammar(keywords, { comment = C_COMMENT, string = QUOTED, directive = String.raw`@\w+`, word = WORD, anyCase = false } = {}) {
  const pattern = `(?<c>${comment})|(?<s>${string})|(?<cp>${directive})|(?<m>${NUMBER})|${word}`;
  return { keywords: new Set(keywords.split(/\s+/)), anyCase, pattern: new RegExp(pattern, "gu") };
}

const preprocessed = { directive: String.raw`#[ \t]*\w+(?:[ \t]*<[\w./+-]+>)?` };
const python = grammar(
  `and as assert async await break class continue def del elif else except False finally for from global if import in is lambda
  None nonlocal not or pass raise return self True try while with yield`,
  { comment: "#.*", string: `[rRbBfFuU]{0,2}(?:${TEXT_BLOCK}|${TEXT_BLOCK.replaceAll('"', "'")}|${QUOTED})` },
);
const GRAMMARS = {
  c: grammar(C_WORDS, preprocessed),
  cpp: grammar(
    `${C_WORDS} catch class constexpr decltype delete explicit friend mutable namespace new noexcept nullptr operator override
    private protected public static_cast template this throw try typename using virtual`,
    { ...preprocessed, string: String.raw`R"\([^]*?(?:\)"|$)|${QUOTED}` },
  ),
  java: grammar(JAVA_WORDS, { string: `${TEXT_BLOCK}|${QUOTED}` }),
  python,
  pypy: python,
  javascript: grammar(
    `async await break case catch class const continue default delete do else export extends false finally for from function if
    import in instanceof let new null of return static super switch this throw true try typeof undefined var void while yield`,
    { string: `${QUOTED}|\`(?:\\\\[^]|[^\`\\\\])*\`?` },
  ),
  go: grammar(
    `bool break byte case chan const continue default defer else error fallthrough false float64 for func go goto if import int
    int64 interface map nil package range return rune select string struct switch true type var`,
    { string: `${QUOTED}|\`[^\`]*\`?` },
  ),
  // In Rust a lone quote starts a lifetime.
  rust: grammar(
    `as bool break char const continue crate dyn else enum f64 false fn for i32 i64 if impl in let loop match mod move mut pub ref
    return self Self static str struct super trait true type u32 u64 u8 unsafe use usize where while`,
    { string: String.raw`"(?:\\[^]|[^"\\])*"?|'(?:\\.[^'\n]{0,8}|[^'\\\n])'`, directive: String.raw`#!?\[[^\]\n]*\]?` },
  ),
  kotlin: grammar(
    `as break by catch class companion const continue data do else enum false finally for fun if import in init interface is
    lateinit null object open override package private public return sealed super this throw true try val var when while`,
    { string: `${TEXT_BLOCK}|${QUOTED}` },
  ),
  csharp: grammar(
    `abstract as async await base bool break byte case catch char checked class const continue decimal default delegate do double else
    enum false finally float for foreach get if in int interface internal is long namespace new null object out override params private
    protected public readonly record ref return sealed set short static string struct switch this throw true try typeof uint ulong using
    var virtual void while yield`,
    { string: String.raw`"""[^]*?(?:"""|$)|\$?@\$?"(?:""|[^"])*"?|\$?(?:${QUOTED})`, directive: String.raw`#[ \t]*\w+` },
  ),
  ruby: grammar(
    `alias and begin break case class def do else elsif end ensure false for if in module next nil not or raise redo require
    require_relative rescue retry return self super then true unless until when while yield`,
    { comment: String.raw`#.*|(?:^|\n)=begin[^]*?(?:\n=end|$)`, directive: String.raw`@@?\w+` },
  ),
  // In Haskell a name may end in quotes.
  haskell: grammar(
    "as case class data deriving do else False hiding if import in instance let module newtype of qualified return then True type where",
    {
      comment: String.raw`--+(?![!#$%&*+./<=>?@\\^|~:-]).*|\{-(?!#)[^]*?(?:-\}|$)`,
      string: String.raw`${DOUBLE_QUOTED}|'(?:\\.[^'\n]{0,8}|[^'\\\n])'`,
      directive: String.raw`\{-#[^]*?(?:#-\}|$)`,
      word: String.raw`[\p{L}_][\p{L}\p{N}_']*`,
    },
  ),
  pascal: grammar(
    `and array begin boolean break case char class const continue div do double downto else end exit false for function if implementation in
    int64 integer interface longint mod nil not of or procedure program real record repeat set shl shr string then to true type unit until
    uses var while with xor`,
    { comment: String.raw`//.*|\{(?!\$)[^}]*\}?|\(\*[^]*?(?:\*\)|$)`, string: String.raw`'[^'\n]*'?`, directive: String.raw`\{\$[^}]*\}?`, anyCase: true },
  ),
  r: grammar("break else FALSE for function if in Inf NA NaN next NULL repeat return TRUE while", {
    comment: "#.*",
    directive: String.raw`%[^%\s]*%`,
    word: String.raw`[\p{L}.][\p{L}\p{N}_.]*`,
  }),
};
// A language that an operator has added is most likely to look like these.
const OTHER = grammar(`${C_WORDS} ${JAVA_WORDS}`);

// tokens yields the coloured stretches of a text in order, each as its start, its end and its class. With no language,
// there are none.
export function* tokens(text, language) {
  if (!language) return;
  const { keywords, anyCase, pattern } = GRAMMARS[language] ?? OTHER;
  for (const { 0: token, index, groups } of text.matchAll(pattern)) {
    const end = index + token.length;
    const kind = (groups.c && "c") || (groups.s && "s") || (groups.cp && "cp") || (groups.m && "m");
    if (kind) yield [index, end, kind];
    else if (keywords.has(anyCase ? token.toLowerCase() : token)) yield [index, end, "k"];
    else if (text[end] === "(") yield [index, end, "nf"];
  }
}

// usesColons reports whether a language opens a block with a colon, and ends it by indenting less.
export function usesColons(language) {
  return GRAMMARS[language] === python;
}
