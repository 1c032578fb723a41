import { z } from 'zod';
import { messageSchema } from './message';

/** The kinds of check, in the order in which they run. */
export const checkKinds = ['lint', 'typecheck', 'related', 'test', 'build', 'hook'] as const;
export type CheckKind = (typeof checkKinds)[number];

/** A command that verifies an edit, such as a linter or a test suite. */
const checkSchema = z.object({
  kind: z.enum(checkKinds),
  command: z.string(),
  /** The file that the command comes from: `gitmanager.yaml`, or a manifest. */
  source: z.string(),
  /** The folder that it runs in, relative to the repository root. The root is ''. */
  folder: z.string(),
});
export type CheckCommand = z.infer<typeof checkSchema>;

/**
 * The commands, environment and linked folders that would verify an edit. It is read from the working tree
 * without running anything.
 */
export const verificationSetupSchema = z.object({
  checks: z.array(checkSchema),
  /** Set if `related: false` switches off the early run of the related tests. */
  skipsRelated: z.boolean().optional(),
  /** The `package.json` scripts that the commands run, directly or not. */
  scripts: z.array(z.object({ name: z.string(), command: z.string() })),
  env: z.record(z.string(), z.string()),
  /**
   * The ignored folders that the scratch copy shares with the working tree. Anything that a check writes
   * there is kept.
   */
  links: z.array(z.string()),
  /** Python's virtual environment. */
  virtualEnv: z.string().nullable(),
  notes: z.array(messageSchema),
  /** A hash that changes whenever the commands do. */
  fingerprint: z.string(),
  /** Whether the user trusts the commands. It is also true if there are none. */
  trusted: z.boolean(),
});
export type VerificationSetup = z.infer<typeof verificationSetupSchema>;

const checkResultSchema = checkSchema.extend({
  state: z.enum([
    'waiting',
    'running',
    /** It failed, and is being run without the edit. */
    'comparing',
    'passed',
    'failed',
    /** It fails without the edit too, and its output shows nothing new. */
    'failed-before',
    'timed-out',
    /** Its program is missing, both with and without the edit. */
    'unavailable',
    'skipped',
  ]),
  exitCode: z.int().nullable(),
  durationMs: z.number(),
  /** The start and the end of its output. Secrets are not masked. */
  log: z.string(),
  /** For a check that also fails without the edit, the failure lines that appear only with it. */
  newFailures: z.array(z.string()),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

export const verificationReportSchema = z.object({
  /** Only `failed` stops an edit from being applied. Only `passed` may be described as verified. */
  outcome: z.enum(['passed', 'failed', 'failed-before', 'unverified']),
  checks: z.array(checkResultSchema),
  /** Caveats about what the outcome does not prove. */
  notes: z.array(messageSchema),
});
export type VerificationReport = z.infer<typeof verificationReportSchema>;

/** The current state and log of every check. It is reported at most a few times a second. */
export type VerificationProgress = Pick<VerificationReport, 'checks'>;

/** The checks that a model asks for. With no field, it is all of them. */
export const checkRequestSchema = z.strictObject({
  kind: z.enum(['lint', 'typecheck', 'test', 'build']).optional().describe('Default: all'),
  tests: z.array(z.string()).optional().describe('Only these test files'),
});
export type CheckRequest = z.infer<typeof checkRequestSchema>;

/** What a person reads before agreeing to a request: the commands that would run, and the setup behind them. */
export interface ChecksPreview extends VerificationProgress {
  setup: VerificationSetup;
}

/** What the model is told of the checks that it asked for. `log` is of those that did not pass, and is masked. */
export interface ChecksReport {
  checks: Pick<CheckResult, 'command' | 'folder' | 'state' | 'exitCode'>[];
  log: string;
}

/** The checks of one commit that a plan would make. */
export interface CommitChecks extends Omit<VerificationReport, 'outcome'> {
  /** A stand-in id, unless the commit exists already. */
  commit: string;
  subject: string;
  tree: string;
  outcome: 'waiting' | 'running' | 'passed' | 'failed' | 'unverified';
  /** These files were checked earlier with the same commands, so nothing ran. */
  cached: boolean;
}

/** The checks of a plan's result, or of each of its commits, oldest first. */
export interface PlanChecks extends Omit<VerificationReport, 'outcome' | 'checks'> {
  outcome: CommitChecks['outcome'];
  commits: CommitChecks[];
}

export const planCheckRequestSchema = z.object({
  id: z.string(),
  each: z.boolean().optional(),
  /** Runs them even where a result has been kept. */
  again: z.boolean().optional(),
  /** The fingerprint of the setup that the person was shown. */
  fingerprint: z.string().optional(),
});
export type PlanCheckRequest = z.infer<typeof planCheckRequestSchema>;
