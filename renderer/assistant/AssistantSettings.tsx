export function AssistantSettings() {
  return null;
}
