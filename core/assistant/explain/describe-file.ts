import { citationLink } from '../../schemas/citation';
import { type Message, msg } from '../../schemas/message';
import type { DiffFile } from '../../schemas/reading';
import { code, diffBlock, lineCounts, literal } from './markdown';
import { imports, type Place, type Side, unnamed } from './sections';

export type Translate = (message: Message) => string;

const most = { places: 10, citations: 3, quotedLines: 3, quotedCharacters: 120 };

/** The largest few, in the order that they came in. */
export function largest<T>(items: readonly T[], count: number, size: (item: T) => number): T[] {
  const kept = new Set(items.toSorted((one, other) => size(other) - size(one)).slice(0, count));
  return items.filter((item) => kept.has(item));
}

function whatHappened({ name, added, removed, survives }: Place): Message {
  if (name === imports) return msg`Imports changed`;
  if (name === unnamed) return msg`Lines changed`;
  const [before, after] = [removed, added].map(({ lines }) =>
    lines.find(({ declares }) => declares)?.text.trim(),
  );
  const named = code(name);
  if (before && after && before !== after) return msg`Changed in ${named}, including its declaration`;
  if (after && removed.lines.length === 0 && !survives) return msg`${named} is new`;
  if (before && added.lines.length === 0 && !survives) return msg`${named} was removed`;
  return msg`Changed in ${named}`;
}

export function links({ citations }: Side): string {
  const shown = citations.slice(0, most.citations).map(citationLink);
  return [...shown, ...(citations.length > shown.length ? ['…'] : [])].join(' ');
}

/** A short change, or a changed declaration, says more than any sentence about it. */
export function quoted({ name, added, removed }: Place): string[] {
  const isShort = [removed, added].every(({ lines }) => lines.length <= most.quotedLines);
  const [before = [], after = []] = [removed, added].map(({ lines }) =>
    lines.filter(({ declares }) => isShort || declares).map(({ text }) => text.trim()),
  );
  const rows = [...before.map((line) => `- ${line}`), ...after.map((line) => `+ ${line}`)];
  const tells = name !== imports && String(before) !== String(after) && (isShort || rows.length === 2);
  return tells && rows.every((row) => row.length <= most.quotedCharacters) ? diffBlock(rows) : [];
}

function describePlace(place: Place, { status }: DiffFile, translate: Translate): string {
  const { name, added, removed } = place;
  const isWholeFile = ['added', 'untracked', 'deleted'].includes(status);
  const bareName = name === imports ? msg`Imports` : name === unnamed && msg`Lines`;
  const what = isWholeFile ? (bareName ? translate(bareName) : code(name)) : translate(whatHappened(place));
  const before = links(removed);
  const isReplaced = before && added.lines.length > 0;
  const parts = [what, links(added), isReplaced ? `${translate(msg`previously`)} ${before}` : before];
  return [`- ${parts.filter(Boolean).join(' ')}`, ...(isWholeFile ? [] : quoted(place))].join('\n  ');
}

function describeStatus({ status, oldPath = '' }: DiffFile): Message | undefined {
  if (status === 'added' || status === 'untracked') return msg`a new file`;
  if (status === 'deleted') return msg`a deleted file`;
  if (status === 'renamed') return msg`renamed from ${code(oldPath)}`;
  if (status === 'copied') return msg`copied from ${code(oldPath)}`;
  return status === 'conflicted' ? msg`in conflict` : undefined;
}

/** A line for the file, then one for each function that changed. The largest changes are the ones kept. */
export function describeFile(file: DiffFile, places: readonly Place[], translate: Translate): string {
  const status = describeStatus(file);
  const note = file.note && literal(translate(file.note));
  const facts = [
    `**${literal(file.path)}**`,
    status && translate(status),
    lineCounts(file.additions, file.deletions),
    note,
  ];
  const kept = largest(
    places,
    most.places,
    ({ added, removed }) => added.lines.length + removed.lines.length,
  );
  const lines = kept.map((place) => describePlace(place, file, translate));
  if (places.length > kept.length) {
    lines.push(`- ${translate(msg`Smaller changes not listed here: ${places.length - kept.length}`)}`);
  }
  if (places.length === 0 && file.hunks.length > 0) {
    const cited = file.hunks[0]?.citation ?? file.hunks[0]?.oldCitation ?? '';
    lines.push(`- ${translate(msg`Only blank lines changed`)} ${cited}`);
  }
  return [facts.filter(Boolean).join(' · '), ...lines].join('\n');
}
