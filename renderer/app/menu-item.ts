interface MenuEntry {
  label: string;
  /** Dim text at the end: a shortcut or a path. */
  detail?: string;
  /** The keys that run it while its list has the focus. The first is shown. */
  keys?: readonly string[];
  checked?: boolean;
  disabled?: boolean;
  danger?: boolean;
}

/** One line of a menu: an action, a submenu or a separator. `false` is left out, so that an item can be written as `condition && {…}`. */
export type MenuItem = (MenuEntry & ({ run(): unknown } | { items: MenuItem[] })) | 'separator' | false;
