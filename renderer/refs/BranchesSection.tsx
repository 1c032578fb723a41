import { ListFilter, LoaderCircle } from 'lucide-react';
import { type KeyboardEvent, useDeferredValue, useMemo, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { z } from 'zod';
import type { Ref } from '../../core/schemas/git';
import { english } from '../../core/schemas/message';
import { useCommand } from '../app/commands';
import { isComposing } from '../app/keys';
import { translateMessage } from '../app/language';
import { createPreference } from '../app/preferences';
import { useRead, useRefs } from '../app/queries';
import { useRepository } from '../app/window-state';
import { Button, IconButton } from '../ui/Button';
import { MenuButton } from '../ui/Menu';
import { Failure, Loading } from '../ui/States';
import { createBranchAt } from './actions';
import { BranchTree } from './BranchTree';
import { branchTree, matchingBranches, sortBranches } from './branch-rows';
import { useBranchList } from './branch-selection';
import { useBranchStates } from './branch-states';
import { SectionHead } from './RefSection';
import { deleteBranches, isFree } from './several-branches';
import { useReadStacks } from './stacks';

const isOpenPreference = createPreference('branches.open', z.boolean(), true);

function BranchFilter({ onLeave }: { onLeave(): void }) {
  const { t } = useTranslation('refs');
  const filter = useBranchList((list) => list.filter);
  const setFilter = (text: string) => useBranchList.setState({ filter: text });

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event.nativeEvent)) return;
    if (event.key === 'Escape' && filter) setFilter('');
    else if (event.key === 'Enter' || event.key === 'ArrowDown') onLeave();
    else return;
    event.preventDefault();
  }

  const items = () =>
    (['merged', 'unmerged', 'gone'] as const).map((word) => ({
      label: t(`state.only.${word}`),
      detail: `is:${word}`,
      run: () => setFilter(`is:${word}`),
    }));
  return (
    <div className="branch-filter">
      <input
        className="input small"
        type="search"
        aria-label={t('filterIn', { title: t('branch.title') })}
        placeholder={t('filter')}
        spellCheck={false}
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <MenuButton items={items}>
        <IconButton icon={ListFilter} label={t('state.filterBy')} />
      </MenuButton>
    </div>
  );
}

function useOtherWorktrees(): Map<string, string> {
  const hasGit = useRepository().readOnly?.code !== 'git_missing';
  const { data } = useRead('worktree.list', undefined, { enabled: hasGit });
  return useMemo(
    () =>
      new Map(data?.flatMap(({ branch, path, isCurrent }) => (branch && !isCurrent ? [[branch, path]] : []))),
    [data],
  );
}

export function BranchesSection() {
  const { t } = useTranslation('refs');
  const { data: newestRefs, error } = useRefs();
  // Thousands of branches are sorted in a task of their own, apart from all else that a moved ref draws again.
  const refs = useDeferredValue(newestRefs);
  const isOpen = isOpenPreference.useValue();
  const { folders, selected, filter: typed } = useBranchList();
  const filter = useDeferredValue(typed.trim());
  const list = useRef<HTMLDivElement>(null);
  const worktrees = useOtherWorktrees();
  const sorted = useMemo(() => sortBranches(refs ?? []), [refs]);
  const stacks = useReadStacks();
  const tree = useMemo(() => branchTree(sorted, folders, stacks.data), [sorted, folders, stacks.data]);
  const showsRemote = isOpen && (filter !== '' || tree.some(({ branch }) => branch?.kind === 'remote'));
  const [local, remote] = [useBranchStates('branch', true), useBranchStates('remote', showsRemote)];
  const stateOf = useMemo(
    () => (branch: Ref) => (branch.kind === 'branch' ? local.stateOf(branch) : remote.stateOf(branch)),
    [local.stateOf, remote.stateOf],
  );
  const rows = useMemo(
    () => (filter ? matchingBranches(sorted, filter, stateOf) : tree),
    [sorted, filter, stateOf, tree],
  );
  const chosen = useMemo(
    () => [
      ...new Set(
        rows.flatMap(({ key, branch, folder }) =>
          selected.has(key) ? (branch ?? folder?.branches ?? []) : [],
        ),
      ),
    ],
    [rows, selected],
  );
  const merged = useMemo(
    () =>
      (filter ? rows.flatMap(({ branch }) => branch ?? []) : sorted).filter(
        (branch) => isFree(branch, worktrees) && stateOf(branch)?.merged && !stateOf(branch)?.isProtected,
      ),
    [filter, rows, sorted, worktrees, stateOf],
  );
  const cleanUp = () => deleteBranches(merged, worktrees);
  const deletable = selected.size > 1 ? chosen.filter((branch) => isFree(branch, worktrees)) : [];

  function focusList() {
    isOpenPreference.set(true);
    if (list.current) list.current.focus();
    else requestAnimationFrame(() => list.current?.focus());
  }
  useCommand({
    id: 'branch.focus',
    title: t('commands.focus'),
    menu: 'view',
    revealsPane: true,
    run: focusList,
  });
  useCommand({
    id: 'branch.cleanUp',
    title: t('commands.cleanUp'),
    menu: 'branch',
    enabled: merged.length > 0,
    run: cleanUp,
  });

  const failed = local.query.isError
    ? local.query
    : showsRemote && remote.query.isError
      ? remote.query
      : null;
  const isSearching = [local, remote].some(({ query }) => query.isLoading);
  return (
    <div className="ref-section branches" data-open={isOpen}>
      <SectionHead
        title={t('branch.title')}
        count={refs && sorted.filter(({ kind }) => kind === 'branch').length}
        isOpen={isOpen}
        onToggle={() => isOpenPreference.set(!isOpen)}
        add={{ label: t('branch.new'), run: () => createBranchAt('HEAD') }}
      >
        {deletable.length > 0 ? (
          <Button variant="quiet" className="action" onClick={() => deleteBranches(chosen, worktrees)}>
            {t('several.deleteShort', { count: deletable.length })}
          </Button>
        ) : isSearching ? (
          <LoaderCircle className="spinner dim" role="img" aria-label={t('state.searching')} />
        ) : (
          merged.length > 0 && (
            <Button variant="quiet" className="action" title={t('several.cleanUpHint')} onClick={cleanUp}>
              {t('several.cleanUp', { count: merged.length })}
            </Button>
          )
        )}
      </SectionHead>
      {isOpen && error && <Failure error={error} />}
      {isOpen && !error && !refs && <Loading />}
      {isOpen && !error && refs && (
        <>
          {(sorted.length > 1 || typed) && <BranchFilter onLeave={focusList} />}
          {rows.length > 0 ? (
            <BranchTree rows={rows} chosen={chosen} stateOf={stateOf} worktrees={worktrees} list={list} />
          ) : (
            <p className="ref-section-empty dim small">
              {!filter ? t('branch.none') : isSearching ? t('state.searching') : t('noMatch')}
            </p>
          )}
          {failed && <Failure error={failed.error} onRetry={() => void failed.refetch()} />}
          {stacks.error && !failed && <Failure error={stacks.error} onRetry={() => void stacks.refetch()} />}
          {local.notChecked.map((note) => (
            <p key={english(note)} className="branch-note dim small">
              {translateMessage(note)}
            </p>
          ))}
        </>
      )}
    </div>
  );
}
