import { posix } from 'node:path';
import { globExpression } from '../../settings/path-patterns';
import type { GraphNotes } from '../notes';

export function isAttributesFile(path: string): boolean {
  return path === '.gitattributes' || path.endsWith('/.gitattributes');
}

const linguist = /(?<=\s)([-!]?)linguist-(generated|vendored)(?:=(\w+))?(?=\s|$)/g;

function rulesIn(file: string, text: string) {
  const folder = posix.dirname(file) === '.' ? '' : `${posix.dirname(file)}/`;
  return text.split('\n').flatMap((line) => {
    const [, quoted, bare] = /^\s*(?:"([^"]+)"|([^#\s]\S*))/.exec(line) ?? [];
    const pattern = quoted ?? bare;
    if (!pattern) return [];
    return Array.from(line.matchAll(linguist), ([, sign, attribute, value]) => ({
      folder,
      attribute,
      expression: globExpression(pattern.includes('/') ? pattern.replace(/^\//, '') : `**/${pattern}`, 's'),
      isSet: sign === '!' ? undefined : sign === '' && value !== 'false',
    }));
  });
}

/**
 * Reads `linguist-generated` and `linguist-vendored` from a source tree's attribute files. Git is not asked,
 * because before version 2.40 it cannot read the attributes of a commit.
 */
export function declaredRoles(texts: ReadonlyMap<string, string>): GraphNotes['declaredRole'] {
  // The last rule that matches wins, and a deeper file's rules come later.
  const rules = [...texts]
    .filter(([path]) => isAttributesFile(path))
    .sort(([one], [other]) => one.length - other.length)
    .flatMap(([path, text]) => rulesIn(path, text));
  return (path) => {
    const matching = rules.filter(
      ({ folder, expression }) => path.startsWith(folder) && expression.test(path.slice(folder.length)),
    );
    const values = [...new Map(matching.map(({ attribute, isSet }) => [attribute, isSet])).values()];
    return values.includes(true) ? 'generated' : values.includes(false) ? 'product' : undefined;
  };
}
