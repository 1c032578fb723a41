import './explore.css';
import { CaseSensitive, Regex } from 'lucide-react';
import { type KeyboardEvent, use, useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { longestSearch } from '../../core/api/explore';
import { useCommand } from '../app/commands';
import { isComposing } from '../app/keys';
import { show, showByDefault, subscribeToView, useView } from '../app/navigation';
import { ShownContext } from '../app/pane-context';
import { overview as map, showPage } from '../graph/pages';
import { Button, IconButton } from '../ui/Button';
import { FileTree } from './FileTree';
import { RevisionButton } from './RevisionButton';
import { QuestionResults, TextResults } from './SearchResults';
import { useSettled } from './settled';
import { followView, type SearchMode, useExplore } from './state';

const typingPauseMs = 200;

function Pages({ rev }: { rev: string | undefined }) {
  const { t } = useTranslation('explore');
  const view = useView();
  const page = view?.kind === 'graph' ? view.page.kind : undefined;
  return (
    <div className="line explore-tabs">
      <Button
        variant="quiet"
        aria-pressed={view?.kind === 'overview'}
        onClick={() => show({ kind: 'overview', rev })}
      >
        {t('pages.overview')}
      </Button>
      <Button
        variant="quiet"
        aria-pressed={!!page && page !== 'radar'}
        onClick={() => showPage({ ...map, rev })}
      >
        {t('pages.map')}
      </Button>
      <Button variant="quiet" aria-pressed={page === 'radar'} onClick={() => showPage({ kind: 'radar' })}>
        {t('pages.radar')}
      </Button>
      <RevisionButton rev={rev} />
    </div>
  );
}

/** Explore's left column: its pages, the search field, and the files or what was found. */
export function ExplorePane() {
  const { t } = useTranslation('explore');
  const { rev, typed, mode, showsFiles, regex, caseSensitive } = useExplore();
  const text = useSettled(typed, typingPauseMs);
  const list = showsFiles || !typed.trim() ? 'files' : mode;
  const tree = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLInputElement>(null);

  const isShown = use(ShownContext);
  useEffect(() => subscribeToView(followView, 'explore'), []);
  useEffect(() => {
    if (isShown) showByDefault('explore', { kind: 'overview' });
  }, [isShown]);

  function searchBy(chosen: SearchMode) {
    useExplore.setState({ mode: chosen, showsFiles: false });
    field.current?.focus();
    field.current?.select();
  }
  const command = { menu: 'view', revealsPane: true } as const;
  useCommand({
    ...command,
    id: 'explore.question',
    title: t('commands.question'),
    shortcut: 'Mod+Alt+K',
    run: () => searchBy('question'),
  });
  useCommand({
    ...command,
    id: 'explore.text',
    title: t('commands.text'),
    shortcut: 'Mod+Alt+F',
    run: () => searchBy('text'),
  });

  function enterList(event: KeyboardEvent) {
    if ((event.key !== 'Enter' && event.key !== 'ArrowDown') || isComposing(event.nativeEvent)) return;
    event.preventDefault();
    if (list === 'files') tree.current?.querySelector<HTMLElement>('[role=listbox]')?.focus();
    else useExplore.setState({ entered: typed });
  }

  const search = { text, rev };
  const key = JSON.stringify([search, regex, caseSensitive]);
  return (
    <div className="pane explore-pane">
      <Pages rev={rev} />
      <div className="explore-search line">
        <input
          ref={field}
          className="input"
          type="search"
          aria-label={t('search.label')}
          placeholder={t(`search.${mode}`)}
          spellCheck={false}
          maxLength={longestSearch}
          value={typed}
          onChange={(event) =>
            useExplore.setState({ typed: event.target.value, showsFiles: false, entered: undefined })
          }
          onKeyDown={enterList}
          // Results that come late must not take the window from someone who has gone on.
          onBlur={() => useExplore.setState({ entered: undefined })}
        />
      </div>
      <div className="line explore-tabs lists">
        <Button
          variant="quiet"
          aria-pressed={list === 'files'}
          onClick={() => useExplore.setState({ showsFiles: true })}
        >
          {t('lists.files')}
        </Button>
        {(['question', 'text'] as const).map((one) => (
          <Button key={one} variant="quiet" aria-pressed={list === one} onClick={() => searchBy(one)}>
            {t(`lists.${one}`)}
          </Button>
        ))}
        {mode === 'text' && (
          <>
            <IconButton
              className="push"
              icon={CaseSensitive}
              label={t('search.caseSensitive')}
              aria-pressed={caseSensitive}
              onClick={() => useExplore.setState({ caseSensitive: !caseSensitive })}
            />
            <IconButton
              icon={Regex}
              label={t('search.regex')}
              aria-pressed={regex}
              onClick={() => useExplore.setState({ regex: !regex })}
            />
          </>
        )}
      </div>
      {/* Both lists stay mounted, so that each keeps its place while the other is shown. */}
      <div className="explore-lists">
        <div ref={tree} className="pane" inert={list !== 'files'}>
          <FileTree rev={rev} />
        </div>
        <div className="pane" inert={list === 'files'}>
          {text.trim() && mode === 'question' && <QuestionResults key={key} {...search} />}
          {text.trim() && mode === 'text' && (
            <TextResults key={key} {...search} regex={regex} caseSensitive={caseSensitive} />
          )}
        </div>
      </div>
    </div>
  );
}
