import { citationLink } from '../../schemas/citation';
import { type Message, msg } from '../../schemas/message';
import type { DiffFile } from '../../schemas/reading';
import { diffBlock, escapeMarkdown, inlineCode, lineCounts } from './markdown';
import { type ChangedSection, importsSection, type SectionSide, unnamedSection } from './sections';

export type Translate = (message: Message) => string;

const limits = { sections: 10, quotedLines: 3, quotedCharacters: 120 };

/** Returns the `count` largest items, in their original order. */
export function largest<T>(items: readonly T[], count: number, size: (item: T) => number): T[] {
  const kept = new Set(items.toSorted((one, other) => size(other) - size(one)).slice(0, count));
  return items.filter((item) => kept.has(item));
}

function describeSectionChange({ name, added, removed, survives }: ChangedSection): Message {
  if (name === importsSection) return msg`Imports changed`;
  if (name === unnamedSection) return msg`Lines changed`;
  const [before, after] = [removed, added].map(({ lines }) =>
    lines.find(({ declares }) => declares)?.text.trim(),
  );
  const named = inlineCode(name);
  if (before && after && before !== after) return msg`Changed in ${named}, including its declaration`;
  if (after && removed.lines.length === 0 && !survives) return msg`${named} is new`;
  if (before && added.lines.length === 0 && !survives) return msg`${named} was removed`;
  return msg`Changed in ${named}`;
}

/** Cites the longest run of a side's lines. One citation is enough to lead a reader to the rest. */
function link({ citations }: SectionSide): string {
  return largest(citations, 1, ({ startLine, endLine }) => endLine - startLine)
    .map(citationLink)
    .join('');
}

/** Cites a change at its new lines and at those that they replaced. It is empty if neither was read. */
export function citeSides(
  { added, removed }: Pick<ChangedSection, 'added' | 'removed'>,
  translate: Translate,
): string {
  const [now, before] = [link(added), link(removed)];
  return now && before ? `${now} ${translate(msg`previously`)} ${before}` : now || before;
}

/** Quotes a short change or a changed declaration as a diff block. Other changes are not quoted. */
export function quoted({
  name,
  added,
  removed,
}: Pick<ChangedSection, 'name' | 'added' | 'removed'>): string[] {
  // Lines that are far apart would mislead if they were quoted as one passage.
  const isShort = [removed, added].every(
    ({ lines }) => (lines.at(-1)?.number ?? 0) - (lines[0]?.number ?? 0) < limits.quotedLines,
  );
  const [before = [], after = []] = [removed, added].map(({ lines }) =>
    lines.filter(({ declares }) => isShort || declares).map(({ text }) => text.trim()),
  );
  const rows = [...before.map((line) => `- ${line}`), ...after.map((line) => `+ ${line}`)];
  const tells = name !== importsSection && String(before) !== String(after) && (isShort || rows.length === 2);
  return tells && rows.every((row) => row.length <= limits.quotedCharacters) ? diffBlock(rows) : [];
}

/** A list item, with the lines that it quotes if there is room for them. */
export interface Item {
  text: string;
  quote?: string[];
}

/** Formats items as a list. The first quotes that fit in `spare` lines are kept. */
export function listWithQuotes(items: readonly Item[], spare: number): string[] {
  let left = spare;
  return items.map(({ text, quote = [] }) => {
    const shown = quote.length <= left ? quote : [];
    left -= shown.length;
    return [`- ${text}`, ...shown].join('\n  ');
  });
}

function describeSection(section: ChangedSection, { status }: DiffFile, translate: Translate): Item {
  const { name } = section;
  const cited = citeSides(section, translate);
  if (!['added', 'untracked', 'deleted'].includes(status))
    return { text: `${translate(describeSectionChange(section))} ${cited}`, quote: quoted(section) };
  const bareName = name === importsSection ? msg`Imports` : name === unnamedSection && msg`Lines`;
  return { text: `${bareName ? translate(bareName) : inlineCode(name)} ${cited}` };
}

function describeStatus({ status, oldPath = '' }: DiffFile): Message | undefined {
  if (status === 'added' || status === 'untracked') return msg`a new file`;
  if (status === 'deleted') return msg`a deleted file`;
  if (status === 'renamed') return msg`renamed from ${inlineCode(oldPath)}`;
  if (status === 'copied') return msg`copied from ${inlineCode(oldPath)}`;
  return status === 'conflicted' ? msg`in conflict` : undefined;
}

/** Describes a file in one line, followed by a line for each of its largest changed sections, in `room` lines. */
export function describeFile(
  file: DiffFile,
  sections: readonly ChangedSection[],
  room: number,
  translate: Translate,
): string {
  const status = describeStatus(file);
  const note = file.note && escapeMarkdown(translate(file.note));
  const facts = [
    `**${escapeMarkdown(file.path)}**`,
    status && translate(status),
    lineCounts(file.additions, file.deletions),
    note,
  ];
  const heading = () => facts.filter(Boolean).join(' · ');
  const [only] = sections;
  if (sections.length === 1 && only?.name === unnamedSection) {
    const quote = quoted(only);
    return [`${heading()} ${citeSides(only, translate)}`, ...(quote.length < room ? quote : [])].join('\n');
  }
  const fitting = Math.min(limits.sections, room - 1);
  const kept = largest(sections, fitting, ({ added, removed }) => added.lines.length + removed.lines.length);
  if (sections.length > kept.length)
    facts.push(translate(msg`smaller changes not listed: ${sections.length - kept.length}`));
  const items = kept.map((section) => describeSection(section, file, translate));
  const lines = listWithQuotes(items, room - 1 - items.length);
  if (sections.length === 0 && file.hunks.length > 0) {
    const cited = file.hunks[0]?.citation ?? file.hunks[0]?.oldCitation ?? '';
    lines.push(`- ${translate(msg`Only blank lines changed`)} ${cited}`);
  }
  return [heading(), ...lines].join('\n');
}
