export function RefSections() {
  return null;
}
