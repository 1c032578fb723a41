export function FetchStatus() {
  return null;
}
