import type { TestRepository } from './sandbox';

/** Deletes a loose object, as damage would, and gives its id. */
export function loseObject(project: TestRepository, name: string): string {
  const id = project.git('rev-parse', name);
  project.write({ [`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`]: null });
  return id;
}
