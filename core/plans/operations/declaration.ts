import type { RepositoryContext } from '../../journal/repository-state';
import type { Transaction } from '../../journal/transaction';
import type { Plan } from '../../schemas/plan';
import type { OperationKind, OperationOf, Rehearsal, RunOptions } from '../rehearsal';

/** What the rest of the app needs to know about an operation, so that it never has to test the operation's kind. */
export interface OperationTraits {
  /** It may run while another plan is paused, because it is a way to work through that plan's stop. */
  runsDuringPause?: boolean;
  /** A new untracked file can change what it does, so its card is never cached. */
  dependsOnUntrackedFiles?: boolean;
  /**
   * Its preview names trees that are built from working files, whose ids could confirm a guess at a secret. It has no
   * default, since forgetting it would leak them.
   */
  previewsWorkingFiles: boolean;
  /** Git's own command would update the submodules too, if `submodule.recurse` is set. */
  movesSubmodules?: boolean;
  /** The paths that it has been asked to discard. Losing the work in these is intended. */
  discardedPaths?: readonly string[];
  /** The ids of the uncommitted hunks that it names. */
  hunkIds?: readonly string[];
  /** Its card is shown even if a person asked for it with a click and the card warns of nothing. */
  alwaysNeedsCard?: boolean;
  /** It rewrites commits. A click runs it at once only if it turns out to edit them where they are. */
  mayEditInPlace?: boolean;
  /** The project's checks must pass just before it runs, so after a crash it can only be rolled back. */
  needsChecks?: boolean;
}

/** Everything that is particular to one kind of operation. Each is exported by its own file and listed in table.ts. */
export interface OperationDeclaration<Kind extends OperationKind> {
  /** Works out what the operation would do and how to run it, without changing a ref, the index or a file. */
  rehearse: (context: RepositoryContext, operation: OperationOf<Kind>) => Rehearsal | Promise<Rehearsal>;
  traits: (operation: Extract<Plan['operation'], { kind: Kind }>) => OperationTraits;
  /**
   * Completes an interrupted run whose effect cannot be rolled back, and returns whether it did. Otherwise the run is
   * rolled back and started again.
   */
  finishInterrupted?: (
    transaction: Transaction,
    operation: OperationOf<Kind>,
    options: RunOptions,
  ) => Promise<boolean>;
}
