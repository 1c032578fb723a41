const index = ['post-index-change'];
const refs = ['reference-transaction'];
const maintenance = ['pre-auto-gc'];
const checkout = [...index, ...refs, 'post-checkout'];
/** Concluding a merge or a pick after a conflict runs `git commit`, so each of those has all of these. */
const commit = [
  'pre-commit',
  'prepare-commit-msg',
  'commit-msg',
  'post-commit',
  ...index,
  ...refs,
  ...maintenance,
];
/** A branch that follows another local branch is pushed to the repository itself. */
const receive = ['pre-receive', 'update', 'proc-receive', 'push-to-checkout', 'post-receive', 'post-update'];

const commandsAndEvents: [commands: string[], events: string[]][] = [
  [['config', 'ls-remote', 'hash-object', 'mktree', 'commit-tree', 'write-tree'], []],
  [['pack-objects', 'index-pack', 'unpack-objects'], []],
  // A discard's card shows these two, though the journal writes its files and index.
  [['restore', 'clean'], []],
  [['add', 'rm', 'mv', 'apply', 'update-index', 'read-tree', 'checkout-index'], index],
  [['branch', 'tag', 'remote', 'reflog', 'update-ref', 'symbolic-ref'], refs],
  [
    ['reset', 'stash'],
    [...index, ...refs],
  ],
  [['switch', 'checkout', 'worktree', 'bisect'], checkout],
  [['submodule'], [...checkout, ...maintenance]],
  [['fetch'], [...refs, ...maintenance]],
  [['push'], ['pre-push', ...refs, ...receive]],
  [['cherry-pick', 'revert'], commit],
  [['commit'], [...commit, 'post-rewrite']],
  [['merge'], ['pre-merge-commit', ...commit, 'post-merge']],
  // A rewrite in memory runs some of the hooks of a rebase itself.
  [
    ['rebase', 'hook', 'hook-with-input'],
    ['pre-rebase', 'post-checkout', ...commit, 'pre-merge-commit', 'post-merge', 'post-rewrite'],
  ],
];

const eventsByCommand = new Map(
  commandsAndEvents.flatMap(([commands, events]) => commands.map((command) => [command, events] as const)),
);

/** `git am` runs these, and so does a rebase that was begun with `--apply`. */
export const patchEvents = ['applypatch-msg', 'pre-applypatch', 'post-applypatch'];

/** Every event at which a Git command that we start can run a hook. */
export const hookEvents = [...new Set([...[...eventsByCommand.values()].flat(), ...patchEvents])];

/** The events of a command in the repository above that also reach a submodule's own hooks. */
export const submoduleEvents = [...checkout, ...maintenance, 'pre-push'];

/** The events at which a Git command, such as `merge`, may run hooks. One that is not listed may run any. */
export function hookEventsFor(command: string): readonly string[] {
  return eventsByCommand.get(command) ?? hookEvents;
}
