import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { childEnvironment } from '../../git/process/environment';
import { readLoginPath } from '../../git/process/login-path';
import type { VerificationSetup } from '../../schemas/verification';
import { pathInCopy, type ScratchRoots } from './scratch-paths';

/**
 * Matches the variables that checks do not inherit: the app's settings, model keys, and npm's variables for
 * the project that started the app.
 */
const withheld =
  /^(?:GITMANAGER_|ELECTRON_RUN_AS_NODE$|(?:OPENAI|ANTHROPIC|GEMINI|GOOGLE|GOOGLE_GENERATIVE_AI|DEEPSEEK|OLLAMA)_(?:API_KEY|AUTH_TOKEN)$|npm_(?:package_|lifecycle_|config_local_prefix)|INIT_CWD$|(?:OLD)?PWD$)/i;

const searchPaths = ['PATH', 'NODE_PATH', 'PYTHONPATH'];

/** Returns the environment for checks, with search paths redirected into the scratch copy. */
export async function checkEnvironment(
  { env, virtualEnv }: Pick<VerificationSetup, 'env' | 'virtualEnv'>,
  roots: ScratchRoots,
  pythonRedirect: string,
): Promise<NodeJS.ProcessEnv> {
  const onWindows = process.platform === 'win32';
  // Variable names are case-insensitive on Windows, but the keys of an object are not.
  const spelled = (entries: [string, string | undefined][]) =>
    Object.fromEntries(entries.map(([name, value]) => [onWindows ? name.toUpperCase() : name, value]));
  const inherited = Object.entries(childEnvironment(await readLoginPath())).filter(
    ([name]) => !withheld.test(name),
  );
  const environment: NodeJS.ProcessEnv = {
    ...spelled(inherited),
    // These turn off watch modes, colours and prompts.
    CI: 'true',
    NO_COLOR: '1',
    GIT_TERMINAL_PROMPT: '0',
    PYTHONUNBUFFERED: '1',
    PYTHONDONTWRITEBYTECODE: '1',
    // These would otherwise install into a linked folder, and point it at the copy.
    UV_NO_SYNC: '1',
    pnpm_config_verify_deps_before_run: 'false',
    // Cargo compares file times, so with a shared target folder it could reuse a build of different code.
    ...(existsSync(join(roots.copy, 'Cargo.toml')) || process.env.CARGO_TARGET_DIR
      ? { CARGO_TARGET_DIR: join(roots.copy, 'target') }
      : {}),
    ...spelled(Object.entries(env)),
  };
  const inCopy = (path: string) =>
    isAbsolute(path) && existsSync(pathInCopy(roots, path)) ? pathInCopy(roots, path) : path;
  for (const name of searchPaths)
    environment[name] &&= environment[name].split(delimiter).map(inCopy).join(delimiter);
  const putFirst = (name: string, folder: string) => {
    environment[name] = [folder, environment[name]].filter(Boolean).join(delimiter);
  };
  putFirst('PYTHONPATH', pythonRedirect);
  if (virtualEnv) {
    environment.VIRTUAL_ENV = resolve(roots.original, virtualEnv);
    putFirst('PATH', join(environment.VIRTUAL_ENV, onWindows ? 'Scripts' : 'bin'));
  }
  return environment;
}
