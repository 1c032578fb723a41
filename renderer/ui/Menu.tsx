import { Check, ChevronRight } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { MouseEvent, ReactElement } from 'react';
import type { MenuItem } from '../app/menu-item';
import { createRepositoryStore } from '../app/window-state';
import { afterFocusReturns, returnFocus } from './focus';
import { Shortcut } from './Shortcut';

function withoutStraySeparators(items: readonly MenuItem[]) {
  const present = items.filter((item) => item !== false);
  const isEntry = (index: number) => typeof present[index] === 'object';
  const lastEntry = present.findLastIndex((_, index) => isEntry(index));
  return present.filter((_, index) => isEntry(index) || (isEntry(index - 1) && index < lastEntry));
}

function Items({ items }: { items: () => readonly MenuItem[] }) {
  return withoutStraySeparators(items()).map((item, position) => {
    const key = String(position);
    if (item === 'separator') return <DropdownMenu.Separator key={key} />;
    const shared = {
      className: item.danger ? 'menu-item bad' : 'menu-item',
      disabled: item.disabled ?? false,
    };
    const label = <span className="ellipsis">{item.label}</span>;
    if ('items' in item) {
      return (
        <DropdownMenu.Sub key={key}>
          <DropdownMenu.SubTrigger {...shared}>
            {label}
            <ChevronRight className="push" />
          </DropdownMenu.SubTrigger>
          <DropdownMenu.Portal>
            <DropdownMenu.SubContent className="menu" collisionPadding={8}>
              <Items items={() => item.items} />
            </DropdownMenu.SubContent>
          </DropdownMenu.Portal>
        </DropdownMenu.Sub>
      );
    }
    const checkable =
      item.checked === undefined ? {} : { role: 'menuitemcheckbox', 'aria-checked': item.checked };
    return (
      <DropdownMenu.Item key={key} {...shared} {...checkable} onSelect={() => afterFocusReturns(item.run)}>
        {label}
        {item.detail && <span className="push dim small ellipsis">{item.detail}</span>}
        <span aria-hidden className="menu-keys">
          <Shortcut keys={item.keys?.[0]} />
        </span>
        {item.checked && <Check className={item.detail ? 'accent' : 'push accent'} />}
      </DropdownMenu.Item>
    );
  });
}

/** A button that opens a menu. `items` is called only when it opens. */
export function MenuButton({
  items,
  children,
}: {
  items: () => readonly MenuItem[];
  children: ReactElement;
}) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="start" sideOffset={4} collisionPadding={8}>
          <Items items={items} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface ContextMenu {
  x: number;
  y: number;
  items: readonly MenuItem[];
  opener: Element | null;
}

const useContextMenu = createRepositoryStore<{ menu: ContextMenu | null }>(() => ({ menu: null }));

export function openMenuAt(x: number, y: number, items: readonly MenuItem[]): void {
  useContextMenu.setState({ menu: { x, y, items, opener: document.activeElement } });
}

export function openContextMenu(event: MouseEvent, items: readonly MenuItem[]): void {
  event.preventDefault();
  event.stopPropagation();
  openMenuAt(event.clientX, event.clientY, items);
}

/** One menu serves the whole window, so that a list's rows stay cheap. */
export function ContextMenuArea() {
  const { menu } = useContextMenu();
  if (!menu) return null;
  const { x, y, items, opener } = menu;
  return (
    <DropdownMenu.Root
      key={`${x},${y}`}
      open
      modal={false}
      onOpenChange={() => useContextMenu.setState({ menu: null })}
    >
      <DropdownMenu.Trigger asChild>
        <span aria-hidden style={{ position: 'fixed', left: x, top: y }} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          // Beside the pointer, a long menu can use the window's whole height.
          side="right"
          sideOffset={2}
          align="start"
          collisionPadding={8}
          onCloseAutoFocus={(event) => returnFocus(event, opener)}
        >
          <Items items={() => items} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
