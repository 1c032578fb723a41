import { roleByName } from '../graph/queries/roles';
import { depthOf, openAll, type ProjectFile, type ProjectFiles } from './project-files';

/** The documents that a project writes for its own developers. */
export interface Guides {
  /** How the code is arranged. */
  architecture: ProjectFile[];
  /** How to build, test and contribute. */
  contributing: ProjectFile[];
}

const document =
  /^(?:(?:\.github|docs?|contributing|development)\/(?:[\w.-]+\/){0,2})?[^/]+\.(?:md|markdown|rst|adoc|txt)$|^[A-Z]+$/;
const architectureName =
  /(?:^|\/)(?:architecture|internals|design|code-?_?base[\w-]*|(?:code|project|repo(?:sitory)?)[_-](?:structure|layout|overview|map)|hacking)(?:\.\w+)?$/i;
const contributingName =
  /(?:^|\/)(?:contribut(?:ing|e)|develop(?:ment|ing|ers?)(?:[_-]guide)?|hacking|build(?:ing)?|testing|agents|claude|(?:contributing|develop\w*|dev)\/(?:setup|index|readme|getting-started))(?:\.\w+)?$/i;
const mostOfEach = 4;

export async function openGuides(files: ProjectFiles): Promise<Guides> {
  const isForAgents = (path: string) => Number(/agents|claude/i.test(path));
  const documents = files.paths
    .filter(
      (path) =>
        document.test(path) &&
        roleByName(path) !== 'generated' &&
        !/\/(?!en\/)[a-z]{2}(?:[-_][A-Za-z]{2})?\//.test(path),
    )
    .sort((one, other) => isForAgents(one) - isForAgents(other) || depthOf(one) - depthOf(other));
  const open = (name: RegExp) =>
    openAll(files, documents.filter((path) => name.test(path)).slice(0, mostOfEach));
  return { architecture: await open(architectureName), contributing: await open(contributingName) };
}
