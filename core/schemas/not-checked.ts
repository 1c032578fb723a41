import type { NotChecked, UnreadFile } from './graph';
import { type Message, msg } from './message';
import { firstFew } from './text';

const mostNamed = 3;

const sentences: Record<NotChecked['reason'], (files: string) => Message> = {
  unsupported: (files) => msg`Files of a kind that the code graph does not read: ${files}`,
  prose: (files) => msg`Documents that mention a changed name: ${files}`,
  syntax_errors: (files) => msg`Files that parse only in part: ${files}`,
  unparsable: (files) => msg`Files that do not parse: ${files}`,
  minified: (files) => msg`Minified files: ${files}`,
  too_large: (files) => msg`Files that are too large to read: ${files}`,
  unreadable: (files) => msg`Files that could not be read: ${files}`,
  not_searched: (files) => msg`Files that were not searched for the changed names: ${files}`,
  withheld: () => msg`Files that are withheld from tools.`,
  search_failed: () => msg`Files outside the code graph, since the search of them did not finish.`,
  installed: (files) => msg`Copies of dependencies, which the code graph leaves out: ${files}`,
  limit: (files) =>
    files
      ? msg`Files past the limit of one check: ${files}`
      : msg`Some of the changed names, since there are too many.`,
};

/** Says in one line what a check left out, and why. `formatPath` can mark each path up. */
export function describeNotChecked(
  { reason, paths, pathCount }: NotChecked,
  formatPath = (path: string) => path,
): Message {
  const named = paths.slice(0, mostNamed).map(formatPath);
  const rest = pathCount > named.length ? [`… +${pathCount - named.length}`] : [];
  return sentences[reason]([...named, ...rest].join(', '));
}

/** Names the files that an answer about the whole graph may lack something of, if there are any. */
export function describePartlyRead(files: readonly UnreadFile[]): Message[] {
  const paths = files.flatMap(({ path }) => path || []);
  return paths.length > 0
    ? [msg`These files were not read whole: ${firstFew(paths, mostNamed).join(', ')}`]
    : [];
}
