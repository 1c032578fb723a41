export function ReflogView() {
  return null;
}
