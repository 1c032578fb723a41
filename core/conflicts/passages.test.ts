import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { mergeWithMarkers } from '../git/merging/merge-file';
import { openRepository } from '../settings/trust';
import { findPassages } from './passages';

/** Each case is a file with `@` where its versions differ; the base, the two sides; and the offer. */
const cases = [
  [
    'a.ts',
    "import a from 'a';\n@\nuse();",
    '',
    "import c from 'c';\n",
    "import b from 'b';\n",
    "import b from 'b';\nimport c from 'c';",
  ],
  [
    'crlf.ts',
    '@\r\nuse();\r\n',
    '',
    "import b from 'b';\r\n",
    "import c from 'c';\r\n",
    "import b from 'b';\nimport c from 'c';",
  ],
  ['names.ts', "import { @ } from 'x';\n", 'a, d', 'a, c, d', 'a, b', "import { a, b, c } from 'x';"],
  [
    'shared.ts',
    '@use();\n',
    '',
    "import a from 'a';\nimport c from 'c';\n",
    "import a from 'a';\nimport b from 'b';\n",
    "import b from 'b';\nimport c from 'c';",
  ],
  ['list.ts', "import {\n  a,\n@} from 'x';\n", '', '  c,\n', '  b,\n', '  b,\n  c,'],
  ['a.py', 'import os\n@\nrun()\n', '', 'from b import x\n', 'from b import y\n', 'from b import x, y'],
  ['a.go', 'import (\n\t"fmt"\n@)\n', '', '\t"os"\n', '\t"io"\n', '\t"io"\n\t"os"'],
  ['a.rs', '@fn main() {}\n', '', 'use b::Y;\n', 'use a::{W, X};\n', 'use a::{W, X};\nuse b::Y;'],
  ['A.java', '@class A {}\n', '', 'import a.X;\n', 'import b.Y;\n', 'import a.X;\nimport b.Y;'],
  ['a.c', '@int a;\n', '', '#include <a.h>\n', '#include "b.h"\n', '#include <a.h>\n#include "b.h"'],
  ['twice.ts', '@use();\n', '', "import a from 'a';\n", "import a from 'b';\n", null],
  ['twice.go', 'import (\n@)\n', '', '\t"math/rand"\n', '\t"crypto/rand"\n', null],
  ['replaced.c', '@int a;\n', '#include "a.h"\n', '#include "b.h"\n', '#include "c.h"\n', null],
  ['used.ts', "import { @ } from 'x';\n\nd();\n", 'a, d', 'a', 'a, b, d', null],
  ['removed.ts', '@use();\n', "import { a } from 'x';\n", '', "import { a, b } from 'x';\n", null],
  ['attribute.rs', '#[cfg(test)]\n@fn main() {}\n', '', 'use a::X;\n', 'use b::Y;\n', null],
  ['array.ts', 'const order = [\n  a,\n@];\n', '', '  c,\n', '  b,\n', null],
  ['code.ts', '@use();\n', '', "import a from 'a';\na();\n", "import b from 'b';\n", null],
  ['prose.md', '@end\n', '', 'import a\n', 'import b\n', null],
];

test('imports that Git cannot merge get an offer, unless there is more than one sensible result', async () => {
  const project = sandbox.repository();
  const repository = await openRepository(project.root);
  const labels = { base: 'base', ours: 'ours', theirs: 'theirs' };
  const offers = {};
  for (const [path, file, ...versions] of cases) {
    const [base, ours, theirs] = versions.slice(0, 3).map((text) => file.replace('@', text));
    project.write({ base, ours, theirs });
    const result = `${(await mergeWithMarkers(repository, labels, labels)).bytes}`;
    const passages = findPassages(path, { base, ours, theirs, result }, 7);
    expect(passages, path).toHaveLength(1);
    offers[path] = passages[0].certain?.join('\n') ?? null;
  }
  expect(offers).toEqual(Object.fromEntries(cases.map((one) => [one[0], one[5]])));
});
