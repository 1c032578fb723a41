export function SyncView() {
  return null;
}
