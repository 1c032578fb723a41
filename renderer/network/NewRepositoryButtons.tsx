export function NewRepositoryButtons() {
  return null;
}
