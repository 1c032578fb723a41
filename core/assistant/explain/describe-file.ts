import { citationLink } from '../../schemas/citation';
import { type Message, msg } from '../../schemas/message';
import type { DiffFile } from '../../schemas/reading';
import { firstFew } from '../../schemas/text';
import { diffBlock, escapeMarkdown, inlineCode, lineCounts } from './markdown';
import { type ChangedSection, importsSection, type SectionSide, unnamedSection } from './sections';

export type Translate = (message: Message) => string;

const limits = { sections: 10, citations: 3, quotedLines: 3, quotedCharacters: 120 };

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

export function links({ citations }: SectionSide): string {
  return firstFew(citations.map(citationLink), limits.citations).join(' ');
}

/** Quotes a short change or a changed declaration as a diff block. Other changes are not quoted. */
export function quoted({ name, added, removed }: ChangedSection): string[] {
  const isShort = [removed, added].every(({ lines }) => lines.length <= limits.quotedLines);
  const [before = [], after = []] = [removed, added].map(({ lines }) =>
    lines.filter(({ declares }) => isShort || declares).map(({ text }) => text.trim()),
  );
  const rows = [...before.map((line) => `- ${line}`), ...after.map((line) => `+ ${line}`)];
  const tells = name !== importsSection && String(before) !== String(after) && (isShort || rows.length === 2);
  return tells && rows.every((row) => row.length <= limits.quotedCharacters) ? diffBlock(rows) : [];
}

function describeSection(section: ChangedSection, { status }: DiffFile, translate: Translate): string {
  const { name, added, removed } = section;
  const isWholeFile = ['added', 'untracked', 'deleted'].includes(status);
  const bareName = name === importsSection ? msg`Imports` : name === unnamedSection && msg`Lines`;
  const what = isWholeFile
    ? bareName
      ? translate(bareName)
      : inlineCode(name)
    : translate(describeSectionChange(section));
  const before = links(removed);
  const isReplaced = before && added.lines.length > 0;
  const parts = [what, links(added), isReplaced ? `${translate(msg`previously`)} ${before}` : before];
  return [`- ${parts.filter(Boolean).join(' ')}`, ...(isWholeFile ? [] : quoted(section))].join('\n  ');
}

function describeStatus({ status, oldPath = '' }: DiffFile): Message | undefined {
  if (status === 'added' || status === 'untracked') return msg`a new file`;
  if (status === 'deleted') return msg`a deleted file`;
  if (status === 'renamed') return msg`renamed from ${inlineCode(oldPath)}`;
  if (status === 'copied') return msg`copied from ${inlineCode(oldPath)}`;
  return status === 'conflicted' ? msg`in conflict` : undefined;
}

/** Describes a file in one line, followed by a line for each of its largest changed sections. */
export function describeFile(
  file: DiffFile,
  sections: readonly ChangedSection[],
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
  const kept = largest(
    sections,
    limits.sections,
    ({ added, removed }) => added.lines.length + removed.lines.length,
  );
  const lines = kept.map((section) => describeSection(section, file, translate));
  if (sections.length > kept.length) {
    lines.push(`- ${translate(msg`Smaller changes not listed here: ${sections.length - kept.length}`)}`);
  }
  if (sections.length === 0 && file.hunks.length > 0) {
    const cited = file.hunks[0]?.citation ?? file.hunks[0]?.oldCitation ?? '';
    lines.push(`- ${translate(msg`Only blank lines changed`)} ${cited}`);
  }
  return [facts.filter(Boolean).join(' · '), ...lines].join('\n');
}
