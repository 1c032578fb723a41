/** A rule that the working tree's file lacks for now, though nobody has removed it. */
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
