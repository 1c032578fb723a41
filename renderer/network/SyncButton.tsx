export function SyncButton() {
  return null;
}
