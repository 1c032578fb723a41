import type { MenuItem } from '../app/menu-item';
import './refs.css';
import { ChevronDown, ChevronRight, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { z } from 'zod';
import type { Refusal } from '../../core/schemas/refusal';
import { createPreference } from '../app/preferences';
import { IconButton } from '../ui/Button';
import { Failure, Loading } from '../ui/States';
import { rowHeight, VirtualList } from '../ui/VirtualList';

/** One section is open at a time, which leaves room for the branches. */
const openSection = createPreference('openSection', z.string().nullable(), null);

const rowsShown = 7;

interface RefSectionProps<Item> {
  id: string;
  title: string;
  /** `undefined` while loading. */
  items: readonly Item[] | undefined;
  error?: Refusal | null;
  emptyText: string;
  /** The text that the filter matches, and that tells one item from another. */
  nameOf(item: Item): string;
  add?: { label: string; run(): void };
  onPick?(item: Item, byKeyboard: boolean): void;
  /** Enter, or a double click. */
  onActivate?(item: Item): void;
  menuFor(item: Item): MenuItem[];
  children(item: Item): ReactNode;
}

function SectionList<Item>(props: RefSectionProps<Item> & { items: readonly Item[] }) {
  const { title, items, emptyText, nameOf, onPick, onActivate, menuFor, children } = props;
  const { t } = useTranslation('refs');
  const [filter, setFilter] = useState('');
  const [picked, setPicked] = useState<string>();
  const shown = items.filter((item) => nameOf(item).toLowerCase().includes(filter.toLowerCase()));
  const at = (index: number) => shown[index] as Item;

  return (
    <>
      {(items.length > rowsShown || filter) && (
        <input
          className="input small"
          type="search"
          aria-label={t('filterIn', { title })}
          placeholder={t('filter')}
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      {shown.length === 0 ? (
        <p className="ref-section-empty dim small">{filter ? t('noMatch') : emptyText}</p>
      ) : (
        <div className="pane" style={{ height: Math.min(shown.length, rowsShown) * rowHeight }}>
          <VirtualList
            label={title}
            count={shown.length}
            active={shown.findIndex((item) => nameOf(item) === picked)}
            onPick={(index, { byKeyboard }) => {
              setPicked(nameOf(at(index)));
              onPick?.(at(index), byKeyboard);
            }}
            onActivate={(index) => onActivate?.(at(index))}
            menuFor={(index) => menuFor(at(index))}
          >
            {(index) => children(at(index))}
          </VirtualList>
        </div>
      )}
    </>
  );
}

interface SectionHeadProps {
  title: string;
  count: number | undefined;
  isOpen: boolean;
  onToggle(): void;
  add: RefSectionProps<never>['add'] | undefined;
  children?: ReactNode;
}

export function SectionHead({ title, count, isOpen, onToggle, add, children }: SectionHeadProps) {
  return (
    <div className="ref-section-head line">
      <button type="button" className="line" aria-expanded={isOpen} onClick={onToggle}>
        {isOpen ? <ChevronDown /> : <ChevronRight />}
        <span className="ellipsis">{title}</span> <span className="dim">{count}</span>
      </button>
      {children}
      {add && <IconButton icon={Plus} label={add.label} onClick={add.run} />}
    </div>
  );
}

/** A foldable list under the branches: stashes, tags, remotes and the like. */
export function RefSection<Item>(props: RefSectionProps<Item>) {
  const { id, title, items, error, add } = props;
  const isOpen = openSection.useValue() === id;
  return (
    <div className="ref-section" data-open={isOpen}>
      <SectionHead
        title={title}
        count={items?.length}
        isOpen={isOpen}
        onToggle={() => openSection.set(isOpen ? null : id)}
        add={add}
      />
      {isOpen &&
        (error ? <Failure error={error} /> : items ? <SectionList {...props} items={items} /> : <Loading />)}
    </div>
  );
}
