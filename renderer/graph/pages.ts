import type { SourceLine, SymbolKey, Topic } from '../../core/schemas/scene';
import { currentView, show, type ViewOf } from '../app/navigation';
import { areasOf } from '../diff/queries';
import { showSymbolHistory } from '../history/actions';

/** What the graph view shows: a drawing of a `Topic`, or one of the lists. */
export type GraphPage = ViewOf<'graph'>['page'];

export const overview: GraphPage = { kind: 'folder', path: '' };

export function showPage(page: GraphPage): void {
  show({ kind: 'graph', page });
}

export function showSymbol({ path, name, line }: SymbolKey, rev?: string): void {
  showPage({ kind: 'symbol', symbol: { path, name, line }, rev });
}

export function showSource({ path, line, rev }: SourceLine): void {
  show({ kind: 'file', path, line, rev });
}

export function showHistoryOf(symbol: SymbolKey, rev?: string): void {
  showSymbolHistory(symbol, rev);
  // The graph view takes History's room.
  if (currentView()?.kind === 'graph') showSource({ ...symbol, rev });
}

/** The folder or file that a page is about. */
export function pathOf(page: GraphPage): string {
  return 'symbol' in page ? page.symbol.path : 'path' in page ? page.path : '';
}

/** What is drawn of a commit never changes. */
export function areasOfTopic(topic: Topic) {
  if (topic.kind === 'blast') return areasOf(topic.comparison);
  return areasOf({ kind: 'rev' in topic && topic.rev ? 'commit' : 'working' });
}
