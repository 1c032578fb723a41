import { type UseQueryResult, useQueries } from '@tanstack/react-query';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type KeyboardEvent, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { FileDiff } from '../../core/schemas/diff';
import { shortcutOf } from '../app/keys';
import { useApi } from '../app/window-state';
import type { DiffEntry } from '../diff/entry';
import { fileQuery } from '../diff/queries';
import { Button } from '../ui/Button';
import { ChangeLetter, PathLabel } from '../ui/PathLabel';
import { useRowSelection } from '../ui/row-selection';
import { Failure } from '../ui/States';
import { VirtualList } from '../ui/VirtualList';
import { CodeLine } from './CodeLine';
import { assign, partsOf, type SplitDraft } from './split-draft';
import { rowsOfFile, type SplitRow } from './split-rows';

const mostOpenAtFirst = 12;
const colours = 5;
const rowHeight = 20;

export function PartNumber({ part }: { part: number }) {
  return (
    <span className="part-number" data-colour={part % colours}>
      {part + 1}
    </span>
  );
}

function RowContent({ row: { entry, line, hunkAt }, isOpen }: { row: SplitRow; isOpen: boolean }) {
  const { t } = useTranslation('rewrite');
  if (line) return <CodeLine {...line} number={line.kind === 'removed' ? line.oldNumber : line.newNumber} />;
  if (hunkAt !== undefined)
    return <span className="split-hunk dim small">{t('split.hunk', { line: hunkAt })}</span>;
  return (
    <span className="split-file line">
      {isOpen ? <ChevronDown className="dim" /> : <ChevronRight className="dim" />}
      <ChangeLetter kind={entry.file.status} /> <PathLabel path={entry.file.path} />
    </span>
  );
}

function combine(results: UseQueryResult<FileDiff>[]) {
  return { diffs: results.map(({ data }) => data), error: results.find(({ error }) => error)?.error };
}

interface SplitChangesProps {
  entries: readonly DiffEntry[];
  draft: SplitDraft;
  onChange(draft: SplitDraft): void;
}

/** The commit's files, hunks and lines, each with the number of the part that it goes to. */
export function SplitChanges({ entries, draft, onChange }: SplitChangesProps) {
  const { t } = useTranslation('rewrite');
  const api = useApi();
  const [open, setOpen] = useState(
    () => new Set(entries.length <= mostOpenAtFirst ? entries.map(({ key }) => key) : []),
  );
  const opened = useMemo(() => entries.filter(({ key }) => open.has(key)), [entries, open]);
  const { diffs, error } = useQueries({
    queries: opened.map((entry) => fileQuery(api, entry, false, false)),
    combine,
  });
  const rows = useMemo(
    () => entries.flatMap((entry) => rowsOfFile(entry, diffs[opened.indexOf(entry)])),
    [entries, opened, diffs],
  );
  const selection = useRowSelection(rows.map(({ key }) => key));
  const parts = Array.from({ length: draft.messages.length + 1 }, (_, part) => part);
  const labelOf = (part: number) =>
    part < draft.messages.length ? t('split.send', { number: part + 1 }) : t('split.sendToNew');

  function send(keys: ReadonlySet<string>, part: number) {
    let next = draft;
    for (const [path, own] of Map.groupBy(
      rows.filter(({ key }) => keys.has(key)),
      ({ entry }) => entry.file.path,
    )) {
      // A range that runs on into a file's lines passes over its own row.
      const all = own.at(-1)?.lines?.all;
      const picked = new Set(own.flatMap(({ lines }) => lines?.own ?? []));
      if (!all || picked.size > 0) next = assign(next, part, path, all && { picked, all });
    }
    onChange(next);
  }

  function toggle(index: number) {
    const key = rows[index]?.entry.key ?? '';
    selection.pick(rows.findIndex((row) => row.key === key));
    setOpen(open.symmetricDifference(new Set([key])));
  }

  function onKeyDown(event: KeyboardEvent) {
    const pressed = shortcutOf(event, false).replace('Numpad', '');
    const { active } = selection;
    const isHead = ({ line }: SplitRow) => !line;
    if (/^[1-9]$/.test(pressed))
      send(selection.selected, Math.min(Number(pressed) - 1, draft.messages.length));
    else if (pressed === 'Right')
      selection.pick(rows.findIndex((row, index) => index > active && isHead(row)));
    else if (pressed === 'Left')
      selection.pick(rows.findLastIndex((row, index) => index < active && isHead(row)));
    else return;
    event.preventDefault();
  }

  return (
    <div className="pane rewrite split-changes" data-takes-focus>
      <div className="line buttons">
        <span className="dim small">{t('split.sendTo')}</span>
        {parts.map((part) => (
          <Button key={part} aria-label={labelOf(part)} onClick={() => send(selection.selected, part)}>
            {part < draft.messages.length ? <PartNumber part={part} /> : t('split.new')}
          </Button>
        ))}
      </div>
      {error && <Failure error={error} />}
      <VirtualList
        label={t('split.changes')}
        count={rows.length}
        rowHeight={rowHeight}
        active={selection.active}
        isSelected={selection.isSelected}
        onPick={selection.pick}
        onActivate={toggle}
        onKeyDown={onKeyDown}
        menuFor={(index) => {
          const keys = selection.takeAt(index);
          return parts.map((part) => ({ label: labelOf(part), run: () => send(keys, part) }));
        }}
      >
        {(index) => {
          const row = rows[index];
          if (!row) return null;
          const own = row.lines?.own.length === 0 ? [] : partsOf(draft, row.entry.file.path, row.lines?.own);
          return (
            <>
              <span className="part-numbers line">
                {own.map((part) => (
                  <PartNumber key={part} part={part} />
                ))}
              </span>
              <RowContent row={row} isOpen={open.has(row.entry.key)} />
            </>
          );
        }}
      </VirtualList>
    </div>
  );
}
