import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { childEnvironment } from '../../git/process/environment';
import { readLoginPath } from '../../git/process/login-path';
import type { VerificationSetup } from '../../schemas/verification';
import { type Trees, twinOf } from './scratch-paths';

/** Our own settings, a model's key, and what npm says of the project that started this app. */
const withheld =
  /^(?:GITMANAGER_|ELECTRON_RUN_AS_NODE$|(?:OPENAI|ANTHROPIC|GEMINI|GOOGLE|GOOGLE_GENERATIVE_AI|DEEPSEEK|OLLAMA)_(?:API_KEY|AUTH_TOKEN)$|npm_(?:package_|lifecycle_|config_local_prefix)|INIT_CWD$|(?:OLD)?PWD$)/i;

const searchPaths = ['PATH', 'NODE_PATH', 'PYTHONPATH'];

export async function checkEnvironment(
  { env, virtualEnv }: Pick<VerificationSetup, 'env' | 'virtualEnv'>,
  trees: Trees,
  pythonRedirect: string,
): Promise<NodeJS.ProcessEnv> {
  const onWindows = process.platform === 'win32';
  // Windows ignores the case of a name, and a plain object does not.
  const spelled = (entries: [string, string | undefined][]) =>
    Object.fromEntries(entries.map(([name, value]) => [onWindows ? name.toUpperCase() : name, value]));
  const inherited = Object.entries(childEnvironment(await readLoginPath())).filter(
    ([name]) => !withheld.test(name),
  );
  const environment: NodeJS.ProcessEnv = {
    ...spelled(inherited),
    // No watch mode, colour or question.
    CI: 'true',
    NO_COLOR: '1',
    GIT_TERMINAL_PROMPT: '0',
    PYTHONUNBUFFERED: '1',
    PYTHONDONTWRITEBYTECODE: '1',
    // These would otherwise install into a linked folder, and point it at the copy.
    UV_NO_SYNC: '1',
    pnpm_config_verify_deps_before_run: 'false',
    // Cargo goes by files' times, so it could take a shared folder's build of other code for this one's.
    ...(existsSync(join(trees.copy, 'Cargo.toml')) || process.env.CARGO_TARGET_DIR
      ? { CARGO_TARGET_DIR: join(trees.copy, 'target') }
      : {}),
    ...spelled(Object.entries(env)),
  };
  const inCopy = (path: string) =>
    isAbsolute(path) && existsSync(twinOf(trees, path)) ? twinOf(trees, path) : path;
  for (const name of searchPaths)
    environment[name] &&= environment[name].split(delimiter).map(inCopy).join(delimiter);
  const putFirst = (name: string, folder: string) => {
    environment[name] = [folder, environment[name]].filter(Boolean).join(delimiter);
  };
  putFirst('PYTHONPATH', pythonRedirect);
  if (virtualEnv) {
    environment.VIRTUAL_ENV = resolve(trees.original, virtualEnv);
    putFirst('PATH', join(environment.VIRTUAL_ENV, onWindows ? 'Scripts' : 'bin'));
  }
  return environment;
}
