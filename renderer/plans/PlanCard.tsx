export function PlanCard(_: { id: string }) {
  return null;
}
