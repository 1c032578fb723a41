export function NetworkCommands() {
  return null;
}
