import { join } from 'node:path';
import type { CheckCommand, CheckKind } from '../../schemas/verification';
import { type ProjectFolder, parsePackage, projectFolder } from './project-folder';

interface DetectedCommands {
  source: string;
  commands: Partial<Record<CheckKind, string | false | undefined>>;
}

type Detector = (folder: ProjectFolder, onWindows: boolean) => DetectedCommands | undefined;

const managersByLockFile = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};

/** Returns the package manager that a `package.json` declares, or else the one whose lock file is there. */
export function packageManagerOf(declared: string, has: ProjectFolder['has']): string {
  return (
    /^(npm|pnpm|yarn|bun)@/.exec(declared)?.[1] ??
    Object.entries(managersByLockFile).find(([file]) => has(file))?.[1] ??
    'npm'
  );
}

const npm: Detector = ({ has, read }) => {
  const manifest = parsePackage(read('package.json'));
  if (!manifest) return undefined;
  const manager = packageManagerOf(manifest.packageManager, has);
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

const python: Detector = ({ names, has, read }, onWindows) => {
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

const cargo: Detector = ({ has }) => {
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

const go: Detector = ({ has }) => {
  if (!has('go.mod')) return undefined;
  return {
    source: 'go.mod',
    commands: { lint: 'go vet ./...', test: 'go test ./...', build: 'go build ./...' },
  };
};

const dotnet: Detector = ({ names }) => {
  const source =
    names.find((name) => /\.slnx?$/.test(name)) ?? names.find((name) => /\.(?:cs|fs|vb)proj$/.test(name));
  if (!source) return undefined;
  // If the name has characters that a shell would interpret, dotnet is left to find the file itself.
  const target = /^\w[\w.-]*$/.test(source) ? ` ${source}` : '';
  return { source, commands: { test: `dotnet test${target}`, build: `dotnet build${target}` } };
};

const maven: Detector = ({ has }, onWindows) => {
  if (!has('pom.xml')) return undefined;
  const wrapper = onWindows ? has('mvnw.cmd') && '.\\mvnw.cmd' : has('mvnw') && './mvnw';
  const program = wrapper || 'mvn';
  return {
    source: 'pom.xml',
    commands: { test: `${program} -B --fail-at-end test`, build: `${program} -B -DskipTests package` },
  };
};

/** Returns the commands that each of a folder's manifests implies. */
export function detectCommands(folder: ProjectFolder, onWindows: boolean): DetectedCommands[] {
  return [npm, python, cargo, go, dotnet, maven].flatMap((propose) => propose(folder, onWindows) ?? []);
}

function detectIn(root: string, folder: string, onWindows: boolean): CheckCommand[] {
  return detectCommands(projectFolder(join(root, folder)), onWindows).flatMap((proposal) => {
    const source = folder ? `${folder}/${proposal.source}` : proposal.source;
    return Object.entries(proposal.commands).flatMap(([kind, command]) =>
      command ? [{ kind: kind as CheckKind, command, source, folder }] : [],
    );
  });
}

/**
 * Detects the checks from the manifests in the root folder. If those give no tests, it also looks one folder
 * down.
 */
export function detectChecks(
  root: string,
  ignored: readonly string[],
  platform = process.platform,
): CheckCommand[] {
  const onWindows = platform === 'win32';
  const own = detectIn(root, '', onWindows);
  if (own.some(({ kind }) => kind === 'test')) return own;
  const folders = projectFolder(root).folders.filter(
    (name) =>
      !ignored.includes(name) && !/^(?:\..*|docs?|examples?|samples?|vendor|third.party)$/i.test(name),
  );
  return [...own, ...folders.flatMap((folder) => detectIn(root, folder, onWindows))];
}
