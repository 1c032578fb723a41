import type { ReviewResult } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { keepChanges } from '../context/changes';
import { describeRisks, describeUnchecked } from '../explain/describe-review';
import { diffArguments } from '../subject';
import { changeTools } from '../tool-choice';
import { type JobOf, type JobSteps, section } from './job';

export function nothingChanged(): Refusal {
  return new Refusal(
    'invalid_state',
    msg`No file changed.`,
    msg`Make or select some changes, then ask again.`,
  );
}

export function review({ changes }: JobOf<'review'>): JobSteps {
  const args = diffArguments(changes);
  return {
    task: `Review the changes that get_diff returns for ${JSON.stringify(args)}, all of them. Look for bugs, callers left behind, missing error handling, security faults and missing tests; leave style alone. Check a suspicion against the code before you report it. Begin with your verdict in one sentence. Then give one list item for each finding, worst first: its severity in bold, what is wrong, how to put it right, and as its first citation the few changed lines at fault. The app pins each item in the diff at that citation, so put nothing else in a list. If you find nothing, say so.`,
    tools: changeTools,

    async gather(builder) {
      if ((await keepChanges(builder, changes, 1)).totalFiles === 0) throw nothingChanged();
    },

    async describe(builder, { translate }) {
      const fetched = await builder.fetch<ReviewResult>('review_changes', args);
      builder.keep(fetched);
      const { risks, totalSymbols } = fetched.result;
      return [
        risks.length === 0 && translate(msg`The code graph sees no risk.`),
        section(translate(msg`Risks`), describeRisks(fetched.result, risks.length, translate)),
        translate(
          msg`Changed symbols: ${totalSymbols}. They were checked for broken calls and imports, missing members, import cycles and missing tests, and not for types or mistakes in their logic.`,
        ),
        section(translate(msg`Not checked`), describeUnchecked(fetched.result, translate)),
      ];
    },
  };
}
