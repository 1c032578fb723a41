import { ListFilter, X } from 'lucide-react';
import { type KeyboardEvent, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { isComposing } from '../app/keys';
import { IconButton } from '../ui/Button';
import { MenuButton } from '../ui/Menu';
import { useScope } from './scope';
import { searchKeys } from './search-syntax';

export function SearchField({ onLeave }: { onLeave(): void }) {
  const { t } = useTranslation('history');
  const search = useScope((scope) => scope.search);
  const input = useRef<HTMLInputElement>(null);

  useCommand({
    id: 'history.search',
    title: t('search.label'),
    menu: 'view',
    shortcut: 'Mod+Shift+F',
    revealsPane: true,
    run() {
      input.current?.focus();
      input.current?.select();
    },
  });

  function type(text: string) {
    useScope.setState({ search: text });
    input.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event.nativeEvent)) return;
    if (event.key === 'Escape' && search) type('');
    else if (['Escape', 'Enter', 'ArrowDown'].includes(event.key)) onLeave();
    else return;
    event.preventDefault();
  }

  const keyItems = () =>
    searchKeys.map((key) => ({
      label: t(`search.keys.${key}`),
      detail: `${key}:${t(`search.examples.${key}`)}`,
      run: () => type(`${search.trimEnd()} ${key}:`.trimStart()),
    }));

  return (
    <search className="history-search">
      <input
        ref={input}
        className="input"
        type="search"
        aria-label={t('search.label')}
        placeholder={t('search.placeholder')}
        spellCheck={false}
        value={search}
        onChange={(event) => type(event.target.value)}
        onKeyDown={onKeyDown}
      />
      {search && <IconButton icon={X} label={t('search.clear')} onClick={() => type('')} />}
      <MenuButton items={keyItems}>
        <IconButton icon={ListFilter} label={t('search.by')} />
      </MenuButton>
    </search>
  );
}
