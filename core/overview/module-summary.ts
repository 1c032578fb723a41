import { posix } from 'node:path';
import type { ModuleOutline } from '../graph/overview/modules';
import type { Package, Quote } from '../schemas/overview';
import { isWithin, parentFolder } from '../schemas/paths';
import { depthOf, openAll, type ProjectFile, type ProjectFiles } from './project-files';
import { findIntroduction, sentencesOf, withoutMarkup } from './prose';

const maxLength = 200;
const commentMarks =
  /^\s*(?:\/\*[*!]?|\*\/|\*(?!\/)|\/\/[/!]?|#+(?!\[)|[rR]?"""|''')\s?|\s*(?:\*\/|"""|''')\s*$/g;
const boilerplate =
  /copyright|licen[sc]e|spdx|all rights|eslint|@ts-|prettier|noqa|pylint|coding[:=]|frozen_string|go:build|^!|generated|^todo|^type:|^ruff|^mypy| = /i;
const packageDocument = /\/(?:package-info\.java|doc\.go|__init__\.py|(?:lib|mod|main)\.rs|index\.[jt]sx?)$/;

/** Quotes the first sentence of a comment. */
function quoteComment(file: ProjectFile, first: number, last: number): Quote | undefined {
  const rows = file.rows.slice(first, last + 1).map((row) =>
    row
      .replace(commentMarks, '')
      .replace(/<\/?summary>|^@(?:module|file\w*|description|brief)\b/g, '')
      .trim(),
  );
  const start = rows.findIndex(
    (row, at) => row && !/^[@=~-]/.test(row) && !/^[=~-]{3,}$/.test(rows[at + 1] ?? ''),
  );
  const length = rows.slice(start).findIndex((row) => !row || /^(?:@|<p>|<param|[=~-]{3})/.test(row));
  const end = length < 0 ? rows.length : start + length;
  const words = sentencesOf(withoutMarkup(rows.slice(start, end).join(' ')), maxLength, 1);
  const isDrawing = words.replace(/\P{L}/gu, '').length < words.length / 2;
  const isSentence =
    start >= 0 &&
    !isDrawing &&
    /\S \S+(?: \S|\.$)|\p{Script=Han}{4}/u.test(words) &&
    !boilerplate.test(words);
  return isSentence ? { ...file.cite(first + start, first + end - 1), words } : undefined;
}

/** Returns the last row of the comment or docstring that starts at a row, if one does. */
function endOfComment(rows: readonly string[], first: number): number | undefined {
  const row = rows[first]?.trim() ?? '';
  const [opener, quotes] = /^\/\*|^[rR]?("""|''')/.exec(row) ?? [];
  const prefix = /^(?:\/\/[/!]?|#(?![![a-z]))/.exec(row)?.[0];
  if (opener) {
    const end = rows.findIndex(
      (one, at) => at >= first && (at === first ? row.slice(opener.length) : one).includes(quotes ?? '*/'),
    );
    return end < 0 ? undefined : end;
  }
  const after = prefix ? rows.findIndex((one, at) => at > first && !one.trim().startsWith(prefix)) : 0;
  return prefix ? (after < 0 ? rows.length : after) - 1 : undefined;
}

/** Finds the comment at the top of a file that describes the file, and not its licence or its first declaration. */
function fileComment(file: ProjectFile): Quote | undefined {
  const { rows, path } = file;
  for (let row = 0; row < rows.length; row++) {
    if (!rows[row]?.trim() || rows[row]?.startsWith('#!')) continue;
    const end = endOfComment(rows, row);
    if (end === undefined) return undefined;
    const text = rows.slice(row, end + 1).join('\n');
    const isOfFile =
      /^\s*(?:$|package\b|@\w|import\b|from\b|use\b|#)/.test(rows[end + 1] ?? '') ||
      /^(?:\/[/*]!|r?["'])/.test(text);
    const isDocumentation = path.endsWith('.go')
      ? /\bPackage \w/.test(text)
      : !/copyright|licen[sc]ed|spdx/i.test(text);
    const quote = isOfFile && isDocumentation && quoteComment(file, row, end);
    if (quote) return quote;
    row = end;
  }
  return undefined;
}

/** Finds the comment above a declaration, or the docstring below it. */
function symbolComment(file: ProjectFile, line: number): Quote | undefined {
  const { rows, path } = file;
  if (path.endsWith('.py')) {
    const first = rows.findIndex((row, at) => at >= line - 1 && /:\s*(?:#.*)?$/.test(row)) + 1;
    const last = /^\s*[rR]?["']/.test(rows[first] ?? '') ? endOfComment(rows, first) : undefined;
    return last === undefined ? undefined : quoteComment(file, first, last);
  }
  let last = line - 2;
  while (/^\s*(?:@|#\[|\[|template\b)/.test(rows[last] ?? '')) last--;
  const isBlock = rows[last]?.trimEnd().endsWith('*/');
  const first = isBlock
    ? rows.findLastIndex((row, at) => at <= last && row.includes('/*'))
    : rows.findLastIndex((row, at) => at <= last && !/^\s*(?:\/\/|#(?: |$))/.test(row)) + 1;
  return first >= 0 && first <= last ? quoteComment(file, first, last) : undefined;
}

/** Finds a list item or a table row that names a module and then describes it. */
function inDocuments(documents: readonly ProjectFile[], names: readonly string[]): Quote | undefined {
  for (const name of names) {
    for (const file of documents) {
      for (const [row, text] of file.rows.entries()) {
        if (!text.includes(name) || !/^\s*(?:[-*+|]|[│├└─ ]+─)/.test(text)) continue;
        const [, label = '', words = ''] =
          /^[-*+|│├└─\s]*(\S+?)\s*(?::|[-–—|#]|：)\s+([^|]+)/.exec(withoutMarkup(text)) ?? [];
        const isCode = /[`/]/.test(text.slice(0, text.indexOf(name) + name.length + 1));
        if (isCode && label.replace(/^\.?\/|\/$/g, '') === name && /\S \S|\p{Script=Han}/u.test(words))
          return { ...file.cite(row), words: sentencesOf(words.trim(), maxLength, 1) };
      }
    }
  }
  return undefined;
}

/** Lists the files whose first comment may describe a folder. A subfolder's files speak only for the subfolder. */
function findPackageComments(folder: string, paths: readonly string[]): string[] {
  const name = posix.basename(folder);
  const speaksForAll = (path: string) => {
    const parent = parentFolder(path);
    const share = paths.filter((other) => isWithin(other, parent)).length / paths.length;
    return share === 1 || (share > 0.5 && posix.basename(parent) === name.split('-').at(-1));
  };
  const named = paths.filter((path) => packageDocument.test(path) || posix.parse(path).name === name);
  return [
    ...named
      .sort((one, other) => depthOf(one) - depthOf(other))
      .slice(0, 10)
      .filter(speaksForAll)
      .slice(0, 3),
    `${folder}.rs`,
    // Go's package comment may be in any of the package's files.
    ...paths.filter((path) => path.endsWith('.go') && posix.dirname(path) === folder).slice(0, 3),
  ];
}

interface Sources {
  files: ProjectFiles;
  packages: readonly Package[];
  /** The README and the guides. */
  documents: readonly ProjectFile[];
}

/**
 * Finds the project's own line on a module. In order, it tries the guides, the manifest, the module's README, its
 * package comment, and the comment of its main symbol.
 */
export async function summarizeModule(
  { path, paths, speaker }: ModuleOutline,
  { files, packages, documents }: Sources,
): Promise<Quote | null> {
  const name = posix.basename(path);
  const own = packages.find(({ folder }) => folder === path);
  const listed = inDocuments(documents, [
    path,
    ...(own ? [own.name, name] : [path.replace(/^(?:src|lib|app\/src)\//, '')]),
  ]);
  if (listed) return listed;
  const isTelling = (quote: Quote | undefined) => quote && /\S \S+ \S|\p{Script=Han}/u.test(quote.words);
  if (own?.description && isTelling(own.description))
    return { ...own.description, words: sentencesOf(own.description.words, maxLength, 1) };
  const [readme] = await openAll(
    files,
    path === '.' ? [] : ['md', 'rst', 'adoc'].map((ending) => `${path}/README.${ending}`),
  );
  const introduction = readme && findIntroduction(readme, [name], maxLength);
  if (introduction) return introduction;

  const commented = paths.length === 1 ? paths : findPackageComments(path, paths);
  for (const file of await openAll(files, commented)) {
    const quote = fileComment(file);
    if (quote) return quote;
  }
  if (own?.description) return own.description;
  const file = speaker && (await files.open(speaker.path));
  const quote = file && symbolComment(file, speaker.line);
  return quote ? { ...quote, of: speaker.name } : null;
}
