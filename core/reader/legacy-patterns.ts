const legacyEncodings = ['gb18030', 'shift_jis', 'windows-1252'] as const;

const next = String.raw`[\x80-\xBF]`;
const noNext = String.raw`(?:[^\x80-\xBF]|$)`;

/** A character cut short, a byte too many, or a form that is forbidden. */
const notUtf8 = [
  String.raw`(?:[\xC2-\xF4]|[\xE0-\xF4]${next}|[\xF0-\xF4]${next}{2})${noNext}`,
  String.raw`(?:^|[\x00-\x7F]|[\xC2-\xDF]${next}|[\xE0-\xEF]${next}{2}|[\xF0-\xF4]${next}{3})${next}`,
  String.raw`[\xC0\xC1\xF5-\xFF]|\xE0[\x80-\x9F]|\xED[\xA0-\xBF]|\xF0[\x80-\x8F]|\xF4[\x90-\xBF]`,
];

/** The text's bytes, in either case, in each legacy encoding that can write it. */
async function spellings(text: string, declared: readonly string[]): Promise<string[]> {
  const iconv = (await import('iconv-lite')).default;
  const known = declared.filter((encoding) => iconv.encodingExists(encoding));
  return [...new Set([...legacyEncodings, ...known])].flatMap((encoding) => {
    const spell = (form: string) => {
      const bytes = iconv.encode(form, encoding);
      return iconv.decode(bytes, encoding) === form ? [bytes.toString('hex').replace(/../g, '\\x$&')] : [];
    };
    const characters = Array.from(text, (character) =>
      [...new Set([character, character.toLowerCase(), character.toUpperCase()])].flatMap(spell).join('|'),
    );
    return characters.includes('') ? [] : [characters.map((forms) => `(?:${forms})`).join('')];
  });
}

/**
 * Byte patterns for ripgrep, which finds with them the files that may match once they are decoded from a
 * legacy encoding. A regular expression cannot be encoded, so for one that is every file that is not UTF-8.
 */
export async function legacyPatterns(
  query: string,
  isRegex: boolean,
  listDeclared: () => Promise<string[]>,
): Promise<string[]> {
  const patterns = isRegex
    ? notUtf8
    : /\P{ASCII}/u.test(query)
      ? await spellings(query.normalize(), await listDeclared())
      : [];
  return patterns.map((pattern) => `(?-iu:${pattern})`);
}
