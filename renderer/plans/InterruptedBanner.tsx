export function InterruptedBanner() {
  return null;
}
