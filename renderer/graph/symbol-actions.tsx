import { t } from 'i18next';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { SymbolKey, WordPosition } from '../../core/schemas/scene';
import { useCommand } from '../app/commands';
import type { MenuItem } from '../app/menu-item';
import { currentView } from '../app/navigation';
import { notify, notifyFailure } from '../app/notices';
import { currentApi } from '../app/window-state';
import type { CodeCursor } from '../editor/cursor';
import { showSymbolHistory } from '../history/actions';
import { openDialog } from '../ui/Dialog';
import { matchingChoices, Picker } from '../ui/Picker';
import { showSource, showSymbol } from './pages';

interface CandidatesProps {
  word: string;
  symbols: readonly SymbolKey[];
  onPick(symbol: SymbolKey): void;
  onClose(): void;
}

function Candidates({ word, symbols, onPick, onClose }: CandidatesProps) {
  const [search, setSearch] = useState('');
  const choices = symbols.map((symbol) => {
    const text = `${symbol.name} · ${symbol.path}:${symbol.line}`;
    return { id: text, text, run: () => onPick(symbol) };
  });
  return (
    <Picker
      title={t('graph:cursor.which', { word })}
      placeholder={t('graph:cursor.narrow')}
      search={search}
      onSearch={setSearch}
      groups={{ [t('graph:cursor.candidates')]: matchingChoices(choices, search) }}
      onClose={onClose}
    />
  );
}

/**
 * Finds the symbol that a word refers to, and calls `go` with it. If the match is uncertain, the user picks
 * one.
 */
export async function resolveWord(
  spot: WordPosition | null,
  go: (symbol: SymbolKey, rev?: string) => void,
): Promise<void> {
  if (!spot) return notify(t('graph:cursor.noWord'));
  const { symbols, isCertain, rev } = await currentApi()('graph.definition', spot);
  const [first] = symbols;
  if (!first) return notify(t('graph:cursor.notFound', { word: spot.word }));
  if (isCertain && symbols.length === 1) return go(first, rev);
  openDialog((close) => (
    <Candidates word={spot.word} symbols={symbols} onPick={(symbol) => go(symbol, rev)} onClose={close} />
  ));
}

/** Shows a word's definition in its file, or in the graph if that is what is shown. */
export function goToDefinition(spot: WordPosition | null): Promise<void> {
  const showInFile = (symbol: SymbolKey, rev?: string) => showSource({ ...symbol, rev });
  return resolveWord(spot, currentView()?.kind === 'graph' ? showSymbol : showInFile).catch(notifyFailure);
}

function showCallers(spot: WordPosition | null): Promise<void> {
  return resolveWord(spot, showSymbol).catch(notifyFailure);
}

function showHistory(spot: WordPosition | null): Promise<void> {
  return resolveWord(spot, showSymbolHistory).catch(notifyFailure);
}

export function wordMenuItems(cursor: CodeCursor): MenuItem[] {
  const spot = cursor.word();
  if (!spot) return [];
  return [
    { label: t('graph:cursor.definition'), detail: 'F12', run: () => goToDefinition(spot) },
    { label: t('graph:cursor.callers'), detail: 'Shift+F12', run: () => showCallers(spot) },
    { label: t('graph:cursor.history'), run: () => showHistory(spot) },
  ];
}

export function SymbolCommands({ cursor }: { cursor: CodeCursor }) {
  const { t } = useTranslation('graph');
  useCommand({
    id: 'graph.definition',
    title: t('cursor.definition'),
    menu: 'view',
    shortcut: 'F12',
    run: () => goToDefinition(cursor.word()),
  });
  useCommand({
    id: 'graph.callers',
    title: t('cursor.callers'),
    menu: 'view',
    shortcut: 'Shift+F12',
    run: () => showCallers(cursor.word()),
  });
  useCommand({
    id: 'graph.history',
    title: t('cursor.history'),
    menu: 'view',
    run: () => showHistory(cursor.word()),
  });
  return null;
}
