import { ChevronDown, ChevronRight, Square, SquareCheck } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { fullName } from '../../core/schemas/graph';
import { baseName } from '../../core/schemas/paths';
import { LineCounts } from '../diff/FileHeader';
import { ChangeTag, SymbolCounts } from '../graph/SymbolRow';
import { ChangeLetter, visibleName } from '../ui/PathLabel';
import { CommentCount } from './comments/comments-tab';
import type { TreeRow } from './tree-rows';

/** A part of a row that acts on a click. The list has a key for the same. */
function Handle({
  className,
  onClick,
  children,
}: {
  className: string;
  onClick(): void;
  children: ReactNode;
}) {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions lint/a11y/useKeyWithClickEvents: the list takes the keys
    <span
      className={className}
      onClick={(event) => {
        event.stopPropagation();
        onClick();
      }}
      onDoubleClick={(event) => event.stopPropagation()}
    >
      {children}
    </span>
  );
}

interface TreeRowContentProps {
  row: TreeRow;
  isViewed: boolean;
  /** How many of a file's comments are not resolved. */
  comments: number;
  onToggle(row: TreeRow): void;
  onViewed(row: TreeRow): void;
}

export const TreeRowContent = memo(({ row, isViewed, comments, onToggle, onViewed }: TreeRowContentProps) => {
  const { t, i18n } = useTranslation('review');
  if (row.kind === 'symbol') {
    const { symbol } = row;
    return (
      <>
        <span className="symbol line mono" title={visibleName(fullName(symbol))}>
          {symbol.container && <span className="dim ellipsis">{visibleName(symbol.container)}</span>}
          <span className="own ellipsis">{(symbol.container ? '.' : '') + visibleName(symbol.name)}</span>
        </span>{' '}
        {symbol.change !== 'body' && <ChangeTag {...symbol} />}{' '}
        <span className="if-room">{symbol.described && <SymbolCounts symbol={symbol.described} />}</span>
      </>
    );
  }
  const Chevron = row.isOpen ? ChevronDown : ChevronRight;
  const isNested = row.kind === 'file' && row.isNested;
  const expander = (
    <Handle className={isNested ? 'expander nested dim' : 'expander dim'} onClick={() => onToggle(row)}>
      {row.isOpen !== undefined && (
        <Chevron role="img" aria-label={t(row.isOpen ? 'tree.open' : 'tree.closed')} />
      )}
    </Handle>
  );
  const Box = isViewed ? SquareCheck : Square;
  const mark = (
    <Handle className={isViewed ? 'viewed-mark accent' : 'viewed-mark dim'} onClick={() => onViewed(row)}>
      <Box role="img" aria-label={t(isViewed ? 'tree.viewed' : 'tree.notViewed')} />
    </Handle>
  );
  if (row.kind !== 'file') {
    const name =
      row.kind === 'group' ? t(`group.${row.group}`) : visibleName(row.folder) || t('tree.topLevel');
    return (
      <>
        {expander}
        {!row.isOpen && mark}
        <span className={`${row.kind} ellipsis`} title={name}>
          <bdi>{name}</bdi>
        </span>{' '}
        {(row.kind === 'group' || !row.isOpen) && (
          <span className="push dim small">{row.entries.length.toLocaleString(i18n.language)}</span>
        )}
      </>
    );
  }
  const { file, size } = row.entry;
  return (
    <>
      {expander}
      {mark}
      <span className={isViewed ? 'ellipsis dim' : 'ellipsis'} title={visibleName(file.path)}>
        {visibleName(baseName(file.path))}
      </span>{' '}
      <span className="push line sizes">
        {comments > 0 && <CommentCount count={comments} />}
        {file.status !== 'modified' && <ChangeLetter kind={file.status} />} {size && <LineCounts {...size} />}
      </span>
    </>
  );
});
