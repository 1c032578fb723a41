import { t } from 'i18next';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Spot, SymbolKey } from '../../core/schemas/scene';
import { useCommand } from '../app/commands';
import { useViewKind } from '../app/navigation';
import { currentApi } from '../app/window-state';
import type { CodeEditor } from '../editor/monaco';
import { openDialog } from '../ui/Dialog';
import type { MenuItem } from '../ui/Menu';
import { notify, notifyFailure } from '../ui/notices';
import { matching, Picker } from '../ui/Picker';
import { showSource, showSymbol } from './pages';

type Word = Pick<Spot, 'line' | 'column' | 'word'>;

export function wordAtCursor(editor: CodeEditor | undefined): Word | null {
  const position = editor?.getPosition();
  const found = position && editor?.getModel()?.getWordAtPosition(position);
  return found ? { line: position.lineNumber, column: found.startColumn, word: found.word } : null;
}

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
      groups={{ [t('graph:cursor.candidates')]: matching(choices, search) }}
      onClose={onClose}
    />
  );
}

/** Goes straight to a symbol that the word surely means. A match by name alone is left to the person. */
export async function follow(
  spot: Spot | null,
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

export function useSymbolActions() {
  const isInGraph = useViewKind() === 'graph';
  const showDefinition = (symbol: SymbolKey, rev?: string) => showSource({ ...symbol, rev });
  const definition = (spot: Spot | null) =>
    follow(spot, isInGraph ? showSymbol : showDefinition).catch(notifyFailure);
  const callers = (spot: Spot | null) => follow(spot, showSymbol).catch(notifyFailure);
  const menuFor = (spot: Spot | null): MenuItem[] => [
    spot !== null && { label: t('graph:cursor.definition'), detail: 'F12', run: () => definition(spot) },
    spot !== null && { label: t('graph:cursor.callers'), detail: 'Shift+F12', run: () => callers(spot) },
  ];
  return { definition, callers, menuFor };
}

export function SymbolCommands({ spot }: { spot(): Spot | null }) {
  const { t } = useTranslation('graph');
  const { definition, callers } = useSymbolActions();
  useCommand({
    id: 'graph.definition',
    title: t('cursor.definition'),
    menu: 'view',
    shortcut: 'F12',
    run: () => definition(spot()),
  });
  useCommand({
    id: 'graph.callers',
    title: t('cursor.callers'),
    menu: 'view',
    shortcut: 'Shift+F12',
    run: () => callers(spot()),
  });
  return null;
}
