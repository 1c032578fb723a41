export function OperationBanner() {
  return null;
}
