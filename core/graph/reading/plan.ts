import { readChangeBlocks } from '../../git/commands/patches';
import type { ChangedFile, Comparison } from '../../schemas/git';
import {
  type ChangeBlock,
  type FileGroup,
  type Fold,
  fileGroups,
  type ListedSymbol,
  linesSavedBy,
  type PlannedFile,
  type ReadingPlan,
} from '../../schemas/reading-plan';
import type { SymbolChange } from '../identity/changes';
import { isReviewed } from '../identity/version';
import { roleOf } from '../queries/roles';
import type { QueryContext } from '../query';
import { type Compared, compareSides } from '../review/compare';
import { reviewCompared } from '../review/review';
import { findFolds } from './folds';
import { groupOf } from './groups';
import { inReadingOrder } from './order';

function listSymbol({
  change,
  symbol,
  old,
  isEdited,
  editedLines,
  removedLines,
}: SymbolChange): ListedSymbol {
  const [edited, removed] = [editedLines[0]?.[0], removedLines[0]?.[0]];
  const isOld =
    change === 'removed' ||
    (!edited && removed !== undefined && change !== 'moved' && old?.path === symbol.path);
  return {
    name: symbol.name,
    ...(symbol.container && { container: symbol.container }),
    change,
    edited: (change === 'moved' || change === 'renamed') && isEdited,
    line: (isOld ? removed : edited) ?? symbol.startLine,
    isOld,
  };
}

/** Lists each file's changed symbols from top to bottom, by its new path. */
function listSymbols({ changes, identity: { pairs } }: Compared): Map<string, ListedSymbol[]> {
  const listed = changes
    .filter(({ change, symbol, old }) => {
      const onlyItsFileMoved = change === 'moved' && !!old && pairs.isInPlace(old, symbol);
      return isReviewed(symbol) && change !== 'formatting' && !onlyItsFileMoved;
    })
    .concat(
      changes
        .filter((one) => isEditedInRenamedFile(pairs, one))
        .map((one) => ({ ...one, change: one.hasNewSignature ? 'signature' : 'body' })),
    )
    .sort((one, other) => one.symbol.line - other.symbol.line);
  const pathOf = ({ change, symbol: { path } }: SymbolChange) =>
    (change === 'removed' && pairs.newPaths.get(path)) || path;
  return new Map(Array.from(Map.groupBy(listed, pathOf), ([path, own]) => [path, own.map(listSymbol)]));
}

function isEditedInRenamedFile(
  pairs: Compared['identity']['pairs'],
  { change, symbol, old, isEdited }: SymbolChange,
) {
  return change === 'moved' && isEdited && !!old && pairs.isInPlace(old, symbol);
}

/** Finds the files whose changed symbols a file uses. */
function findNeeds({ changes, after: { graph } }: Compared): (path: string) => string[] {
  const changed = new Set(
    changes.flatMap(({ change, symbol }) => (change === 'removed' || change === 'formatting' ? [] : symbol)),
  );
  const isChanged = (symbol: SymbolChange['symbol'] | undefined): boolean =>
    symbol !== undefined && (changed.has(symbol) || isChanged(symbol.parent));
  return (path) =>
    graph.file(path)
      ? graph
          .usesIn(path)
          .flatMap(({ to, confidence }) => (confidence === 'certain' && isChanged(to) ? to.path : []))
      : [];
}

function isMechanical(file: ChangedFile, blocks: readonly ChangeBlock[], folds: readonly Fold[]): boolean {
  if (file.oldMode && file.newMode && file.oldMode !== file.newMode) return false;
  if (folds.length === 0) return file.status === 'renamed' && file.oldId === file.newId;
  const changed = blocks.reduce((sum, { old, now }) => sum + old.end - old.start + now.end - now.start, 0);
  return linesSavedBy(folds) === changed;
}

/** Plans the reading of a comparison: its files in order, each with its symbols and folds, and its risks. */
export async function planReading(context: QueryContext, comparison: Comparison): Promise<ReadingPlan> {
  const compared = await compareSides(context, comparison);
  const { before, after, files } = compared;
  const blocks = await readChangeBlocks(context.repository, comparison, files, context.signal);
  const [folds, symbols] = [findFolds(compared, blocks), listSymbols(compared)];
  const planned = new Map(
    files.map((file): [string, PlannedFile] => {
      const { path, status } = file;
      const own = folds.get(path) ?? [];
      const usual = groupOf(path, roleOf((status === 'deleted' ? before : after).graph, path));
      const group =
        usual !== 'generated' && isMechanical(file, blocks.get(path) ?? [], own) ? 'mechanical' : usual;
      return [path, { path, group, symbols: symbols.get(path) ?? [], folds: own }];
    }),
  );
  const needsOf = findNeeds(compared);
  const orderOf = (group: FileGroup) => {
    const own = files.filter(({ path }) => planned.get(path)?.group === group);
    const { code = [], other = [] } = Object.groupBy(own, ({ reason }) =>
      reason === 'not_code' ? 'other' : 'code',
    );
    return [
      ...inReadingOrder(
        code.map(({ path }) => path),
        group === 'generated' ? () => [] : needsOf,
      ),
      ...inReadingOrder(
        other.map(({ path }) => path),
        () => [],
      ),
    ];
  };
  const { risks, totalRisks, notChecked } = await reviewCompared(context, compared, { listed: 0 });
  const ordered = fileGroups.flatMap(orderOf).flatMap((path) => planned.get(path) ?? []);
  return { files: ordered, risks, totalRisks, notChecked };
}
