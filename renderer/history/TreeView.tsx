import type { MenuItem } from '../app/menu-item';
import './files.css';
import { ChevronDown, ChevronRight, File } from 'lucide-react';
import { type KeyboardEvent, type RefObject, useMemo, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { shortId } from '../../core/schemas/git';
import type { TreeFile } from '../../core/schemas/history';
import { copyText } from '../app/desktop';
import { isComposing } from '../app/keys';
import { show, type ViewOf } from '../app/navigation';
import { useRead } from '../app/queries';
import { createTabStore } from '../app/window-state';
import { PathLabel, visibleName } from '../ui/PathLabel';
import { Empty, Loaded } from '../ui/States';
import { matchingRows, type TreeRow, treeRows } from '../ui/tree-rows';
import { VirtualList } from '../ui/VirtualList';
import { showFileHistory } from './actions';
import { CommitLine } from './CommitLine';

/** Kept outside the view, so that the same folders are open after Back, or at another commit. */
const useTree = createTabStore(() => ({ open: new Set<string>(), cursor: '', filter: '' }));

function toggle(folder: string): void {
  useTree.setState(({ open }) => ({ open: open.symmetricDifference(new Set([folder])) }));
}

function FileRow({ row: { path, type, id, name, depth }, isOpen }: { row: TreeRow; isOpen: boolean }) {
  const { t } = useTranslation('history');
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <span className="line" style={{ paddingLeft: depth * 14 }}>
      {type === 'directory' ? (
        <Chevron role="img" aria-label={t(isOpen ? 'tree.open' : 'tree.closed')} />
      ) : (
        <File className="dim" />
      )}
      {name === path ? <PathLabel path={path} /> : <span className="ellipsis">{visibleName(name)}</span>}
      {type === 'submodule' && <span className="dim small">{t('tree.submodule', { id: shortId(id) })}</span>}
      {type === 'symlink' && <span className="dim small">{t('tree.symlink')}</span>}
    </span>
  );
}

function Files({
  rev,
  files,
  list,
}: {
  rev: string;
  files: readonly TreeFile[];
  list: RefObject<HTMLDivElement | null>;
}) {
  const { t } = useTranslation(['history', 'common']);
  const { open, cursor, filter } = useTree();
  const rows = useMemo(
    () => (filter.trim() ? matchingRows(files, filter) : treeRows(files, open)),
    [files, open, filter],
  );
  const active = Math.max(
    0,
    rows.findIndex(({ path }) => path === cursor),
  );

  function activate(row: TreeRow | undefined) {
    if (row?.type === 'directory') toggle(row.path);
    else if (row && row.type !== 'submodule') show({ kind: 'file', path: row.path, rev });
  }

  function onKeyDown({ key, altKey }: KeyboardEvent) {
    const row = rows[active];
    if (!row || altKey) return;
    const isFolder = row.type === 'directory';
    if (isFolder && key === (open.has(row.path) ? 'ArrowLeft' : 'ArrowRight')) toggle(row.path);
    else if (key === 'ArrowLeft' && row.depth > 0)
      useTree.setState({ cursor: row.path.slice(0, -row.name.length - 1) });
  }

  function menuFor(index: number): MenuItem[] {
    const { path = '', type } = rows[index] ?? {};
    useTree.setState({ cursor: path });
    return [
      type === 'file' && {
        label: t('file.blame'),
        run: () => show({ kind: 'file', path, rev, blame: true }),
      },
      {
        label: t(type === 'directory' ? 'file.folderHistory' : 'file.history'),
        run: () => showFileHistory(path, rev),
      },
      { label: t('common:copyPath'), run: () => copyText(path) },
    ];
  }

  if (rows.length === 0)
    return <Empty title={t(files.length > 0 ? 'common:nothingMatches' : 'tree.empty')} />;
  return (
    <VirtualList
      ref={list}
      label={t('tree.title')}
      count={rows.length}
      active={active}
      onPick={(index, { byKeyboard }) => {
        useTree.setState({ cursor: rows[index]?.path ?? '' });
        if (!byKeyboard) activate(rows[index]);
      }}
      onActivate={(index) => activate(rows[index])}
      onKeyDown={onKeyDown}
      menuFor={menuFor}
    >
      {(index) => rows[index] && <FileRow row={rows[index]} isOpen={open.has(rows[index].path)} />}
    </VirtualList>
  );
}

export function TreeView({ view: { rev } }: { view: ViewOf<'tree'> }) {
  const { t } = useTranslation('history');
  const tree = useRead('history.tree', { commit: rev });
  const filter = useTree((state) => state.filter);
  const list = useRef<HTMLDivElement>(null);
  return (
    <div className="pane file-view">
      <header>
        <div className="pane-head">
          <h2>{tree.data ? t('tree.count', { count: tree.data.length }) : t('tree.title')}</h2>
          <input
            className="input push tree-filter"
            type="search"
            aria-label={t('tree.filter')}
            placeholder={t('tree.filter')}
            spellCheck={false}
            value={filter}
            onChange={(event) => useTree.setState({ filter: event.target.value })}
            onKeyDown={({ key, nativeEvent }) =>
              (key === 'Enter' || key === 'ArrowDown') && !isComposing(nativeEvent) && list.current?.focus()
            }
          />
        </div>
        <div className="history-strip line">
          <CommitLine id={rev} />
        </div>
      </header>
      <Loaded query={tree}>{(files) => <Files rev={rev} files={files} list={list} />}</Loaded>
    </div>
  );
}
