import { join } from 'node:path';
import type { Check, CheckKind } from '../../schemas/verification';
import { type ProjectFolder, parsePackage, projectFolder } from './project-folder';

interface Proposal {
  source: string;
  commands: Partial<Record<CheckKind, string | false | undefined>>;
}

type Proposer = (folder: ProjectFolder, onWindows: boolean) => Proposal | undefined;

const managersByLockFile = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};

const npm: Proposer = ({ has, read }) => {
  const manifest = parsePackage(read('package.json'));
  if (!manifest) return undefined;
  const manager =
    /^(npm|pnpm|yarn|bun)@/.exec(manifest.packageManager)?.[1] ??
    Object.entries(managersByLockFile).find(([file]) => has(file))?.[1] ??
    'npm';
  const inWorkspaces = (script: string) => {
    if (manager === 'pnpm' && has('pnpm-workspace.yaml')) return `pnpm -r --if-present run ${script}`;
    return manager === 'npm' && 'workspaces' in manifest && `npm run ${script} --workspaces --if-present`;
  };
  const run = (...names: string[]) => {
    const name = names.find((each) => manifest.scripts[each]?.match(/^(?!.*no test specified)./));
    if (!name) return undefined;
    return manager === 'npm' && name === 'test' ? 'npm test' : `${manager} run ${name}`;
  };
  return {
    source: 'package.json',
    commands: {
      lint: run('lint'),
      typecheck: run('typecheck', 'type-check', 'check-types', 'check:types', 'tsc'),
      test: run('test') ?? inWorkspaces('test'),
      build: run('build'),
    },
  };
};

const pythonManifests = ['pyproject.toml', 'setup.cfg', 'setup.py', 'tox.ini', 'pytest.ini', 'Pipfile'];

const python: Proposer = ({ names, has, read }, onWindows) => {
  const manifests = [
    ...pythonManifests.filter(has),
    ...names.filter((name) => /^requirements.*\.txt$/.test(name)),
  ];
  const [source] = manifests;
  if (!source) return undefined;
  const text = manifests.map(read).join('\n');
  const program = onWindows ? 'python' : 'python3';
  const uses = (tool: string, ...files: string[]) =>
    files.some(has) || new RegExp(String.raw`^\[(?:tool[.:])?${tool}\b`, 'm').test(text);
  const tests = ['tests', 'test'].find(has);
  const test =
    has('pytest.ini') || /\bpytest\b/.test(text + read(`${tests}/conftest.py`)) || has('conftest.py')
      ? `${program} -m pytest`
      : has('manage.py')
        ? `${program} manage.py test`
        : tests && `${program} -m unittest discover -s ${tests}`;
  return {
    source,
    commands: {
      lint: uses('ruff', 'ruff.toml', '.ruff.toml')
        ? 'ruff check .'
        : uses('flake8', '.flake8') && `${program} -m flake8`,
      typecheck:
        uses('mypy', 'mypy.ini', '.mypy.ini') &&
        `${program} -m mypy${/^(?:files|packages)\s*=/m.test(text + read('mypy.ini')) ? '' : ' .'}`,
      test,
    },
  };
};

const cargo: Proposer = ({ has }) => {
  if (!has('Cargo.toml')) return undefined;
  return {
    source: 'Cargo.toml',
    commands: {
      lint: (has('clippy.toml') || has('.clippy.toml')) && 'cargo clippy --workspace --all-targets',
      test: 'cargo test --workspace --no-fail-fast',
      build: 'cargo build --workspace',
    },
  };
};

const go: Proposer = ({ has }) => {
  if (!has('go.mod')) return undefined;
  return {
    source: 'go.mod',
    commands: { lint: 'go vet ./...', test: 'go test ./...', build: 'go build ./...' },
  };
};

const dotnet: Proposer = ({ names }) => {
  const source =
    names.find((name) => /\.slnx?$/.test(name)) ?? names.find((name) => /\.(?:cs|fs|vb)proj$/.test(name));
  if (!source) return undefined;
  // With a name that a shell would read, dotnet has to find the file itself.
  const target = /^\w[\w.-]*$/.test(source) ? ` ${source}` : '';
  return { source, commands: { test: `dotnet test${target}`, build: `dotnet build${target}` } };
};

const maven: Proposer = ({ has }, onWindows) => {
  if (!has('pom.xml')) return undefined;
  const wrapper = onWindows ? has('mvnw.cmd') && '.\\mvnw.cmd' : has('mvnw') && './mvnw';
  const program = wrapper || 'mvn';
  return {
    source: 'pom.xml',
    commands: { test: `${program} -B --fail-at-end test`, build: `${program} -B -DskipTests package` },
  };
};

function proposeIn(root: string, folder: string, onWindows: boolean): Check[] {
  const found = projectFolder(join(root, folder));
  return [npm, python, cargo, go, dotnet, maven].flatMap((propose) => {
    const proposal = propose(found, onWindows);
    if (!proposal) return [];
    const source = folder ? `${folder}/${proposal.source}` : proposal.source;
    return Object.entries(proposal.commands).flatMap(([kind, command]) =>
      command ? [{ kind: kind as CheckKind, command, source, folder }] : [],
    );
  });
}

/** The checks that the manifests suggest: the root's, and where it has no tests, those one folder down. */
export function proposeChecks(
  root: string,
  ignored: readonly string[],
  platform = process.platform,
): Check[] {
  const onWindows = platform === 'win32';
  const own = proposeIn(root, '', onWindows);
  if (own.some(({ kind }) => kind === 'test')) return own;
  const folders = projectFolder(root).folders.filter(
    (name) =>
      !ignored.includes(name) && !/^(?:\..*|docs?|examples?|samples?|vendor|third.party)$/i.test(name),
  );
  return [...own, ...folders.flatMap((folder) => proposeIn(root, folder, onWindows))];
}
