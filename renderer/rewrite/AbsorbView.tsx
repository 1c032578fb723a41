import { hashKey } from '@tanstack/react-query';
import { type KeyboardEvent, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { shortId } from '../../core/schemas/git';
import { english } from '../../core/schemas/message';
import type { Operation } from '../../core/schemas/operation';
import type { Absorption, Placement } from '../../core/schemas/rewrite';
import { shortcutOf } from '../app/keys';
import { translateMessage } from '../app/language';
import type { MenuItem } from '../app/menu-item';
import { show } from '../app/navigation';
import { useRead } from '../app/queries';
import { Button } from '../ui/Button';
import { CloseButton } from '../ui/CloseButton';
import { SelectField } from '../ui/Field';
import { PathLabel, visibleName } from '../ui/PathLabel';
import { useRowSelection } from '../ui/row-selection';
import { Empty, Loaded } from '../ui/States';
import { VirtualList } from '../ui/VirtualList';
import { CodeLine } from './CodeLine';
import { EditFooter, Outlook } from './EditFooter';

const rowHeight = 42;
const mostLinesShown = 400;

export function showAbsorb(): void {
  show({ kind: 'absorb' });
}

/** A choice holds only while the hunk stays as it was. */
const keyOf = ({ path, line, removed, added }: Placement) => hashKey([path, line, removed, added]);

function HunkLines({ hunk: { removed, added, line } }: { hunk: Placement }) {
  const { t } = useTranslation(['rewrite', 'plans']);
  const lines = [
    ...removed.map((text, index) => ({ kind: 'removed', text, number: line + index }) as const),
    ...added.map((text) => ({ kind: 'added', text }) as const),
  ];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region needs focus
    <div className="pane-body" tabIndex={0}>
      {lines.length === 0 && <Empty title={t('absorb.wholeFile')} />}
      {lines.slice(0, mostLinesShown).map((one, index) => (
        <CodeLine key={index} {...one} />
      ))}
      {lines.length > mostLinesShown && (
        <p className="dim">{t('plans:more', { count: lines.length - mostLinesShown })}</p>
      )}
    </div>
  );
}

function AbsorbEditor({ absorption: { hunks, commits, isStaged, notChecked } }: { absorption: Absorption }) {
  const { t } = useTranslation(['rewrite', 'plans']);
  const [chosen, setChosen] = useState<ReadonlyMap<string, string | null>>(new Map());
  const keys = hunks.map(keyOf);
  const selection = useRowSelection(keys);
  const targets = [null, ...commits.map(({ id }) => id)];
  const placed = hunks.map((hunk, index) => {
    const choice = chosen.get(keys[index] ?? '');
    const commit = choice !== undefined && targets.includes(choice) ? choice : hunk.commit;
    return { ...hunk, commit, why: commit === hunk.commit ? (hunk.reason ?? 'doubtful') : 'chosen' } as const;
  });
  const current = placed[selection.active];
  const count = placed.filter(({ commit }) => commit).length;
  const operation: Operation | undefined =
    count > 0
      ? { kind: 'absorb', placements: placed.map(({ path, line, commit }) => ({ path, line, commit })) }
      : undefined;

  const nameOf = (id: string | null) =>
    id
      ? `${shortId(id)} ${visibleName(commits.find((commit) => commit.id === id)?.subject ?? '')}`
      : t('absorb.stays');
  const send = (picked: Iterable<string>, commit: string | null) =>
    setChosen(new Map([...chosen, ...Array.from(picked, (key) => [key, commit] as const)]));

  function onKeyDown(event: KeyboardEvent) {
    const at = targets.indexOf(current?.commit ?? null);
    const to = { Right: (at + 1) % targets.length, Left: at - 1, Delete: 0, Backspace: 0 }[
      shortcutOf(event, false)
    ];
    if (to === undefined) return;
    event.preventDefault();
    send(selection.selected, targets.at(to) ?? null);
  }

  function menuFor(index: number): MenuItem[] {
    const picked = selection.takeAt(index);
    return targets.map((id) => ({
      label: nameOf(id),
      checked: id === placed[index]?.commit,
      run: () => send(picked, id),
    }));
  }

  return (
    <div className="beside-code">
      <div className="pane rewrite absorb">
        <p className="dim small">
          {t(isStaged ? 'absorb.ofStaged' : 'absorb.ofAll')} {t('absorb.help')}
        </p>
        <VirtualList
          label={t('absorb.hunks')}
          count={placed.length}
          rowHeight={rowHeight}
          active={selection.active}
          isSelected={selection.isSelected}
          onPick={selection.pick}
          onKeyDown={onKeyDown}
          menuFor={menuFor}
        >
          {(index) => {
            const hunk = placed[index];
            return (
              hunk && (
                <div className="placement">
                  <span className="line">
                    <PathLabel path={hunk.path} />
                    <span className="push dim small">{t('absorb.line', { line: hunk.line })}</span>
                  </span>
                  <span className={`ellipsis small ${hunk.commit ? 'accent' : 'dim'}`}>
                    {hunk.commit && '→ '}
                    {nameOf(hunk.commit)}
                  </span>
                </div>
              )
            );
          }}
        </VirtualList>
        {notChecked.map((note) => (
          <p key={english(note)} className="dim small">
            {translateMessage(note)}
          </p>
        ))}
        {operation && <Outlook operation={operation} />}
        <EditFooter view="absorb" label={t('absorb.run', { count })} operation={operation}>
          <Button className="push" disabled={chosen.size === 0} onClick={() => setChosen(new Map())}>
            {t('plans:rebase.startOver')}
          </Button>
        </EditFooter>
      </div>
      {current && (
        <div className="pane rewrite">
          <div className="absorb-target">
            <SelectField
              label={t('absorb.target')}
              hint={t(`absorb.why.${current.why}`)}
              value={current.commit ?? ''}
              options={targets.map((id) => ({ value: id ?? '', label: nameOf(id) }))}
              onValue={(id) => send(selection.selected, id || null)}
            />
          </div>
          <HunkLines hunk={current} />
        </div>
      )}
    </div>
  );
}

/** Shows which commit each uncommitted hunk belongs to, and lets the user overrule that. */
export function AbsorbView() {
  const { t } = useTranslation('rewrite');
  return (
    <>
      <header className="pane-head">
        <h2>{t('absorb.title')}</h2>
        <CloseButton />
      </header>
      <Loaded query={useRead('rewrite.absorb', {})}>
        {(absorption) =>
          absorption.hunks.length === 0 ? (
            <Empty title={t('absorb.noChanges')}>{t('absorb.noChangesHint')}</Empty>
          ) : absorption.commits.length === 0 ? (
            <Empty title={t('absorb.noCommits')}>{t('absorb.noCommitsHint')}</Empty>
          ) : (
            <AbsorbEditor absorption={absorption} />
          )
        }
      </Loaded>
    </>
  );
}
