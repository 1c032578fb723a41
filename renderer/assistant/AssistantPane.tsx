export function AssistantPane() {
  return null;
}
