import { ChevronDown, ChevronRight, File } from 'lucide-react';
import { type KeyboardEvent, type RefObject, useEffect, useMemo, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { TreeFile } from '../../core/schemas/history';
import { foldersOf } from '../../core/schemas/paths';
import type { SymbolKey } from '../../core/schemas/scene';
import { isComposing } from '../app/keys';
import { useRead } from '../app/queries';
import { createTabStore } from '../app/window-state';
import { PathLabel, visibleName } from '../ui/PathLabel';
import { Empty, Loaded } from '../ui/States';
import { matchingRows, treeRows } from '../ui/tree-rows';
import { VirtualList } from '../ui/VirtualList';
import { type GraphPage, pathOf, showPage, showSymbol } from './pages';
import { SourceLocation } from './SourceLocation';

interface ListProps {
  files: readonly TreeFile[];
  list: RefObject<HTMLDivElement | null>;
}

const useNavigator = createTabStore(() => ({ open: new Set<string>(), cursor: '', search: '' }));

function setOpen(folders: readonly string[], isOpen: boolean): void {
  useNavigator.setState(({ open }) => ({ open: open[isOpen ? 'union' : 'difference'](new Set(folders)) }));
}

function Tree({ files, list, shown }: ListProps & { shown: string }) {
  const { t } = useTranslation('graph');
  const { open, cursor } = useNavigator();
  const rows = useMemo(() => treeRows(files, open), [files, open]);
  const active = rows.findIndex(({ path }) => path === cursor);

  useEffect(() => {
    setOpen([...foldersOf(shown), shown], true);
    useNavigator.setState({ cursor: shown });
  }, [shown]);

  function activate(index: number) {
    const { path = '', type } = rows[index] ?? {};
    setOpen([path], path !== shown || !open.has(path));
    showPage({ kind: type === 'directory' ? 'folder' : 'file', path });
  }

  function onKeyDown({ key, altKey }: KeyboardEvent) {
    if (altKey || (key !== 'ArrowLeft' && key !== 'ArrowRight')) return;
    const isOpenFolder = rows[active]?.type === 'directory' && open.has(cursor);
    if (key === 'ArrowRight' || isOpenFolder) setOpen([cursor], key === 'ArrowRight');
    else useNavigator.setState({ cursor: foldersOf(cursor).at(-1) ?? cursor });
  }

  return (
    <VirtualList
      ref={list}
      label={t('files')}
      count={rows.length}
      active={active}
      activeKey={cursor}
      onPick={(index, { byKeyboard }) => {
        useNavigator.setState({ cursor: rows[index]?.path ?? '' });
        if (!byKeyboard) activate(index);
      }}
      onActivate={activate}
      onKeyDown={onKeyDown}
    >
      {(index) => {
        const { name = '', path = '', depth = 0, type } = rows[index] ?? {};
        const Icon = type !== 'directory' ? File : open.has(path) ? ChevronDown : ChevronRight;
        return (
          <span className="line" style={{ paddingLeft: depth * 10 }} title={path}>
            <Icon className="dim" />
            <span className="ellipsis">{visibleName(name)}</span>
          </span>
        );
      }}
    </VirtualList>
  );
}

function Matches({ files, list, search, symbols }: ListProps & { search: string; symbols: SymbolKey[] }) {
  const { t } = useTranslation(['graph', 'common']);
  const [active, setActive] = useState(0);
  const matches = useMemo(() => [...symbols, ...matchingRows(files, search)], [symbols, files, search]);
  useEffect(() => setActive(0), [search]);

  function activate(index: number) {
    const match = matches[index];
    if (match && 'line' in match) showSymbol(match);
    else if (match) showPage({ kind: 'file', path: match.path });
  }

  if (matches.length === 0) return <Empty title={t('common:nothingMatches')} />;
  return (
    <VirtualList
      ref={list}
      label={t('matches')}
      count={matches.length}
      active={active}
      onPick={(index, { byKeyboard }) => {
        setActive(index);
        if (!byKeyboard) activate(index);
      }}
      onActivate={activate}
    >
      {(index) => {
        const match = matches[index];
        if (!match || !('line' in match)) return <PathLabel path={match?.path ?? ''} />;
        return (
          <>
            <span className="mono ellipsis" title={match.name}>
              {match.name}
            </span>
            <SourceLocation {...match} />
          </>
        );
      }}
    </VirtualList>
  );
}

/** The source files as a tree, or the symbols and files that match a search. */
export function Navigator({ page, paths }: { page: GraphPage; paths: readonly string[] }) {
  const { t } = useTranslation('graph');
  const typed = useNavigator((state) => state.search);
  const search = typed.trim();
  const list = useRef<HTMLDivElement>(null);
  const files = useMemo(() => paths.map((path): TreeFile => ({ path, type: 'file', id: '' })), [paths]);
  const symbols = useRead('graph.search', search, { enabled: search !== '', keepPrevious: true });
  return (
    <nav className="pane side" aria-label={t('navigator')}>
      <input
        className="input graph-search"
        type="search"
        aria-label={t('search')}
        placeholder={t('search')}
        spellCheck={false}
        maxLength={300}
        value={typed}
        onChange={(event) => useNavigator.setState({ search: event.target.value })}
        onKeyDown={({ key, nativeEvent }) =>
          (key === 'Enter' || key === 'ArrowDown') && !isComposing(nativeEvent) && list.current?.focus()
        }
      />
      {search ? (
        <Loaded query={symbols}>
          {(found) => <Matches files={files} list={list} search={search} symbols={found} />}
        </Loaded>
      ) : (
        <Tree files={files} list={list} shown={pathOf(page)} />
      )}
    </nav>
  );
}
