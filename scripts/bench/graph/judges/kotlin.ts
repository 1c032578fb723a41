import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import type { TestRepository } from '../../../../testing/sandbox';
import { trackedFiles } from '../project';
import type { Report } from './report';

/** The source sets of a multiplatform project that the JVM does not compile. */
const otherPlatform = /\/src\/(?!common|jvm)\w+(?:Main|Test)\//;

/** Asks the Kotlin compiler of the conda environment in the folder `environment`, which has a JDK too. */
export function askKotlin(project: TestRepository, environment: string): Report {
  const lib = resolve(environment, 'libexec/kotlin/lib');
  const args = ['-cp', join(lib, 'kotlin-compiler.jar'), 'KotlinCalls.java', project.root, lib];
  const paths = trackedFiles(project, '*.kt').filter((path) => !otherPlatform.test(`/${path}`));
  const output = execFileSync(resolve(environment, 'bin/java'), ['-XX:TieredStopAtLevel=1', ...args], {
    cwd: import.meta.dirname,
    input: paths.join('\n'),
    stdio: ['pipe', 'pipe', 'inherit'],
    maxBuffer: 1 << 30,
  });
  return JSON.parse(output.toString());
}
