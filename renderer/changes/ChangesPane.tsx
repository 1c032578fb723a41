export function ChangesPane() {
  return null;
}
