import type { Span } from '../../editor/changed-words';
import type { Monaco } from '../../editor/monaco';
import { type SyntaxKind, syntaxKinds } from '../../editor/themes';
import type { DiffLine } from './layout';

type Colouring = Map<DiffLine, { span: Span; kind: SyntaxKind }[]>;

const longestLookBack = 120;
const longestColouredLine = 2000;
/** After a blank line, such a line is unlikely to be inside a comment or a string. */
const freshStart = /^[^\s*`]|^\s*\/\*|^\s*[^\s*].*[{:]$/;

const loadedGrammars = new Set<string>();

/** Calls back at once where it can, so that the first paint is in colour. */
export function whenGrammarLoads(monaco: Monaco, language: string, then: () => void): void {
  if (loadedGrammars.has(language)) then();
  else void monaco.editor.colorize('', language, {}).then(() => loadedGrammars.add(language) && then());
}

function safeStart(lines: readonly DiffLine[], index: number): number {
  const earliest = Math.max(0, index - longestLookBack);
  const isFresh = (at: number) =>
    lines[at - 1]?.text === '' && freshStart.test(lines[at]?.text.slice(0, longestColouredLine) ?? '');
  let start = index;
  while (start > earliest && !isFresh(start)) start--;
  return start;
}

/**
 * Colours consecutive lines. Each side is tokenized separately, starting a little higher up. If they were
 * tokenized as shown, a removed quote or a comment cut by a hunk would miscolour every line below.
 */
export function colourLines(
  monaco: Monaco,
  language: string,
  all: readonly DiffLine[],
  shown: readonly DiffLine[],
) {
  const colouring: Colouring = new Map();
  const passage = all.slice(safeStart(all, shown[0]?.index ?? 0), (shown.at(-1)?.index ?? -1) + 1);
  const leftOut = shown.some(({ kind }) => kind === 'removed') ? ['added', 'removed'] : ['removed'];
  for (const other of leftOut) {
    const side = passage.filter(({ kind, text }) => kind !== other && text.length <= longestColouredLine);
    const tokenized = monaco.editor.tokenize(side.map(({ text }) => text).join('\n'), language);
    side.forEach((line, place) => {
      const tokens = tokenized[place] ?? [];
      const coloured = tokens.flatMap(({ type, offset }, at) => {
        const kind = syntaxKinds[type.split('.')[0] ?? ''];
        return kind ? [{ kind, span: [offset, tokens[at + 1]?.offset ?? line.text.length] as Span }] : [];
      });
      colouring.set(line, coloured);
    });
  }
  return colouring;
}
