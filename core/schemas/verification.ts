import { z } from 'zod';
import { messageSchema } from './message';

/** In the order in which they run. */
export const checkKinds = ['lint', 'typecheck', 'related', 'test', 'build', 'hook'] as const;
export type CheckKind = (typeof checkKinds)[number];

const checkSchema = z.object({
  kind: z.enum(checkKinds),
  command: z.string(),
  /** The file that the command comes from: `gitmanager.yaml`, or a manifest. */
  source: z.string(),
  /** Where it runs, from the repository root, which is ''. */
  folder: z.string(),
});
export type Check = z.infer<typeof checkSchema>;

/** What would verify an edit here. It is read from the working tree, and reading it runs nothing. */
export const verificationSetupSchema = z.object({
  checks: z.array(checkSchema),
  /** The scripts of `package.json` that the commands reach. */
  scripts: z.array(z.object({ name: z.string(), command: z.string() })),
  env: z.record(z.string(), z.string()),
  /** Ignored folders that the scratch copy shares with the working tree. What checks write there stays. */
  links: z.array(z.string()),
  /** Python's virtual environment. */
  virtualEnv: z.string().nullable(),
  notes: z.array(messageSchema),
  /** Changes whenever the commands do. */
  fingerprint: z.string(),
  /** Also true when there is no command to trust. */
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
    /** Its program is missing, with the edit and without. */
    'unavailable',
    'skipped',
  ]),
  exitCode: z.int().nullable(),
  durationMs: z.number(),
  /** The start and the end of its output. Not masked. */
  log: z.string(),
  /** For a check that fails without the edit too: the lines of failure that only the edit brings. */
  newFailures: z.array(z.string()),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

export const verificationReportSchema = z.object({
  /** Only `failed` keeps an edit from the working tree; only `passed` may be called verified. */
  outcome: z.enum(['passed', 'failed', 'failed-before', 'unverified']),
  checks: z.array(checkResultSchema),
  /** Sentences on what the outcome does not show. */
  notes: z.array(messageSchema),
});
export type VerificationReport = z.infer<typeof verificationReportSchema>;

/** Each event holds every check as it stands, with its log so far. A few come each second at most. */
export type VerificationProgress = Pick<VerificationReport, 'checks'>;
