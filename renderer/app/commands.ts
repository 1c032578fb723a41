import { useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';
import type { MenuName } from '../../core/api/window';
import { notifyFailure } from './notices';

/** Something that the user can do by name: from the palette, from the native menu, or with its shortcut. */
export interface Command {
  id: string;
  title: string;
  menu: MenuName;
  /** Such as `Mod+Shift+N`, where `Mod` is ⌘ on macOS and Ctrl elsewhere. */
  shortcut?: string | undefined;
  enabled?: boolean;
  run(): unknown;
}

export const useCommands = create<Record<string, Command>>(() => ({}));

/** Puts a command in the palette and the native menu, and binds its shortcut, while the component is mounted. */
export function useCommand({ id, title, menu, shortcut, enabled = true, run }: Command): void {
  const runLatest = useEffectEvent(run);
  useEffect(() => {
    useCommands.setState({ [id]: { id, title, menu, shortcut, enabled, run: () => runLatest() } });
  }, [id, title, menu, shortcut, enabled]);
  useEffect(() => () => useCommands.setState(({ [id]: _removed, ...others }) => others, true), [id]);
}

export async function runCommand(id: string): Promise<void> {
  const command = useCommands.getState()[id];
  try {
    if (command?.enabled) await command.run();
  } catch (error) {
    notifyFailure(error);
  }
}
