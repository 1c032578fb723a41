import type { Purpose } from '../schemas/overview';

const tools =
  'npm|pnpm|yarn|bunx?|npx|nr|deno|make|just|task|cargo|go|mvnw?|gradlew?|sbt|dotnet|cmake|ctest|meson|ninja|bazel|swift|xcodebuild|dart|flutter|melos|bundle|rake|rails|rspec|composer|phpunit|pest|php|python3?|pip3?|uv|poetry|pdm|hatch|pipenv|tox|nox|pytest|ruff|mypy|pre-commit|golangci-lint|mix|zig|docker';
const isTool = new RegExp(
  String.raw`^(?:[A-Z_]+=\S+ )*(?:(?:\./|\.\\|(?:vendor/)?bin/)?(?:${tools})(?:\.bat)?(?: |$)|(?:\./|\.\\|(?:sh|bash) )?(?:scripts?|bin|tools)/[\w./-]+|\.[/\\][\w-]+(?:\.(?:sh|ps1|cmd))?(?: |$))`,
);

/** These install the project for its users, publish it, or start another one. */
const notForDevelopers =
  /\b(?:publish|release(?<!--release| Release)|deploy|upload|format|image|create|init|new|add|require|get|version|clean|bench\w*|docs?|update|upgrade|uninstall|help)\b|\binstall (?:-g|--global)\b|^(?:cargo|go|make) install|<[\w -]+>|\$[{(A-Z]|\.\.\.(?<!\/\.\.\.)|path\/to/;
const installs =
  /^(?:(?:npm|pnpm|yarn|bun) (?:i|ci|install)(?: --?[\w-]+)*|yarn|(?:bundle|composer|poetry|pdm|pipenv) install\b.*|(?:uv|pdm) sync\b.*|(?:uv |python3? -m )?pip3? install .*(?:-e |-r |--group | \.(?:\[|$)).*|(?:dart|flutter) pub get|melos (?:bs|bootstrap)|go mod download|dotnet restore\b.*|\S*(?:scripts?|bin)\/(?:install|setup|bootstrap)\S*|(?:make|just|task) (?:setup|bootstrap|deps))$/;

const purposeWords: [Purpose, RegExp][] = [
  [
    'test',
    /\b(?:(?:unit-?)?tests?|pytest|unittest|ctest|rspec|phpunit|pest|nextest|vitest|jest|spec)\b|^(?:uv run .*)?(?:tox|nox)(?: run)?$|(?:gradlew?|mvnw?) (?:-\S+ )*(?:check|verify)\b|rake$/i,
  ],
  [
    'lint',
    /\b(?:lint|clippy|vet|ruff|mypy|typecheck|type-check|analyze|pre-commit run|golangci-lint|check)\b/,
  ],
  [
    'build',
    /\b(?:build|compile|assemble|package|cmake|ninja)\b|^make(?: -j\S*| all)?$|mvnw? .*install|^\.\/configure/i,
  ],
  [
    'run',
    /\b(?:dev|start|serve|server|runserver|bootRun|spring-boot:run)\b|^(?:cargo|go|dotnet|flutter|swift|make|just|\S*gradlew?) run\b|^docker.compose up/,
  ],
];

/** Tells what a shell command is for, if it is one with which developers set up, build, check or run a project. */
export function purposeOf(command: string): Purpose | undefined {
  if (command.length > 120 || !isTool.test(command)) return undefined;
  if (installs.test(command)) return 'setup';
  const plain = command.replace(/\b(mvnw?|gradlew?) clean\b/, '$1');
  if (
    notForDevelopers.test(plain) ||
    /\b(?:pip3?|npm|pnpm|yarn|bun|uv tool|gem) (?:i|install)\b|^docker (?!compose)/.test(command)
  )
    return undefined;
  // An option such as -DskipTests says nothing of the purpose, but --build does.
  const words = plain.replace(/ --(?:group|extra|profile) \S+| --?(?!build\b)[\w.:=-]+/g, '');
  return purposeWords.find(([, pattern]) => pattern.test(words))?.[0];
}
