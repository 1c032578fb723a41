import { type SecretKind, secretKindOf } from './names';
import { lineSpans, type Span, type TextKind } from './rule';
import { isOrdinaryWord, looksGenerated, looksLikeKey, looksLikePassword } from './value-shapes';

/** A first line of short names with one delimiter between them, above a line that has that delimiter too. */
const header =
  /^(\uFEFF?(?:sep=.\r?\n)?)"?[\p{L}\d_ #()/.-]{0,60}"?([,;\t|])(?:(?: ?")?[\p{L}\d_ #()/.?:-]{0,60}"?(?:\2|(?=\r?\n)))+\r?\n(?=.*\2)/u;

const isSecretCell: Record<SecretKind, (value: string) => boolean> = {
  password: (value) => value.length >= 4 && !isOrdinaryWord(value),
  token: (value) => looksLikeKey(value) || (value.length >= 8 && looksLikePassword(value)),
  hint: looksGenerated,
};

/** Finds the cells of a CSV or TSV table in each column whose heading names a secret. */
export function* findSecretColumns(text: string, kind: TextKind): Generator<Span> {
  const [, preamble = '', delimiter] = (kind === 'settings' && header.exec(text.slice(0, 20_000))) || [];
  if (!delimiter) return;
  const cell = new RegExp(
    String.raw`(?: ?"([^"]*(?:""[^"]*)*)"|([^${delimiter}\r\n]*))(?:([${delimiter}])|\r*\n|\r|$)`,
    'dgy',
  );
  cell.lastIndex = preamble.length;
  const columns: (SecretKind | undefined)[] = [];
  let [column, isHeader] = [0, true];
  for (const { 1: quoted, 2: plain = '', 3: hasNext, indices } of text.matchAll(cell)) {
    const [value, secretKind] = [quoted ?? plain, columns[column]];
    if (isHeader) columns.push(secretKindOf(value.replace(/\(.*\)/, '')));
    else if (secretKind && isSecretCell[secretKind](value.trim()))
      yield* lineSpans(value, (indices?.[1] ?? indices?.[2])?.[0] ?? 0);
    column = hasNext ? column + 1 : 0;
    isHeader &&= column > 0;
    if (!isHeader && !columns.some(Boolean)) return;
  }
}
