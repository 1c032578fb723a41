import { t } from 'i18next';
import { type FileDiff, type SideEncoding, sideText, type TextDiff } from '../../core/schemas/diff';
import { type ChangedFile, submoduleMode } from '../../core/schemas/git';
import { visibleName } from '../ui/PathLabel';

/** Something about a changed file that its lines do not show. */
interface Note {
  text: string;
  isWarning?: boolean;
  /** The encoding that the note names, if a person may choose another. */
  encoding?: string | undefined;
}

const modeNames = {
  '100644': 'file',
  '100755': 'executable',
  '120000': 'link',
  [submoduleMode]: 'submodule',
} as const;

function modeName(mode: string): string {
  return mode in modeNames
    ? `${t(`diff:mode.${modeNames[mode as keyof typeof modeNames]}`)} (${mode})`
    : mode;
}

function encodingName({ encoding, hasMark }: SideEncoding): string {
  const name = encoding.toUpperCase().replace('WINDOWS', 'Windows').replace('SHIFT_', 'Shift ');
  return hasMark ? `${name} BOM` : name;
}

function encodingNote({ runs, encodings: { before, after } }: TextDiff): Note | false {
  const side = after ?? before;
  if (!side) return false;
  const [from, to] = [encodingName(before ?? side), encodingName(side)];
  // Plain ASCII passes for UTF-8, but is just as much in any of the legacy encodings.
  const isAscii = (name: 'before' | 'after') => !/\P{ASCII}/u.test(sideText(runs, name));
  const isLegacy = (name: string) => !name.startsWith('UTF');
  const isSame =
    from === to ||
    (from === 'UTF-8' && isLegacy(to) && isAscii('before')) ||
    (to === 'UTF-8' && isLegacy(from) && isAscii('after'));
  if (!isSame) return { text: t('diff:note.encodingChanged', { from, to }), isWarning: true };
  return (
    to !== 'UTF-8' && {
      text: t(side.unsure ? 'diff:note.encodingGuessed' : 'diff:note.encoding', { name: to }),
      encoding: isLegacy(to) || side.unsure ? side.encoding : undefined,
    }
  );
}

function lineEndName(text: string): string {
  return [/\r\n/.test(text) && 'CRLF', /(?<!\r)\n/.test(text) && 'LF'].filter(Boolean).join(' + ');
}

function textNotes(diff: TextDiff): (Note | false)[] {
  const changed = diff.runs.filter(({ kind }) => kind !== 'context');
  const [removed, added] = [sideText(changed, 'before'), sideText(changed, 'after')];
  const withLf = (side: 'before' | 'after') => sideText(diff.runs, side).replaceAll('\r\n', '\n');
  const isOnlyLineEnds =
    removed !== added && (removed + added).includes('\r\n') && withLf('before') === withLf('after');
  return [
    encodingNote(diff),
    isOnlyLineEnds && {
      text: t('diff:note.lineEnds', { from: lineEndName(removed), to: lineEndName(added) }),
      isWarning: true,
    },
    /\p{Bidi_Control}/u.test(sideText(diff.runs, 'after')) && { text: t('diff:note.bidi'), isWarning: true },
    diff.truncated && { text: t('diff:note.truncated'), isWarning: true },
  ];
}

export function notesFor({ status, oldPath, oldMode, newMode }: ChangedFile, diff: FileDiff): Note[] {
  const isMoved = status === 'renamed' || status === 'copied';
  const hasOtherMode = oldMode !== null && newMode !== null && oldMode !== newMode;
  return [
    isMoved && { text: t(`diff:note.${status}`, { path: visibleName(oldPath) }) },
    hasOtherMode && { text: t('diff:note.mode', { from: modeName(oldMode), to: modeName(newMode) }) },
    oldMode === null && newMode === '100755' && { text: t('diff:note.executable') },
    status === 'conflicted' && { text: t('diff:note.conflicted'), isWarning: true },
    ...(diff.kind === 'text' ? textNotes(diff) : []),
  ].filter((note) => note !== false);
}
