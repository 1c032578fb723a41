import { use, useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';
import type { MenuName } from '../../core/api/window';
import { notifyFailure } from './notices';
import { PaneContext, ShownContext } from './pane-context';

/** Something that the user can do by name: from the palette, from the native menu, or with its shortcut. */
export interface Command {
  id: string;
  title: string;
  /** With `null`, it is in no menu and not in the palette: only other code runs it. */
  menu: MenuName | null;
  /** Such as `Mod+Shift+N`, where `Mod` is ⌘ on macOS and Ctrl elsewhere. */
  shortcut?: string | undefined;
  enabled?: boolean;
  /** First brings the pane that registered it on screen, for a command that moves the focus there. */
  revealsPane?: boolean;
  run(): unknown;
}

export const useCommands = create<Record<string, Command>>(() => ({}));

/**
 * Puts a command in the palette and the native menu, and binds its shortcut, while the component is mounted.
 * A list's commands work from every workspace, and a view's only while it is on screen.
 */
export function useCommand({ id, title, menu, shortcut, enabled = true, revealsPane, run }: Command): void {
  const reveal = use(PaneContext)?.reveal;
  const isShown = use(ShownContext);
  const isOffered = isShown || reveal !== undefined;
  const runLatest = useEffectEvent(() => {
    if (revealsPane) reveal?.();
    return run();
  });
  useEffect(() => {
    if (isOffered)
      useCommands.setState({ [id]: { id, title, menu, shortcut, enabled, run: () => runLatest() } });
  }, [id, title, menu, shortcut, enabled, isOffered]);
  useEffect(() => {
    if (isOffered) return () => useCommands.setState(({ [id]: _removed, ...others }) => others, true);
  }, [id, isOffered]);
}

export async function runCommand(id: string): Promise<void> {
  const command = useCommands.getState()[id];
  try {
    if (command?.enabled) await command.run();
  } catch (error) {
    notifyFailure(error);
  }
}
