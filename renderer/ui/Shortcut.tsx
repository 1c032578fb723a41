import { shortcutLabel } from '../app/keys';
import { useWindowState } from '../app/window-state';

export function Shortcut({ keys }: { keys: string | undefined }) {
  const isMac = useWindowState().platform === 'mac';
  return keys && <kbd className="shortcut push dim small">{shortcutLabel(keys, isMac)}</kbd>;
}
