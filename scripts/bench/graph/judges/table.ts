import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { TestRepository } from '../../../../testing/sandbox';
import type { Options } from '../../benchmark';
import { trackedFiles } from '../project';
import type { GroundTruth } from '../truth';
import { askAboutComponents } from './components';
import { askDart } from './dart';
import { askKotlin } from './kotlin';
import { askAboutNotebooks } from './notebooks';
import { askPyright } from './python';
import { type Report, truthFrom } from './report';
import { askRustAnalyzer } from './rust';
import { askTypeScript } from './typescript';

/** Runs a judge that is written in the language that it judges. It reads paths, and prints a `Report`. */
function runJudge(project: TestRepository, pattern: string, program: string, args: string[]): Report {
  const output = execFileSync(program, args, {
    cwd: import.meta.dirname,
    input: trackedFiles(project, pattern).join('\n'),
    env: { ...project.env, GOTOOLCHAIN: 'local', GOPROXY: 'off', CGO_ENABLED: '0' },
    stdio: ['pipe', 'pipe', 'inherit'],
    maxBuffer: 1 << 30,
  });
  return JSON.parse(output.toString());
}

function ask(project: TestRepository, options: Options): Report | Promise<Report> | undefined {
  const { typescript, pyright, go, java, classpath = '', 'rust-analyzer': rustAnalyzer } = options;
  if (typescript) return askTypeScript(project, typescript);
  if (pyright) return askPyright(project, pyright);
  if (rustAnalyzer) return askRustAnalyzer(project, rustAnalyzer);
  if (go) return runJudge(project, '*.go', resolve(go), ['run', 'calls.go', project.root]);
  if (java) return runJudge(project, '*.java', resolve(java), ['Calls.java', project.root, classpath]);
  if (options.kotlin) return askKotlin(project, options.kotlin);
  if (options.dart) return askDart(project, options.dart);
  if (options.components) return askAboutComponents(project, options.components);
  if (options.notebooks) return askAboutNotebooks(project, options.notebooks);
  return undefined;
}

/** Returns the answers kept in `--truth`, or else asks the judge that the options name and keeps its answers. */
export async function truthOf(project: TestRepository, options: Options): Promise<GroundTruth | undefined> {
  const kept = options.truth;
  if (kept && existsSync(kept)) return JSON.parse(readFileSync(kept, 'utf8'));
  const report = await ask(project, options);
  const truth = report && truthFrom(report);
  if (kept && truth) writeFileSync(kept, JSON.stringify(truth));
  return truth;
}
