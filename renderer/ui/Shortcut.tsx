import { shortcutLabel } from '../app/keys';
import { useWindowState } from '../app/window-state';
import { approveKeys } from './approve-key';

export function Shortcut({ keys }: { keys: string | undefined }) {
  const isMac = useWindowState().platform === 'mac';
  return keys && <kbd className="shortcut push dim small">{shortcutLabel(keys, isMac)}</kbd>;
}

/** Shown inside an Approve button, but no part of its name. */
export function ApproveKeys() {
  return (
    <span className="approve-keys" aria-hidden>
      <Shortcut keys={approveKeys} />
    </span>
  );
}
