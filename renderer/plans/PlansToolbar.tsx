export function PlansToolbar() {
  return null;
}
