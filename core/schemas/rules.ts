/**
 * A rule that stays in force although the working tree's file lacks it for now, because nobody removed it on
 * purpose.
 */
export interface RetainedRule {
  /** `gitmanager.yaml`, or a `.gitignore`. */
  file: string;
  /** Such as `deny: private/**`, or a line of a `.gitignore`. */
  rule: string;
  /** Where it is. `set-aside` is uncommitted work that a plan took off the disk. */
  kind: 'branch' | 'stash' | 'commit' | 'set-aside';
  /** The branch's name, or the id of the stash or the commit. */
  name: string;
}
