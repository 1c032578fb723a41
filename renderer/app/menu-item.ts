interface MenuEntry {
  label: string;
  /** Dim text at the end: a shortcut or a path. */
  detail?: string;
  checked?: boolean;
  disabled?: boolean;
  danger?: boolean;
}

/** One line of a menu: an action, a submenu or a separator. `false` is left out, so that an item can be written as `condition && {…}`. */
export type MenuItem = (MenuEntry & ({ run(): unknown } | { items: MenuItem[] })) | 'separator' | false;
