export function BranchButton() {
  return null;
}
