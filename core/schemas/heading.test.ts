import { expect, test } from 'vitest';
import { linesOf } from '../reader/decode';
import { headingOf } from './heading';

/** Lines that hold `HERE` are the changed ones. */
const cases: [path: string, heading: string, source: string][] = [
  [
    'a.ts',
    'async login(user: string): Promise<void>',
    'class A {\n  other() {}\n  async login(user: string): Promise<void> {\n    if (user) {\n    } else {\n      HERE;\n',
  ],
  [
    'a.ts',
    'private load(',
    'class A {\n  private load(\n    id: string,\n  ): Map<string, number> {\n    items.forEach((item) => {\n      HERE;\n    });\n',
  ],
  [
    'a.tsx',
    'private onClick = (event: Event) =>',
    'class A {\n  private onClick = (event: Event) => {\n    call(\n      HERE\n    )\n    const next = 1\n',
  ],
  [
    'a.tsx',
    'private onDrop = async (',
    'class A {\n  private onDrop = async (\n    event: Event\n  ) => {\n    HERE\n',
  ],
  [
    'a.tsx',
    'export function Pane()',
    'export function Pane() {\n  useEffect(() => {\n    HERE;\n  }, []);\n}\n',
  ],
  ['a.ts', 'function second(HERE)', 'function first() {\n}\n\n/** HERE */\nfunction second(HERE) {\n}\n'],
  ['a.ts', 'class A', 'class A {\n  first() {\n  }\n  count = HERE;\n}\n'],
  ['a.ts', '', 'function first() {\n  one();\n}\nconst limit = HERE;\n'],
  ['a.ts', 'export const table =', 'export const table = {\n  rows: {\n    size: HERE,\n'],
  [
    'a.test.ts',
    "it('logs in', async () =>",
    "describe('A', () => {\n  it('logs in', async () => {\n    HERE\n",
  ],
  [
    'a.py',
    'def login(self, user):',
    'class A:\n    @cached\n    def login(self, user):\n        query = """\nSELECT 1\n"""\n        for row in run(query):\n            HERE\n',
  ],
  [
    'A.java',
    'public <T> List<T> find(String id) throws IOException',
    'class A {\n\t@Override\n\tpublic <T> List<T> find(String id) throws IOException {\n\t\ttry (var in = open()) {\n\t\t\tHERE;\n',
  ],
  [
    'A.cs',
    'public void Save(int id)',
    'namespace N\n{\n    class A\n    {\n        public void Save(int id)\n        {\n            foreach (var x in y)\n            {\n                HERE;\n',
  ],
  ['a.cpp', 'int Store::size() const', 'int Store::size() const\n{\n#ifdef X\n  return HERE;\n'],
  [
    'a.go',
    'func (s *Store) Get(id string) error',
    'func (s *Store) Get(id string) error {\n\tif err := s.open(); err != nil {\n\t\tHERE\n',
  ],
  [
    'a.rs',
    'pub(crate) async fn get(&self) -> u8',
    'impl Store {\n    pub(crate) async fn get(&self) -> u8 {\n        match self.kind() {\n            Some(x) => {\n                HERE\n',
  ],
  ['a.rb', 'def login(user)', 'module M\n  class A\n    def login(user)\n      if user\n        HERE\n'],
  [
    'a.php',
    'public static function find($id)',
    'class A {\n    public static function find($id)\n    {\n        HERE;\n',
  ],
  [
    'a.kt',
    'override suspend fun load(id: Int)',
    'class A {\n    override suspend fun load(id: Int) {\n        launch(scope) {\n            HERE\n',
  ],
  ['a.js', '', 'if (ready) {\n  HERE;\n}\n'],
  ['a.css', '.pane', '.other {\n}\n.pane {\n  color: HERE;\n'],
  ['a.md', '## Install', '# Title\n## Install\n```sh\n# a comment\n```\nHERE\n'],
];

test.each(cases)('%s: %s', (path, heading, source) => {
  const lines = linesOf(source);
  const changed = lines.flatMap((line, index) => (line.includes('HERE') ? [index + 1] : []));
  expect(headingOf(path, lines, changed)).toBe(heading);
});
