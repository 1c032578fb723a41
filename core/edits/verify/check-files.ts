import { posix } from 'node:path';
import type { VerificationSetup } from '../../schemas/verification';
import { pathMatcher } from '../../settings/path-patterns';

/** Checks whether a file configures the checks, so that editing it could make them pass wrongly. */
export const configuresChecks = pathMatcher([
  '{package,tsconfig*,jsconfig,biome,deno,turbo,nx,lerna,composer,pyrightconfig,global}.{json,jsonc}',
  '{vite,vitest,jest,eslint,playwright,cypress,babel,webpack,rollup,karma,ava}.{config,conf,workspace,setup}.*',
  '.{eslintrc,mocharc,babelrc,nycrc,c8rc,npmrc,yarnrc,swcrc,taprc,golangci,rubocop}*',
  '.{eslintignore,gitignore,flake8,coveragerc,editorconfig,pylintrc}',
  '{pyproject,ruff,.ruff,Cargo,clippy,.clippy,rust-toolchain,bunfig}.toml',
  '{pytest,tox,mypy,.mypy}.ini',
  '{conftest,setup,noxfile,sitecustomize,manage}.py',
  '{setup.cfg,pnpm-workspace.yaml,build.rs,go.mod,go.work,pom.xml,mvnw,mvnw.cmd,Makefile,justfile,phpunit.xml*}',
  '*.{sln,slnx,csproj,fsproj,vbproj,props,targets,runsettings,gradle,gradle.kts}',
  '{.cargo,.mvn}',
]);

const programOfCommand =
  /(?:^|[;&|(\n])\s*(?:\w+=\S*\s+)*(?:(?:node|tsx|sh|bash|python3?|pwsh)\s+)?["']?([^\s"';&|)]+)/g;

/** Checks whether a file is a program that a check runs, such as a hook's script. */
export function isRunByChecks(
  { checks, scripts }: Pick<VerificationSetup, 'checks' | 'scripts'>,
  path: string,
): boolean {
  return [...checks, ...scripts].some(({ command }) =>
    command
      .matchAll(programOfCommand)
      .some(([, program = '']) => `/${path}`.endsWith(`/${posix.normalize(program.replaceAll('\\', '/'))}`)),
  );
}
